import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { SUBMIT } from '../support/loan.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

const RESULT = { applicationId: 'APP-BY-HAND', status: 'SUBMITTED' };
const submits = () => stack.bank.calls.filter(({ method }) => method === 'POST');
const listed = async (id: string) =>
  (await http(`${stack.url}/api/v1/admin/outcomes?conversationId=${id}`)).body;
const settle = ({ conversationId, writeKey }, outcome: string, result?: object) =>
  http(`${stack.url}/api/v1/admin/outcomes/settle`, {
    conversationId,
    writeKey,
    outcome,
    result,
    note: 'Asked the bank',
  });

/** A conversation whose submit got a 500, which proves nothing. */
async function unknownSubmit(safety: string, on = stack) {
  await on.publish((rows) =>
    Object.assign(
      rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT),
      { safety, retry_policy: { maxAttempts: 1 } },
    ),
  );
  const chat = on.conversation();
  await chat.reachConfirmation();
  on.bank.fail('applications', 500, 1);
  expect((await chat.say('yes')).state).toBe('PROCESS_APPLICATION');
  const stream = await chat.listen();
  const told = async () => (await stream.hears('EVENT_REPLY')).data.payload;
  return { chat, told };
}

describe.each(['once', 'idempotent'])('an unknown `%s` submit', (safety) => {
  it('is followed by no second one after an edit, a reset or a new "yes"', async () => {
    const { chat } = await unknownSubmit(safety);
    // Asking again under the same key is no second application, and is left unanswered too.
    stack.bank.fail('applications', 500, 5);
    for (const text of ['Change amount to 40000', 'yes', 'cancel', 'yes']) await chat.say(text);
    await chat.say('', { reset: true });
    await chat.say('I need a loan');
    await chat.say('customer id 1234, 50000, 12 months');
    expect((await chat.say('yes')).state).not.toBe('COMPLETED');

    const [{ writeKey }, ...others] = await listed(chat.id);
    expect(others).toEqual([]);
    for (const call of submits()) expect(call).toEqual({ ...submits()[0], idempotencyKey: writeKey });
    if (safety === 'once') expect(submits()).toHaveLength(1);
  });

  it('completes the flow when it is settled as succeeded, which works only once', async () => {
    const { chat, told } = await unknownSubmit(safety);
    const [write] = await listed(chat.id);
    expect(write).toMatchObject({ tool: SUBMIT, safety, turn: 3, args: { requestedAmount: 35000 } });

    const answers = await Promise.all([
      settle(write, 'succeeded', RESULT),
      settle(write, 'succeeded', RESULT),
    ]);
    expect(answers.toSorted((a, b) => a.status - b.status)).toMatchObject([
      { status: 200, body: { turn: 4 } },
      { status: 409, body: { message: expect.stringContaining('already settled') } },
    ]);
    expect(await told()).toMatchObject({
      state: 'COMPLETED',
      payload: { value: expect.stringContaining('APP-BY-HAND') },
    });
    expect((await chat.history()).slice(3)).toMatchObject([
      { event: 'settled', message: '', reply: { state: 'COMPLETED' } },
    ]);
    const audited = (await chat.audit()).filter(({ stage }) => stage === 'WRITE_SETTLED');
    expect(audited.map(({ payloadJson }) => JSON.parse(payloadJson))).toMatchObject([
      { by: 'OPERATOR', note: 'Asked the bank' },
    ]);
    expect([await listed(chat.id), submits().length]).toEqual([[], 1]);
  });

  it('offers a retry when it is settled as failed', async () => {
    const { chat, told } = await unknownSubmit(safety);
    await settle((await listed(chat.id))[0], 'failed');
    expect((await told()).payload.value).toMatch(/did not go through.*try again/s);
    expect(submits()).toHaveLength(1);

    expect((await chat.say('try again')).state).toBe('COMPLETED');
    expect(stack.bank.applications).toHaveLength(1);
  });
});

it('refuses a settlement that is incomplete, for no write, or from an app', async () => {
  const { chat } = await unknownSubmit('once');
  const [write] = await listed(chat.id);
  expect(await settle(write, 'succeeded')).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('result') },
  });
  expect((await settle({ ...write, writeKey: 'other' }, 'failed')).status).toBe(404);
  const guarded = await stack.addGateway({ keys: { app: ['app-key'], admin: ['admin-key'] } });
  const asApp = { authorization: 'Bearer app-key' };
  expect((await http(`${guarded}/api/v1/admin/outcomes`, undefined, asApp)).status).toBe(403);
  expect(
    (await http(`${guarded}/api/v1/admin/outcomes/settle`, { ...write, outcome: 'failed' }, asApp)).status,
  ).toBe(403);
  expect(await listed(chat.id)).toEqual([write]);
});

it.skipIf(!hasDatabaseServer)(
  'lists and settles from the command line, with no gateway',
  async ({ onTestFinished }) => {
    const { url, remove } = await sharedDatabase();
    const database = await openDatabase(url);
    await migrate(database);
    const own = await startStack({ database });
    onTestFinished(() => own.stop().then(remove));
    const { chat, told } = await unknownSubmit('once', own);
    const outcomes = (...args: string[]) => turnkeep(['outcomes', ...args], { DATABASE_URL: url }).ended;

    const [id, key] = (await outcomes('list')).output.split(/\s/);
    expect(id).toBe(chat.id);
    expect(await outcomes('settle', id, key, 'succeeded', '--result', JSON.stringify(RESULT))).toMatchObject({
      code: 0,
    });
    expect((await told()).state).toBe('COMPLETED');
    expect(await outcomes('settle', id, key, 'failed')).toEqual({
      code: 1,
      output: 'This write is already settled: it succeeded.\n',
    });
  },
);
