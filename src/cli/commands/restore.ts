import { holdAfterRestore, releaseHold } from '../../store/writes/restore.ts';
import type { Defer } from '../process/lifetime.ts';
import { administer } from '../remote/administer.ts';

export async function hold(env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { conversations, openTurns } = await administer(env, defer, {
    path: 'restore/hold',
    body: {},
    direct: holdAfterRestore,
    change: { detail: (held) => ({ ...held }) },
  });
  console.log(`Conversations held: ${conversations}. Of those, with an open turn: ${openTurns}.
Start the workers and gateways. Each write that these reach will wait in "turnkeep outcomes list".`);
}

export async function release(env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { released, kept } = await administer(env, defer, {
    path: 'restore/release',
    body: {},
    direct: releaseHold,
    change: { detail: (counts) => ({ ...counts }) },
  });
  console.log(
    `Conversations released: ${released}. Still held, for an open turn or an unsettled write: ${kept}.`,
  );
}
