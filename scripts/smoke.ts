// Runs `npm start` on the embedded stack, holds the loan conversation, and stops it as Ctrl-C would.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withCleanUp } from '../src/cli/lifetime.ts';
import { requireFreePort } from '../src/cli/ports.ts';
import { environmentWith } from '../test/support/cli.ts';
import { conversationAt, http, LOAN_TURNS } from '../test/support/conversation.ts';
import { freePort } from '../test/support/free-port.ts';
import { until } from '../test/support/until.ts';

const folder = mkdtempSync(join(tmpdir(), 'turnkeep-smoke-'));
const [port, temporalPort] = [await freePort(), await freePort()];
const url = `http://127.0.0.1:${port}`;
const npm = spawn('npm', ['start'], {
  env: environmentWith({
    TURNKEEP_DATA_DIR: folder,
    PORT: `${port}`,
    TURNKEEP_TEMPORAL_PORT: `${temporalPort}`,
  }),
  detached: true,
  stdio: ['ignore', 'pipe', 'inherit'],
});
npm.stdout.pipe(process.stdout);
const closed = once(npm, 'close');

// The stack has a process group of its own, which the terminal's Ctrl-C does not reach.
const ending = await withCleanUp(async (defer) => {
  defer(async () => {
    if (npm.exitCode === null) process.kill(-npm.pid!, 'SIGINT');
    await closed;
    rmSync(folder, { recursive: true, force: true });
  });
  await until(async () => {
    assert.equal(npm.exitCode, null, 'npm start ended');
    return (await http(`${url}/readyz`).catch(() => undefined))?.status === 200;
  }, 300_000);
  const chat = conversationAt(url);
  const states = [];
  for (const message of LOAN_TURNS) {
    const { state, payload } = await chat.say(message);
    console.log(`> ${message}\n${payload.value}`);
    states.push(state);
  }
  assert.deepEqual(states, ['IDLE', 'ELIGIBILITY_GATE', 'CONFIRMATION', 'CONFIRMATION', 'COMPLETED']);
});
if (ending === 'stopped') process.exit(130);
await requireFreePort('127.0.0.1', temporalPort, 'TURNKEEP_TEMPORAL_PORT');
console.log('The smoke test passed.');
