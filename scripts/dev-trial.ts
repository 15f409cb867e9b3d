// What both smoke tests do: start `turnkeep dev` as a user would, talk to it, and stop it as Ctrl-C would.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Defer } from '../src/cli/process/lifetime.ts';
import { requireFreePort } from '../src/cli/dev/ports.ts';
import { environmentWith } from '../test/support/cli.ts';
import { conversationAt, http, LOAN_TURNS } from '../test/support/conversation.ts';
import { freePort } from '../test/support/free-port.ts';
import { until } from '../test/support/until.ts';

export function temporaryFolder(defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), 'turnkeep-smoke-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function startDev(
  [command, ...args]: [string, ...string[]],
  { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv },
  defer: Defer,
) {
  const [port, temporalPort] = [await freePort(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(command, args, {
    cwd,
    env: environmentWith({
      TURNKEEP_DATA_DIR: temporaryFolder(defer),
      PORT: `${port}`,
      TURNKEEP_TEMPORAL_PORT: `${temporalPort}`,
      ...env,
    }),
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  child.stdout.pipe(process.stdout);
  const closed = once(child, 'close');
  const running = (): boolean => child.exitCode === null && child.signalCode === null;
  // The stack has a process group of its own, which the terminal's Ctrl-C does not reach.
  const interrupt = async (): Promise<void> => {
    if (running()) process.kill(-child.pid!, 'SIGINT');
    await closed;
  };
  defer(interrupt);
  await until(async () => {
    assert.ok(running(), `${command} ended`);
    return (await http(`${url}/readyz`).catch(() => undefined))?.status === 200;
  }, 300_000);
  return {
    url,
    temporalAddress: `127.0.0.1:${temporalPort}`,
    /** Fails if Temporal's server is left behind. */
    async stop() {
      await interrupt();
      await requireFreePort('127.0.0.1', temporalPort, 'TURNKEEP_TEMPORAL_PORT');
    },
  };
}

export async function holdLoanConversation(url: string): Promise<void> {
  const chat = conversationAt(url);
  const states = [];
  for (const message of LOAN_TURNS) {
    const { state, payload } = await chat.say(message);
    console.log(`> ${message}\n${payload.value}`);
    states.push(state);
  }
  assert.deepEqual(states, ['IDLE', 'ELIGIBILITY_GATE', 'CONFIRMATION', 'CONFIRMATION', 'COMPLETED']);
}

/** The page, and each file that it names. */
export async function fetchConsole(url: string): Promise<void> {
  const page = await fetch(`${url}/console`);
  const files = (await page.text()).match(/\.\/assets\/[^"]+/g) ?? [];
  assert.ok(
    files.some((file) => file.endsWith('.js')),
    `/console answered ${page.status}, with no script`,
  );
  for (const file of files) {
    const response = await fetch(new URL(file, page.url));
    assert.ok(response.ok && (await response.text()), `${file} answered ${response.status}`);
  }
}
