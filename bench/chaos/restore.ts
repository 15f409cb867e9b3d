import { AWAITING } from '../../src/store/turns/load-turn.ts';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { turnkeep } from '../../test/support/cli.ts';
import { until } from '../../test/support/until.ts';
import { check, type Violation } from './check.ts';
import { startCluster, type Cluster } from './cluster.ts';
import { readStored, type UserRecord } from './evidence.ts';
import { Faults, TOOL_TIMEOUT_MS } from './faults.ts';
import { Gateways } from './gateways.ts';
import { operate } from './operator.ts';
import { Random } from './random.ts';
import { checkOvertaken, type Overtaken } from './restore-check.ts';
import { comeBack } from './returning-user.ts';
import { atOnce, type TrialOptions } from './trial.ts';
import { User, type UserOptions } from './user.ts';

/** The backup is taken once the service has this share of the conversations' writes. */
const BACKUP_SHARE = 0.15;
/** The database is lost once the service has made so many more, as a share of the users at work. */
const LOST_SHARE = 0.5;
const QUIET_MS = 120_000;

const IN_BACKUP = `
  select conversation_id as id, accepted > turn or ${AWAITING} <> 'nothing' as open
  from ce_conversation`;
const LEFT_OPEN = `
  select conversation_id as "conversationId", 'Turn ' || turn || ' was never answered.' as detail
  from ce_inbox where answered_at is null
  union all
  select conversation_id, 'A write of ' || tool || ' is still unsettled.' from ce_effect
  where status in ('started', 'unknown')`;

/**
 * Backs PostgreSQL up while users talk, loses it a little later, and restores it by the operators' procedure. Temporal
 * and the service remember everything. Without `hold`, the procedure's hold is left out, to show what it prevents.
 */
export async function runRestore(
  { scenario, safety, count, seed, hold }: TrialOptions & { hold: boolean },
  defer: Defer,
) {
  const random = new Random(`${seed}/restore/${safety}`);
  const faults = new Faults(random.stream('faults'));
  const needsOperator = safety === 'once';
  const service = await scenario.startService({
    users: count,
    deduplicates: !needsOperator,
    disturb: faults.disturb,
  });
  defer(() => service.close());
  const cluster = await startCluster({ scenario, service, safety, toolTimeoutMs: TOOL_TIMEOUT_MS }, defer);
  const { urls, parts, database, closing } = cluster;
  const losing = new AbortController();
  const untilLost = AbortSignal.any([closing, losing.signal]);
  setMaxListeners(0, closing, untilLost);
  await Promise.all(cluster.workers.map((worker) => worker.start()));

  const began = Date.now();
  const optionsOf = (number: number, own = closing): UserOptions => ({
    number,
    urls,
    closing: own,
    needsOperator,
    random: random.stream(number),
  });
  const unharmed: UserRecord[] = [];
  const overtaken = new Map<string, Overtaken & { cutShort: boolean }>();
  let phase: 'before the backup' | 'to be lost' | 'restored' = 'before the backup';
  let next = 0;
  async function playInTurn(own: AbortSignal): Promise<void> {
    while (next < count && !own.aborted) {
      const before = await new User(optionsOf(next++, own)).play(scenario);
      // One who is stuck is judged in full, whenever that happened.
      if (phase !== 'to be lost' || (before.gaveUp && !own.aborted)) unharmed.push(before);
      else overtaken.set(before.conversationId, { before, inBackup: 'nothing', cutShort: !!before.gaveUp });
    }
  }
  const playAll = (own: AbortSignal) =>
    Promise.all(Array.from({ length: atOnce(count) }, () => playInTurn(own)));

  async function story() {
    let over = false;
    const playing = playAll(untilLost).then(() => (over = true));
    const serviceHas = async (writes: number) => {
      while (!over && service.writes.length < writes) await sleep(10);
    };
    await serviceHas(count * BACKUP_SHARE);
    phase = 'to be lost';
    await cluster.server.backUp();
    await serviceHas(service.writes.length + atOnce(count) * LOST_SHARE);
    losing.abort();
    const processes = [...cluster.workers, ...cluster.gateways];
    await Promise.all([playing, ...processes.map((part) => part.kill())]);

    const lost = await restore(cluster, overtaken, hold);
    phase = 'restored';
    await Promise.all(processes.map((part) => part.start()));
    const returning = [...overtaken.values()].filter(({ cutShort }) => cutShort);
    await Promise.all(
      returning.map(async (one) =>
        Object.assign(one, await comeBack(one, scenario, optionsOf(one.before.user))),
      ),
    );
    await playAll(closing);
    await until(async () => (await database.query(LEFT_OPEN)).length === 0, QUIET_MS).catch(() => {});
    return { ...lost, usersCutShort: returning.length };
  }
  const told = story();
  const gateways = new Gateways(urls, random.stream('operator'), closing);
  const isTheirs = (id: string) => needsOperator || (phase === 'restored' && overtaken.has(id));
  const [lost, settled] = await Promise.all([told, operate(gateways, service, faults, told, isTheirs)]);

  const writesOf = (...records: UserRecord[]) =>
    service.writes.filter((write) => records.some(({ user }) => user === write.user));
  const judged = [...overtaken.values()].map((one) => checkOvertaken(one, writesOf(one.before), scenario));
  const leftOpen = await database.query<Omit<Violation, 'kind'>>(LEFT_OPEN);
  const stored = await readStored(database);
  const violations: Violation[] = [
    ...check({ users: unharmed, writes: writesOf(...unharmed), ...stored }, scenario),
    ...judged.flatMap((one) => one.violations),
    ...leftOpen.map((row) => ({ kind: 'stuck conversation' as const, ...row })),
  ];
  const affected = new Set(violations.map(({ conversationId }) => conversationId));
  return {
    safety,
    seconds: Math.round((Date.now() - began) / 1000),
    conversations: unharmed.length + overtaken.size,
    writes: service.writes.length,
    overtaken: overtaken.size,
    ...lost,
    settled,
    usersWhoBeganAnew: [...overtaken.values()].filter(({ anew }) => anew).length,
    repeats: judged.flatMap((one) => one.repeats),
    violations,
    crashes: parts.flatMap(({ name, crashes }) => crashes.map((lastWords) => ({ name, lastWords }))),
    transcripts: stored.turns.filter(({ conversationId }) => affected.has(conversationId)),
  };
}

/** With every gateway and worker stopped. It notes what the backup has of each conversation, and counts the loss. */
async function restore({ server, database }: Cluster, overtaken: Map<string, Overtaken>, hold: boolean) {
  const totals = async () =>
    (
      await database.query<{ messages: number; writes: number }>(
        `select (select count(*)::int from ce_inbox) as messages,
           (select count(*)::int from ce_effect where status = 'succeeded') as writes`,
      )
    )[0]!;
  const atLoss = await totals();
  await server.restore();
  const atBackup = await totals();
  for (const { id, open } of await database.query<{ id: string; open: boolean }>(IN_BACKUP)) {
    const one = overtaken.get(id);
    if (one) one.inBackup = open ? 'an open run' : 'no open run';
  }
  const held = hold ? await turnkeep(['restore', 'hold'], { DATABASE_URL: server.url }).ended : undefined;
  if (held?.code) throw new Error(held.output);
  return {
    messagesLost: atLoss.messages - atBackup.messages,
    writesForgotten: atLoss.writes - atBackup.writes,
    hold: held?.output.split('\n')[0] ?? 'None.',
  };
}
