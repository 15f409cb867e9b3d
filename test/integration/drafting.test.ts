import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { drafterFromEnv } from '../../src/cli/drafter.ts';
import { diffRows } from '../../src/config-repo/rows/diff-rows.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { rowsAsSql } from '../../src/authoring/drafting/rows-as-sql.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack, type Stack } from '../support/stack.ts';

const pack = (slot: string) => String.raw`flows:
  GREET:
    match: ^hi\b
    steps:
      - collect: name
        ask: What's your name?
      - say: Hello, {{${slot}}}.
`;
const PATH = '/api/v1/conversation/experimental/generate-sql';

let stack: Stack, model, answers;
beforeAll(async () => {
  model = await startScriptedModel((_call, count) => answers[Math.min(count, answers.length) - 1]);
  stack = await startStack({ env: { ...model.env, TURNKEEP_GENERATE_SQL: 'true' } });
});
beforeEach(() => void (model.requests.length = 0));
afterAll(() => Promise.all([stack.stop(), model.close()]));

const post = (url: string, body: object = { scenario: 'Greet by name' }, key = '') =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body),
  });
const draft = async (body?: object): Promise<any> => (await post(stack.url + PATH, body)).json();

async function rowsOf(sql: string) {
  const file = join(mkdtempSync(join(tmpdir(), 'draft-')), 'seed.sql');
  writeFileSync(file, sql);
  return (await loadPacks([file])).rows;
}

it("gives the checker's findings back to the model, and applies nothing", async () => {
  answers = [pack('nmae'), `Here it is:\n\`\`\`yaml\n${pack('name')}\`\`\``];
  const drafted = await draft();
  expect(drafted).toMatchObject({ success: true, warnings: [], pack: pack('name') });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].prompt).toMatch(/^pack\.yaml:\d+ .*nmae/m);
  expect((await rowsOf(drafted.sql)).ce_intent_classifier[0].pattern).toBe(String.raw`^hi\b`);
  expect(await stack.database.query(`select 1 from ce_intent where intent_code = 'GREET'`)).toEqual([]);
});

it('gives up after three repairs, and says what is still wrong', async () => {
  answers = ['DROP TABLE ce_intent;'];
  expect(await draft()).toMatchObject({
    success: false,
    sql: '',
    warnings: [expect.stringMatching(/^pack\.yaml/)],
  });
  expect(model.requests).toHaveLength(4);
});

it('calls no model for a blank scenario, and reports one that fails', async () => {
  expect(await draft({ scenario: ' ' })).toMatchObject({
    success: false,
    warnings: ['The scenario is blank.'],
  });
  expect(model.requests).toEqual([]);
  answers = [{ http: { status: 500, body: {} } }];
  expect(await draft()).toMatchObject({ success: false, warnings: ['The model endpoint answered 500.'] });
});

it('zips the SQL by table, with the YAML', async () => {
  answers = [pack('name')];
  const response = await post(`${stack.url}${PATH}/zip`);
  expect(response.headers.get('content-type')).toBe('application/zip');
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()));
  expect(strFromU8(files['yaml/pack.yaml'])).toBe(pack('name'));
  expect(strFromU8(files['sql/01_ce_intent.sql'])).toMatch(/^INSERT INTO ce_intent .*GREET/s);
});

it('needs an admin key, and is off by default', async () => {
  const locked = await stack.addGateway({ keys: { app: ['app'], admin: ['chief'] } });
  for (const path of [PATH, `${PATH}/zip`]) expect((await post(locked + path, {}, 'app')).status).toBe(403);
  await expect(drafterFromEnv({ TURNKEEP_GENERATE_SQL: 'true' })).rejects.toThrow('needs a model');
  const plain = await startStack({ env: model.env });
  expect((await post(plain.url + PATH)).status).toBe(404);
  await plain.stop();
});

it('writes SQL that PostgreSQL reads back as the same rows', async () => {
  const { rows } = await loadPacks(['seeds']);
  expect(diffRows(rows, await rowsOf(Object.values(rowsAsSql(rows)).join('\n')))).toEqual([]);
});
