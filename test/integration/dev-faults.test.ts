import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { requireFreePort } from '../../src/cli/dev/ports.ts';
import { runNode, turnkeep } from '../support/cli.ts';
import { conversationAt, http } from '../support/conversation.ts';
import { freePort } from '../support/free-port.ts';

const has = (program: string) => spawnSync(program, ['--version']).status === 0;
let env: Record<string, string>;
let url: string;

beforeEach(async () => {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-dev-'));
  env = {
    TURNKEEP_DATA_DIR: folder,
    TURNKEEP_TEMPORAL_PORT: `${await freePort()}`,
    PORT: `${await freePort()}`,
  };
  url = `http://127.0.0.1:${env.PORT}`;
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
});

async function start(pack: string, more = {}) {
  const dev = turnkeep(['dev', pack], { ...env, ...more });
  onTestFinished(async () => void (await dev.stop()));
  await dev.prints(/curl http/);
  return dev;
}

describe('turnkeep dev', () => {
  it('shows no conversation on any port of its Temporal server once keys are set', async ({ skip }) => {
    skip(!has('ss'), 'needs ss, to list the ports');
    const dev = await start('seeds/loan', { TURNKEEP_API_KEYS: 'app-key' });
    const chat = conversationAt(url, 'guarded');
    const said = await chat.post({ message: 'Hi from Quennell' }, { authorization: 'Bearer app-key' });
    expect(said.status).toBe(200);

    await requireFreePort('127.0.0.1', Number(env.TURNKEEP_TEMPORAL_PORT) + 1000, '');
    const { pid } = JSON.parse(await readFile(join(env.TURNKEEP_DATA_DIR, 'temporal.json'), 'utf8'));
    const addresses = execFileSync('ss', ['-ltnp'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(`pid=${pid},`))
      .map((line) => line.split(/\s+/)[3]);
    expect(addresses.length).toBeGreaterThan(1);
    for (const address of addresses) {
      expect(address).toMatch(/^127\.0\.0\.1:/);
      const listing = `http://${address}/api/v1/namespaces/default/workflows`;
      const answer = await fetch(listing, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
      expect(answer?.ok, address).toBeFalsy();
    }

    const connection = await Connection.connect({ address: `127.0.0.1:${env.TURNKEEP_TEMPORAL_PORT}` });
    const { events } = await new Client({ connection }).workflow.getHandle(chat.id).fetchHistory();
    await connection.close();
    const signals = events!.flatMap(
      (event) => event.workflowExecutionSignaledEventAttributes?.input?.payloads ?? [],
    );
    expect(signals.length).toBeGreaterThan(0);
    for (const { data } of signals) expect(Buffer.from(data!).toString()).not.toContain('Quennell');
    expect((await stat(join(env.TURNKEEP_DATA_DIR, 'temporal.key'))).mode & 0o077).toBe(0);

    await dev.stop();
    await start('seeds/loan');
    expect((await chat.say('Hi')).turn).toBe(2);
    const ui = `http://127.0.0.1:${Number(env.TURNKEEP_TEMPORAL_PORT) + 1000}`;
    expect((await http(`${ui}/api/v1/namespaces/default/workflows/${chat.id}`)).status).toBe(200);
  });

  it('stops and says why when its database cannot write, and goes on after a restart', async ({ skip }) => {
    skip(!has('prlimit'), 'needs prlimit, to make writes fail');
    const dev = await start('seeds/loan');
    const chat = conversationAt(url);
    await chat.reachConfirmation();
    execFileSync('prlimit', ['--pid', `${dev.child.pid}`, '--fsize=100000']);

    const { code, output } = await dev.ended;
    expect([code, output]).toEqual([1, expect.stringMatching(/database has stopped: could not write/)]);
    await requireFreePort('127.0.0.1', Number(env.TURNKEEP_TEMPORAL_PORT), '');
    await start('seeds/loan');
    expect(await chat.say('yes')).toMatchObject({ turn: 3, state: 'COMPLETED' });
  });

  it('finishes a transfer that waited for its code across a restart', async () => {
    const dev = await start('seeds/payee-transfer');
    const chat = conversationAt(url);
    for (const message of ['I want to send money', '1234', 'Mum', '25']) await chat.say(message);
    expect((await chat.say('yes')).state).toBe('ASK_CODE');
    await dev.stop();

    await start('seeds/payee-transfer');
    expect((await chat.say('123456')).payload.value).toContain('TX-1');
  });
});

it('goes on when the log cannot be written', async ({ skip }) => {
  skip(process.platform !== 'linux', 'needs /dev/full');
  const program = `
    import { closeSync, openSync } from 'node:fs';
    import { createLog } from './src/cli/process/log.ts';
    closeSync(2);
    const log = openSync('/dev/full', 'w') === 2 && createLog({});
    for (let line = 0; line < 3000; line++) log.warn('x'.repeat(1000));
    console.log('went on');`;
  const ran = runNode(['--import', 'tsx', '--input-type=module', '--eval', program], {});
  expect(await ran.ended).toEqual({ code: 0, output: 'went on\n' });
});
