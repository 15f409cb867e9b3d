import { once } from 'node:events';
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { requireFreePort } from '../../src/cli/dev/ports.ts';
import { turnkeep, type Running } from '../support/cli.ts';
import { conversationAt, http, LOAN_TURNS } from '../support/conversation.ts';
import { freePort } from '../support/free-port.ts';

let folder: string;
let env: Record<string, string>;
let dev: Running | undefined;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'turnkeep-dev-'));
  env = {
    TURNKEEP_DATA_DIR: join(folder, 'data'),
    TURNKEEP_TEMPORAL_PORT: `${await freePort()}`,
    PORT: `${await freePort()}`,
  };
});
afterAll(async () => {
  await dev?.stop();
  await rm(folder, { recursive: true, force: true });
});

async function start(...packs: string[]) {
  dev = turnkeep(['dev', ...packs], env);
  await dev.prints(/curl http/);
  return dev;
}

async function failure(args: string[], overrides: object) {
  const { code, output } = await turnkeep(args, { ...env, ...overrides }).ended;
  expect([code, output.trim().split('\n').length], output).toEqual([1, 1]);
  return output;
}

// One data folder, taken through its life in order.
describe('turnkeep dev', () => {
  const chat = () => conversationAt(`http://127.0.0.1:${env.PORT}`, 'kept');

  it('serves the examples, and goes on after kill -9 left its Temporal server running', async () => {
    const first = await start();
    expect((await http(`http://127.0.0.1:${env.PORT}/readyz`)).status).toBe(200);
    for (const message of LOAN_TURNS.slice(0, 4)) await chat().say(message);
    expect(await turnkeep(['outcomes', 'list', '--json'], env).ended).toEqual({ code: 0, output: '[]\n' });
    await first.stop('SIGKILL');
    await expect(requireFreePort('127.0.0.1', Number(env.TURNKEEP_TEMPORAL_PORT), '')).rejects.toThrow(
      'taken',
    );

    await start();
    const reply = await chat().say(LOAN_TURNS[4]);
    expect(reply).toMatchObject({ turn: 5, state: 'COMPLETED', modelCalls: 0 });
    expect(reply.payload.value).toContain('Requested amount: 350000');
  });

  it('is reached by chat and by config apply, and keeps a second dev out', async () => {
    const talk = turnkeep(['chat'], env);
    talk.child.stdin.end(LOAN_TURNS.join('\n'));
    expect(await talk.ended).toMatchObject({
      code: 0,
      output: expect.stringContaining('submitted successfully'),
    });

    const applied = await turnkeep(['config', 'apply', 'seeds/loan'], env).ended;
    expect(applied).toMatchObject({ code: 0, output: expect.stringMatching(/version \d/i) });
    expect(await failure(['dev'], {})).toMatch(/data folder .* is in use by process/);
  });

  it('stops cleanly on Ctrl-C', async () => {
    expect((await dev!.stop('SIGINT')).code).toBe(0);

    await requireFreePort('127.0.0.1', Number(env.TURNKEEP_TEMPORAL_PORT), '');
    expect((await turnkeep(['config', 'apply', 'seeds/loan'], env).ended).code).toBe(0);
  });

  it('reloads a changed pack, and keeps the last good version after a bad edit', async () => {
    const pack = join(folder, 'pack');
    await cp('seeds/loan', pack, { recursive: true, filter: (path) => !path.endsWith('.ts') });
    env.LOAN_API_URL = `http://127.0.0.1:${await freePort()}`;
    const running = await start(pack);
    for (const name of await readdir(pack)) {
      const text = await readFile(join(pack, name), 'utf8');
      await writeFile(join(pack, name), text.replace('how can I help you today?', 'what will it be?'));
    }
    await running.prints(/curl[^]*Published version/);
    expect(await chat().say('Hi')).toMatchObject({ turn: 6, payload: { value: 'Hi, what will it be?' } });

    await writeFile(join(pack, 'broken.yaml'), 'ce_rule: [');
    await running.prints(/broken\.yaml[^]*last good version/);
    expect((await chat().say('Hi')).payload.value).toBe('Hi, what will it be?');
    await running.stop();
  });
});

describe('a command that cannot start gives one line', () => {
  it.each(['PORT', 'TURNKEEP_TEMPORAL_PORT'])('for a taken %s', async (variable) => {
    const port = await freePort();
    const squatter = createServer().listen(port, '127.0.0.1');
    await once(squatter, 'listening');

    expect(await failure(['dev'], { [variable]: `${port}` })).toMatch(
      `is taken by another program. Set ${variable}`,
    );
    squatter.close();
  });

  it('for a public HOST with no keys, a bad PORT, or a missing service', async () => {
    expect(await failure(['dev'], { HOST: '0.0.0.0' })).toContain('TURNKEEP_API_KEYS');
    expect(await failure(['gateway'], { HOST: '0.0.0.0' })).toContain('TURNKEEP_API_KEYS');
    expect(await failure(['dev'], { PORT: 'http' })).toContain('must be a port number');
    expect(await failure(['worker'], {})).toContain('DATABASE_URL is not set');
    const nowhere = `postgres://127.0.0.1:${await freePort()}/none`;
    expect(await failure(['migrate'], { DATABASE_URL: nowhere })).toContain('ECONNREFUSED');
    expect(await failure(['chat'], {})).toContain('No gateway answers');
  });
});
