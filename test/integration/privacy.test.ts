import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { http } from '../support/conversation.ts';
import { freePort } from '../support/free-port.ts';
import { serve } from '../support/http-server.ts';
import { writePack } from '../support/in-memory.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const anywhere = { intent_code: 'ANY', state_code: 'ANY' };
const task = (name) => ({
  ...anywhere,
  rule_type: 'REGEX',
  match_pattern: `\\b${name}\\b`,
  action: 'SET_TASK',
  action_value: `${name}:run`,
});
const setting = (config_key, config_value) => ({ config_type: 'convengine', config_key, config_value });
const ROWS = {
  ce_intent: ['SHOP', 'POEM'].map((intent_code) => ({ intent_code, description: intent_code })),
  ce_intent_classifier: ['SHOP', 'POEM'].map((intent_code) => ({
    intent_code,
    rule_type: 'CONTAINS',
    pattern: intent_code,
  })),
  ce_response: [
    { ...anywhere, exact_text: 'Noted.' },
    {
      intent_code: 'POEM',
      state_code: 'ANY',
      response_type: 'DERIVED',
      derivation_hint: 'House style: rhyme.',
    },
  ],
  ce_prompt_template: [
    {
      intent_code: 'POEM',
      state_code: 'ANY',
      response_type: 'TEXT',
      system_prompt: 'Be brief.',
      user_prompt: '{{user_input}}',
    },
  ],
  ce_rule: ['save', 'crash'].map(task),
  ce_verbose: [
    { ...anywhere, step_value: 'ANY', determinant: 'ANY', message: 'Working...', error_message: 'Sorry.' },
  ],
  ce_config: [
    setting('audit.level', 'ALL'),
    setting('audit.persist-meta', 'true'),
    setting('audit.cache-inspector', 'true'),
  ],
};
const CODE = `
  const fail = () => { throw new Error('relation "ledger_7" is missing'); };
  export default {
    tasks: {
      save: { needsConfirmation: false, run({ inputParams }) { if (!inputParams.token) fail(); return {}; } },
      crash: { safety: 'read', retry: { maxAttempts: 1, initialBackoffMs: 1, backoffMultiplier: 1, maxBackoffMs: 1 }, run: fail },
    },
    steps: [{ name: 'FragileStep', before: 'ResponseResolutionStep', run(turn) { if (turn.text.includes('break')) fail(); } }],
  };`;

let stack: Stack, model, folder: string;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'turnkeep-'));
  await writeFile(join(folder, 'rows.yaml'), JSON.stringify(ROWS));
  await writeFile(join(folder, 'extensions.ts'), CODE);
  const refusal = {
    http: { status: 400, body: { error: { message: 'Deployment ledger_7 is over quota.' } } },
  };
  model = await startScriptedModel(({ prompt }) => (prompt.includes('sad') ? refusal : 'Roses are red.'));
  stack = await startStack({ packs: [folder], env: model.env });
});
afterAll(() => Promise.all([stack.stop(), model.close(), rm(folder, { recursive: true })]));

async function tablesHolding(text: string) {
  const tables = await stack.database.query<any>(
    `select tablename from pg_tables where schemaname = 'public'`,
  );
  const holding: string[] = [];
  for (const { tablename } of tables) {
    const rows = await stack.database.query(`select 1 from ${tablename} t where strpos(t::text, $1) > 0`, [
      text,
    ]);
    if (rows.length > 0) holding.push(tablename);
  }
  return holding;
}

/** One turn's reply, and every event that it streamed. */
async function turn(message: string, fields = {}) {
  const chat = stack.conversation();
  const stream = await chat.listen();
  const reply = await chat.say(message, fields);
  const { length } = await chat.audit();
  await until(() => stream.events.length > length);
  stream.close();
  return { chat, reply, stream };
}

describe('a secret in inputParams is in no reply, event or table after its turn', () => {
  it.each([
    ['at the fullest audit', 'shop', 'ASSISTANT_OUTPUT'],
    ['also when the model is called', 'poem', 'RESOLVE_RESPONSE_LLM_OUTPUT'],
    ['also when the turn fails', 'shop break', 'STEP_ERROR'],
    ['also when a task is given it', 'shop save', 'SET_TASK'],
    ['also when that task fails', 'shop crash', 'SET_TASK_FAILED'],
  ])('%s', async (_, message, stage) => {
    const token = crypto.randomUUID();
    const { chat, reply, stream } = await turn(message, { inputParams: { token } });

    expect(stream.named(stage)).not.toEqual([]);
    expect(JSON.stringify([reply, stream.events, await chat.trace(), model.requests])).not.toContain(token);
    expect(await tablesHolding(chat.id)).toContain('ce_audit');
    expect(await tablesHolding(token)).toEqual([]);
  });
});

describe('what the user is shown', () => {
  it.each([
    ['shop break', 'ENGINE_UNKNOWN_FAILURE'],
    ['shop crash', 'SET_TASK_FAILED'],
    ['a sad poem', 'RESOLVE_RESPONSE_LLM_ERROR'],
  ])('has none of the exception behind "%s"', async (message, stage) => {
    const { reply, stream } = await turn(message);

    expect(stream.named(stage)).not.toEqual([]);
    expect(JSON.stringify([reply, stream.named('VERBOSE')])).not.toContain('ledger_7');
    expect(reply.payload.value).not.toBe('Noted.');
  });

  it('has no prompt in its progress', async () => {
    const { stream } = await turn('poem');
    const progress = stream.named('VERBOSE');

    expect(model.requests.at(-1).prompt).toContain('House style');
    expect(progress.map(({ data }) => data.verbose.determinant)).toContain('RESOLVE_RESPONSE_LLM_INPUT');
    expect(JSON.stringify(progress)).not.toContain('House style');
  });

  it("names a model's failure by code, beside the true intent", async () => {
    expect((await turn('a sad poem')).reply).toMatchObject({
      success: false,
      errorCode: 'LLM_CALL_FAILED',
      message: expect.any(String),
      recoverable: true,
      intent: 'POEM',
      payload: { type: 'ERROR', value: expect.not.stringContaining('{') },
    });
  });
});

it("logs a model call's purpose, tokens and latency", async () => {
  const { chat } = await turn('poem');
  const logged = 'select * from ce_llm_call_log where conversation_id = $1';

  expect(await until(async () => (await stack.database.query(logged, [chat.id]))[0], 10_000)).toMatchObject({
    turn: 1,
    intent_code: 'POEM',
    purpose: 'respond',
    prompt_tokens: 11,
    completion_tokens: 7,
    latency_ms: expect.any(Number),
  });
});

it("masks a sensitive slot in a task's progress and an event's reply, and not in the history", async () => {
  const pack = writePack({
    'pack.yaml': `
connections: { api: { baseUrlEnv: SERVICE_URL } }
flows:
  CHECK:
    match: check
    steps:
      - { collect: passportId, sensitive: true, validate: registry, ask: Which passport? }
      - { call: job, http: api GET /jobs, args: { to: callback_url }, await: { seconds: 1, waiting: Wait., late: 'No news of {{passportId}}.' } }
      - say: Done.`,
    'extensions.ts': `export default { tasks: { registry: { safety: 'read', async run({ args }, { progress }) {
      progress('Looking up ' + args.value);
      return { valid: true };
    } } } };`,
  });
  const own = await startStack({ packs: [pack], env: { SERVICE_URL: (await serve()).url } });
  onTestFinished(() => own.stop());
  const chat = own.conversation();
  const stream = await chat.listen();
  await chat.say('check passport id XK9174552');
  const { data } = await stream.hears('EVENT_REPLY');
  stream.close();

  expect(data.payload.payload.value).toBe('No news of [private].');
  expect(stream.named('VERBOSE').map((event) => event.data.verbose.text)).toEqual(['Looking up [private]']);
  expect(JSON.stringify(stream.events)).not.toContain('9174552');
  expect(JSON.stringify(await chat.history())).toContain('No news of XK9174552.');
});

it('erases nothing while Temporal is out of reach, and says so', async () => {
  const chat = stack.conversation();
  await chat.say('shop');
  const cutOff = await stack.addGateway({ address: `127.0.0.1:${await freePort()}` });
  const erase = (url) => http(`${url}/api/v1/admin/conversations/${chat.id}/erase`, {});

  expect(await erase(cutOff)).toMatchObject({ status: 503, body: { errorCode: 'UNAVAILABLE' } });
  expect(await tablesHolding(chat.id)).toContain('ce_inbox');
  expect((await erase(stack.url)).body).toMatchObject({ found: true, runs: 1 });
  expect(await tablesHolding(chat.id)).toEqual(['ce_admin_action']);
});
