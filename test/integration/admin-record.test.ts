import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openEmbeddedDatabase } from '../../src/store/connection/database.ts';
import { readActions } from '../../src/store/operations/admin-actions.ts';
import { turnkeep } from '../support/cli.ts';
import { http, pages } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { ADMIN, KEYS } from '../support/tokens.ts';

const credential = `key:${createHash('sha256').update('admin-key').digest('hex').slice(0, 12)}`;

let stack: Stack, api: string;
beforeAll(async () => {
  stack = await startStack();
  api = `${await stack.addGateway({ keys: KEYS })}/api/v1`;
});
afterAll(() => stack.stop());

const actions = async (query = '') => (await http(`${api}/admin/actions${query}`, undefined, ADMIN)).body;
const versions = async () => (await http(`${api}/admin/config/versions`, undefined, ADMIN)).body.versions;

it('has who published, and how it went', async () => {
  await stack.publish((rows) => (rows.ce_intent[0].description = 'Changed'));
  await http(`${api}/admin/config/rollback`, {}, { ...ADMIN, 'turnkeep-operator': 'staff-77' });
  await http(`${api}/admin/config/apply`, { rows: 'none' }, ADMIN);
  await fetch(`${stack.url}/api/v1/cache/refresh`, { method: 'POST' });
  await versions();

  expect(await actions()).toEqual([
    {
      actionId: 1,
      createdAt: expect.stringMatching(/Z$/),
      action: 'POST /api/v1/admin/config/rollback',
      credential,
      operator: 'staff-77',
      conversationId: null,
      outcome: 'succeeded',
      detail: { status: 200, version: 3, from: 1, changed: true },
    },
    expect.objectContaining({ operator: null, outcome: 'refused', detail: { status: 422 } }),
    expect.objectContaining({
      action: 'POST /api/v1/cache/refresh',
      credential: 'local',
      outcome: 'succeeded',
    }),
  ]);
  expect((await pages(`${stack.url}/api/v1/admin/actions?after=0&limit=2`, 'next')).flat()).toEqual(
    await actions(),
  );
});

it('names the conversation, holds none of its words, and outlasts its erasure', async () => {
  const chat = stack.conversation();
  await chat.say('Hi');
  const settlement = { conversationId: chat.id, writeKey: 'none', outcome: 'failed', note: 'Private words' };
  await http(`${api}/admin/outcomes/settle`, settlement, ADMIN);
  await http(`${api}/admin/handoffs/reply`, { conversationId: chat.id, text: 'Private words' }, ADMIN);
  await http(`${api}/admin/conversations/${chat.id}/export`, undefined, ADMIN);
  await http(`${api}/admin/conversations/${chat.id}/erase`, {}, ADMIN);

  expect(await chat.history()).toEqual([]);
  const record = await actions(`?conversationId=${chat.id}`);
  expect(record.map(({ action, outcome }) => `${action.split('/').at(-1)} ${outcome}`)).toEqual([
    'settle refused',
    'reply succeeded',
    'export succeeded',
    'erase succeeded',
  ]);
  expect(JSON.stringify(record)).not.toMatch(/Private|admin-key/);
});

it('does nothing that it cannot record', async () => {
  const before = await versions();
  const rollBack = async (headers = {}) =>
    (await http(`${api}/admin/config/rollback`, {}, { ...ADMIN, ...headers })).status;
  expect(await rollBack({ 'turnkeep-operator': 'a'.repeat(129) })).toBe(400);
  await stack.database.query('alter table ce_admin_action rename to elsewhere');
  expect(await rollBack()).toBe(500);
  await stack.database.query('alter table elsewhere rename to ce_admin_action');
  expect(await versions()).toEqual(before);
});

it('has what a command does straight on the database', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const env = { TURNKEEP_DATA_DIR: folder, TURNKEEP_OPERATOR: 'release-job' };
  await turnkeep(['config', 'apply', 'seeds/faq'], env).ended;
  await turnkeep(['outcomes', 'settle', 'a', 'none', 'failed'], env).ended;

  const database = await openEmbeddedDatabase(join(folder, 'database'));
  const who = { credential: expect.stringMatching(/^cli:./), operator: 'release-job' };
  expect(await readActions(database, undefined, {}).finally(() => database.close())).toMatchObject([
    { ...who, action: 'POST /api/v1/admin/config/apply', outcome: 'succeeded', detail: { version: 1 } },
    { ...who, action: 'POST /api/v1/admin/outcomes/settle', outcome: 'refused', conversationId: 'a' },
  ]);
}, 120_000);
