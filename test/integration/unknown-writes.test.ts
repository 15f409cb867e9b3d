import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { admit } from '../../src/client/admit.ts';
import { listOutcomes, settleOutcome } from '../../src/client/outcomes.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

const submits = () => stack.bank.calls.filter(({ method }) => method === 'POST');
const ledger = async (id: string) =>
  (
    await stack.database.query<any>(
      'select status from ce_effect where conversation_id = $1 order by created_at',
      [id],
    )
  ).map(({ status }) => status);

async function confirmationWith(submit: object) {
  await stack.publish((rows) =>
    Object.assign(
      rows.ce_mcp_tool.find(({ tool_code }) => tool_code === 'loan.application.submit'),
      submit,
    ),
  );
  const chat = stack.conversation();
  await chat.reachConfirmation();
  return chat;
}

it('never sends a `once` write again after it went unanswered, whatever the user says', async () => {
  const chat = await confirmationWith({ safety: 'once', execution_timeout_ms: 2000 });
  stack.bank.hold('applications', 'after serving');

  expect((await chat.say('yes')).state).not.toBe('COMPLETED');
  expect(await ledger(chat.id)).toEqual(['unknown']);
  await chat.say('try again');
  await chat.say('', { reset: true });
  await chat.reachConfirmation();
  expect((await chat.say('yes')).state).not.toBe('COMPLETED');
  expect(submits()).toHaveLength(1);
});

it('settles an unknown `idempotent` write by sending it under the same key', async () => {
  const chat = await confirmationWith({ safety: 'idempotent' });
  stack.bank.fail('applications', 500, 100);
  expect((await chat.say('yes')).state).toBe('PROCESS_APPLICATION');
  expect(await ledger(chat.id)).toEqual(['unknown']);

  stack.bank.mend();
  expect((await chat.say('try again')).state).toBe('COMPLETED');
  expect(await ledger(chat.id)).toEqual(['succeeded']);
  expect(submits().length).toBeGreaterThan(2);
  expect(new Set(submits().map(({ idempotencyKey }) => idempotencyKey)).size).toBe(1);
});

it('waits for the answer to a `once` write whose workflow was terminated', async () => {
  const chat = await confirmationWith({ safety: 'once', execution_timeout_ms: 120_000 });
  const held = stack.bank.hold('applications', 'after serving');
  const yes = await chat.leave('yes');
  await held.reached;
  await stack.client.workflow.getHandle(chat.id).terminate();
  const next = await stack.signal(chat.id, { messageId: 'next', message: 'Hi' });
  await expect
    .poll(async () => (await next.describe()).raw.pendingActivities?.[0]?.lastHeartbeatTime, {
      timeout: 60_000,
    })
    .toBeTruthy();
  held.release();

  expect((await chat.replyTo(yes)).state).toBe('COMPLETED');
  expect(submits()).toHaveLength(1);
});

it('does not let a message from before a settlement send the write again', async () => {
  const chat = await confirmationWith({ safety: 'once', execution_timeout_ms: 1000 });
  stack.bank.fail('applications', 503, 1);
  await chat.say('yes');
  // Accepted and not signalled, as when Temporal is down, so that it runs only after the settlement.
  await admit(
    stack.database,
    { conversationId: chat.id, messageId: 'early', message: 'try again' },
    'client',
  );
  const [{ writeKey }] = await listOutcomes(stack.database, { conversationId: chat.id });
  stack.bank.hold('applications', 'after serving');
  const { turn } = await settleOutcome(stack.database, {
    conversationId: chat.id,
    writeKey,
    outcome: 'failed',
  });

  const sql = 'select reply from ce_inbox where conversation_id = $1 and turn = $2';
  const told = await until(async () => (await stack.database.query<any>(sql, [chat.id, turn]))[0].reply);
  expect(told.payload.value).toMatch(/did not go through.*try again/);
  expect(stack.bank.applications).toEqual([]);
  stack.bank.mend();
  expect((await chat.say('try again')).state).toBe('COMPLETED');
  expect(stack.bank.applications).toHaveLength(1);
});
