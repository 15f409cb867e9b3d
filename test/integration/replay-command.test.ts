import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { parseRows } from '../../src/config-repo/rows/parse-rows.ts';
import { loadTests } from '../../src/authoring/pack-tests/read-tests.ts';
import { runTests } from '../../src/authoring/pack-tests/run-tests.ts';
import { PAGE_TURNS, turnsOf } from '../../src/authoring/replay/reads.ts';
import { replayAll } from '../../src/authoring/replay/replay.ts';
import { formatConversation } from '../../src/authoring/replay/report.ts';
import { testOf } from '../../src/authoring/replay/to-test.ts';
import { importCode, joinCode } from '../../src/connectors/tools/load-code.ts';
import { turnkeep } from '../support/cli.ts';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { startServices } from '../support/flows.ts';
import { CREDIT, obedientModel, PLANNER_VARIANT, SUBMIT } from '../support/loan.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const unchanged = () => {};
const tool = (rows, code) => rows.ce_mcp_tool.find(({ tool_code }) => tool_code === code);
const step = (rows, code) =>
  rows.ce_mcp_planner.flatMap(({ plan }) => plan?.steps ?? []).find(({ tool }) => tool === code);
const reword = (from, to) => (rows) =>
  Object.assign(rows, JSON.parse(JSON.stringify(rows).replaceAll(from, to)));
const answersLater = (seconds) => (rows) => {
  tool(rows, SUBMIT).args_schema = null;
  step(rows, SUBMIT).args.notify = 'callback_url';
  step(rows, SUBMIT).await = { seconds, waiting: 'The bank is deciding.', late: 'No word from the bank.' };
};
const newFile = () => join(mkdtempSync(join(tmpdir(), 'turnkeep-replay-')), 'saved.test.yaml');

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function deployment(paths, env) {
  const stack = await startStack({ packs: paths, env });
  const { rows, packs } = await loadPacks(paths);
  const code = joinCode(await Promise.all(packs.map(importCode)));
  const reader: any = async (name, body) =>
    (await http(`${stack.url}/api/v1/admin/replay/${name}`, body)).body;
  const configWith = (edit) => {
    const copy = structuredClone(rows);
    edit(copy);
    return compileConfig(parseRows(copy), 1);
  };
  const replay = async ({ id }, edit: any = unchanged) =>
    (await collect(replayAll(reader, [id], { config: configWith(edit), extensions: code.extensions })))[0];
  return {
    stack,
    reader,
    replay,
    async talk(...messages) {
      const chat = stack.conversation();
      for (const message of messages) await chat.say(message);
      return chat;
    },
    /** It replays with no change, and the test made from it passes. */
    async expectFaithful(chat, turns, edit: any = unchanged) {
      expect(await replay(chat, edit)).toEqual({ conversationId: chat.id, turns, changes: [] });
      const file = newFile();
      const { test } = testOf(await collect(turnsOf(reader, [chat.id])));
      expect(test.turns).toHaveLength(turns);
      writeFileSync(file, stringify({ tests: [test] }));
      const { results } = await runTests({ config: configWith(edit), code, files: loadTests([file]) });
      expect(results).toMatchObject([{ status: 'passed', failures: [] }]);
    },
  };
}

describe('the example packs', () => {
  let services, on;
  beforeAll(async () => {
    services = await startServices({ code: () => '902817' });
    on = await deployment(['seeds'], services.env);
  });
  afterAll(() => Promise.all([on.stack.stop(), services.close()]));
  const eventIn = (chat) => until(async () => (await chat.history()).find(({ event }) => event));

  it('shows a reworded reply, and calls nothing', async () => {
    const chat = await on.talk(...LOAN_TURNS);
    const calls = on.stack.bank.calls.length;
    await on.expectFaithful(chat, 5);
    const { changes } = await on.replay(chat, reword('Please provide', 'Give me'));
    const [before, after] = ['Please provide', 'Give me'].map(
      (start) => `${start} customerId, requestedAmount, and tenureMonths.`,
    );
    expect(changes).toEqual([
      { turn: 2, message: LOAN_TURNS[1], differences: [{ what: 'reply', before, after }] },
    ]);
    expect(on.stack.bank.calls).toHaveLength(calls);
  });

  it('stops at a call with other arguments', async () => {
    const chat = await on.talk(...LOAN_TURNS, 'Hi');
    const report = await on.replay(chat, (rows) => {
      tool(rows, SUBMIT).args_schema = null;
      step(rows, SUBMIT).args.channel = "'chat'";
    });
    expect(report).toMatchObject({
      changes: [{ turn: 5, wouldCall: { name: SUBMIT, args: { channel: 'chat' } } }],
      notReplayed: { fromTurn: 6 },
    });
    expect(formatConversation(report)).toContain(`Would call ${SUBMIT} with {`);
  });

  it('shows that a tool is defined differently', async () => {
    const report = await on.replay(
      await on.talk(...LOAN_TURNS),
      (rows) => (tool(rows, CREDIT).result_mapping = '$.data'),
    );
    expect(report.changes).toMatchObject([
      { turn: 5, differences: [{ what: `mapping of ${CREDIT}`, after: '$.data' }] },
    ]);
  });

  it('follows choices, dates and refusals', async () => {
    await on.expectFaithful(await on.talk('reschedule', '1001', 'Tuesday', 'the first', 'yes'), 5);
    const chat = await on.talk('I lost my card');
    await chat.say('', { choiceId: (await chat.say('1040')).choices[3].id });
    await chat.say('yes');
    await chat.say('', { reset: true });
    await on.expectFaithful(chat, 5);
    on.stack.bank.fail('applications', 422, 1);
    await on.expectFaithful(await on.talk(...LOAN_TURNS, 'try again'), 6);
  });

  it('does not take a masked secret for a change', async () => {
    const chat = await on.talk('Send 50 to Mum', '1234', 'yes', '902817', 'Hi');
    expect(await on.replay(chat)).toMatchObject({
      changes: [],
      notReplayed: { fromTurn: 4, reason: expect.stringContaining('secret') },
    });
    const { test, notes } = testOf(await collect(turnsOf(on.reader, [chat.id])));
    expect([test.turns.length, notes]).toEqual([3, [expect.stringContaining('before turn 4')]]);
  });

  it('does not take a hasty yes or a masked card number for a change', async () => {
    const chat = await on.talk(...LOAN_TURNS.slice(1, 3));
    await chat.post({ message: 'yes' }, { origin: on.stack.url });
    await chat.say('put it on 4111 1111 1111 1111');
    expect(await on.replay(chat)).toMatchObject({ changes: [], notReplayed: { fromTurn: 4 } });
  });

  it('does not take dropped inputParams for a change, and still finds a real one', async () => {
    const chat = on.stack.conversation();
    await chat.say(LOAN_TURNS[1], { inputParams: { trace: 'a' } });
    await chat.say('Hi', { inputParams: { reset: true } });
    const report = await on.replay(chat, reword('Please provide', 'Give me'));
    expect(report).toMatchObject({ changes: [{ turn: 1 }], notReplayed: { fromTurn: 2 } });
    expect(report.notReplayed.reason).toContain('inputParams');
  });

  it('reads a conversation that is longer than a page, and the one after it', async () => {
    const [long, short] = [await on.talk('Hi'), await on.talk('Hi', 'Hi')];
    await on.stack.database.query(
      `insert into ce_inbox (conversation_id, message_id, turn, content_hash, message, pin, journal, reply, answered_at)
       select conversation_id, n::text, n, content_hash, message, pin, journal, reply, answered_at
       from ce_inbox, generate_series(2, $2::int) n where conversation_id = $1`,
      [long.id, PAGE_TURNS + 5],
    );
    const numbers = (await collect(turnsOf(on.reader, [long.id, short.id]))).map(({ number }) => number);
    expect(numbers).toEqual([...Array.from({ length: PAGE_TURNS + 5 }, (_, index) => index + 1), 1, 2]);
  });

  it('names an unknown conversation, and serves only an admin', async () => {
    const body = { ids: ['nobody'], last: 0 };
    expect((await on.reader('conversations', body)).message).toBe(
      'There is no conversation with the id nobody.',
    );
    const guarded = await on.stack.addGateway({ keys: { app: ['app-key'], admin: ['admin-key'] } });
    const answer = await http(`${guarded}/api/v1/admin/replay/conversations`, body, {
      authorization: 'Bearer app-key',
    });
    expect(answer.status).toBe(403);
  });

  it('follows a callback, without showing its signature', async () => {
    await on.stack.publish(answersLater(3600));
    const chat = await on.talk(...LOAN_TURNS);
    const [{ args }] = await on.stack.database.query(
      'select args from ce_effect where conversation_id = $1',
      [chat.id],
    );
    await http(args.notify, { applicationId: 'APP-LATER' });
    await eventIn(chat);
    await on.expectFaithful(chat, 6, answersLater(3600));
    expect(JSON.stringify(await collect(turnsOf(on.reader, [chat.id])))).not.toContain(
      args.notify.slice(-64),
    );
  });

  it('follows a timer, and shows a deadline that moves', async () => {
    await on.stack.publish(answersLater(1));
    const chat = await on.talk(...LOAN_TURNS);
    await eventIn(chat);
    await on.expectFaithful(chat, 6, answersLater(1));
    const [change] = (await on.replay(chat, answersLater(60))).changes;
    expect(change.differences.map(({ what }) => what)).toEqual(expect.arrayContaining(['reply', 'deadline']));
  });

  it('shows a deadline that would now pass before a message', async () => {
    await on.stack.publish(answersLater(3600));
    const chat = await on.talk(...LOAN_TURNS);
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await chat.say('Hi');
    expect((await on.replay(chat, answersLater(1))).changes).toMatchObject([
      { turn: 6, missedDeadline: expect.any(String) },
    ]);
  });

  it.each(['succeeded', 'failed'])('follows a write that is settled as %s', async (outcome) => {
    const once = (rows) => (tool(rows, SUBMIT).safety = 'once');
    await on.stack.publish(once);
    on.stack.bank.fail('applications', 500, 1);
    const chat = await on.talk(...LOAN_TURNS, 'try again');
    const [{ writeKey }] = (await http(`${on.stack.url}/api/v1/admin/outcomes?conversationId=${chat.id}`))
      .body;
    const result = outcome === 'succeeded' ? { applicationId: 'APP-BY-HAND' } : undefined;
    await http(`${on.stack.url}/api/v1/admin/outcomes/settle`, {
      conversationId: chat.id,
      writeKey,
      outcome,
      result,
    });
    await eventIn(chat);
    await chat.say('try again');
    await on.expectFaithful(chat, 8, once);
  });
});

it('answers a model from the record only for the same prompt', async () => {
  const model = await startScriptedModel(({ purpose, prompt }) => obedientModel(purpose, prompt) ?? {});
  const on = await deployment(PLANNER_VARIANT, model.env);
  try {
    const chat = await on.talk(...LOAN_TURNS);
    const asked = model.requests.length;
    await on.expectFaithful(chat, 5);
    const report = await on.replay(chat, reword('Observations: ', 'Seen so far: '));
    expect(report.changes).toMatchObject([{ turn: 5, wouldCall: { kind: 'model', name: 'plan' } }]);
    expect(formatConversation(report)).toMatch(/\+ ".*Seen so far: [^]*The prompt differs/);
    expect(model.requests).toHaveLength(asked);
  } finally {
    await Promise.all([on.stack.stop(), model.close()]);
  }
});

it('refuses to overwrite a test', async () => {
  const file = newFile();
  writeFileSync(file, 'mine');
  const { code, output } = await turnkeep(['replay', '--conversation', 'a', '--save-test', file]).ended;
  expect([code, output, readFileSync(file, 'utf8')]).toEqual([
    1,
    expect.stringContaining('exists already'),
    'mine',
  ]);
});
