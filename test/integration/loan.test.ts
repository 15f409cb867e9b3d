import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { STEPS } from '../support/test-bank.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

describe('the loan conversation', () => {
  it('gives the documented replies, with no model', async () => {
    const chat = stack.conversation();
    const replies = [];
    for (const message of LOAN_TURNS) replies.push(await chat.say(message));

    expect(replies.map(({ turn, state, modelCalls }) => [turn, state, modelCalls])).toEqual([
      [1, 'IDLE', 0],
      [2, 'ELIGIBILITY_GATE', 0],
      [3, 'CONFIRMATION', 0],
      [4, 'CONFIRMATION', 0],
      [5, 'COMPLETED', 0],
    ]);
    const [application] = stack.bank.applications;
    expect(stack.bank.steps()).toEqual(STEPS);
    expect(application).toMatchObject({ customerId: '1234', requestedAmount: 350000, tenureMonths: 24 });
    expect(replies.map(({ payload }) => payload.value)).toEqual([
      'Hi, how can I help you today?',
      'Please provide customerId, requestedAmount, and tenureMonths.',
      'Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 24. Proceed?',
      'Updated. Please confirm: customerId 1234, requestedAmount 350000, tenureMonths 24. Proceed?',
      'Loan application submitted successfully for customer 1234. Requested amount: 350000, tenure: 24 months. ' +
        `Credit rating passed, fraud check clear, debt profile acceptable. Application ID: ${application.applicationId}.`,
    ]);
    expect(JSON.parse(replies[4].context).mcp.lifecycle).toMatchObject({
      finished: true,
      outcome: 'ANSWERED',
    });
    expect(await stack.status(chat.id)).toMatchObject({
      intent: 'LOAN_APPLICATION',
      state: 'COMPLETED',
      turn: 5,
      lastReply: replies[4].payload.value,
      inFlight: [],
    });
    const history = 'select user_input from ce_conversation_history where conversation_id = $1 order by turn';
    expect(await stack.database.query(history, [chat.id])).toEqual(
      LOAN_TURNS.map((text) => ({ user_input: text })),
    );
  });

  it('shows progress while a tool runs, and audits each event once', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    const debt = stack.bank.hold('debt');
    const yes = await chat.leave('yes');
    await debt.reached;
    const count = async (wanted) => (await chat.audit()).filter(({ stage }) => stage === wanted).length;

    expect(await count('MCP_TOOL_RESULT')).toBe(2);
    expect((await stack.status(chat.id)).inFlight).toEqual(['loan.debt.credit.summary']);
    expect((await chat.trace()).steps.at(-1)).toMatchObject({
      turn: 3,
      step: 'McpToolStep',
      status: 'RUNNING',
    });
    debt.release();
    await chat.replyTo(yes);

    expect([await count('USER_INPUT'), await count('MCP_TOOL_RESULT')]).toEqual([3, 4]);
    const { steps, stages } = await chat.trace();
    const last = steps.filter(({ turn }) => turn === 3);
    expect([last[0].step, last.at(-1).step]).toEqual([
      'LoadOrCreateConversationStep',
      'PersistConversationStep',
    ]);
    expect(steps.flatMap((step) => step.stages)).toEqual(stages);
    expect((await http(`${stack.url}/api/v2/conversation/audit/${chat.id}`)).body).toEqual(
      await chat.audit(),
    );
  });

  it("keeps a caller's inputParams out of Temporal, and out of the inbox once the turn is over", async () => {
    const chat = stack.conversation();
    const message = { messageId: 'm', inputParams: { token: 'a-secret' } };
    const reply = await chat.say('Hi', message);

    const { events } = await stack.client.workflow.getHandle(chat.id).fetchHistory();
    const signal = events!.find((event) => event.workflowExecutionSignaledEventAttributes)!;
    const sent = Buffer.from(
      signal.workflowExecutionSignaledEventAttributes!.input!.payloads![0].data!,
    ).toString();
    expect(JSON.parse(sent)).toEqual({
      conversationId: chat.id,
      messageId: 'm',
      message: 'Hi',
      accepted: true,
    });
    const rows = await stack.database.query('select * from ce_inbox where conversation_id = $1', [chat.id]);
    expect(JSON.stringify(rows)).not.toContain('a-secret');
    expect(await chat.say('Hi', message)).toEqual(reply);
    expect((await chat.post({ message: 'Hi', messageId: 'm', inputParams: { token: 'b' } })).status).toBe(
      409,
    );
  });
});

describe('a failing check', () => {
  it('absorbs two 503s unseen', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    stack.bank.fail('fraud', 503, 2);

    expect(await chat.say('yes')).toMatchObject({ success: true, state: 'COMPLETED' });
    expect(stack.bank.steps()).toEqual(['credit-rating', 'fraud', 'fraud', 'fraud', 'debt', 'applications']);
  });

  it('offers a retry after a longer outage, and resumes at the failed check', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    stack.bank.fail('fraud', 503, 100);
    const failed = await chat.say('yes');
    expect(failed.state).toBe('PROCESS_APPLICATION');
    expect(failed.payload.value).toMatch(/try again|retry/i);

    stack.bank.forget();
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    expect(stack.bank.steps()).toEqual(['fraud', 'debt', 'applications']);
  });

  it('does not keep a user waiting for a Retry-After of an hour, nor call sooner', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    stack.bank.fail('fraud', 429, 1, { 'retry-after': '3600' });

    expect((await chat.say('yes')).state).toBe('PROCESS_APPLICATION');
    expect(stack.bank.steps()).toEqual(['credit-rating', 'fraud']);
  });
});

describe('"yes"', () => {
  it('submits once when it is sent twice', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    await Promise.all([chat.say('Yes'), chat.say('Yes')]);
    await chat.say('Yes');

    expect(stack.bank.steps()).toEqual(STEPS);
  });

  it("submits nothing when it was sent before an edit's reply", async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    await stack.stopWorker();
    await chat.leave('Change amount to 350000.');
    const early = await chat.leave('yes');
    await stack.startWorker();

    expect(await chat.replyTo(early)).toMatchObject({ turn: 4, state: 'CONFIRMATION' });
    expect(stack.bank.calls).toEqual([]);
    expect((await chat.say('yes')).state).toBe('COMPLETED');
    expect(stack.bank.applications).toMatchObject([{ requestedAmount: 350000 }]);
  });

  it('submits nothing when it replies to an older turn', async () => {
    const chat = stack.conversation();
    const shown = await chat.reachConfirmation();
    await chat.say('Change amount to 350000.');
    const again = await chat.say('yes', { inReplyTo: shown.turn });

    expect(again.state).toBe('CONFIRMATION');
    expect(stack.bank.calls).toEqual([]);
    expect((await chat.say('yes', { inReplyTo: again.turn })).state).toBe('COMPLETED');
  });

  it('needs inReplyTo when it is signalled straight to Temporal, and is told so', async () => {
    const chat = stack.conversation();
    await stack.signal(chat.id, { messageId: '1', message: LOAN_TURNS[1] });
    await stack.signal(chat.id, { messageId: '2', message: LOAN_TURNS[2] });
    await chat.replyTo('2');
    await stack.signal(chat.id, { messageId: '3', message: 'yes' });
    const refused = await chat.replyTo('3');

    expect(refused.state).toBe('CONFIRMATION');
    expect(JSON.stringify(refused)).toContain('inReplyTo');
    expect(stack.bank.calls).toEqual([]);
    await stack.signal(chat.id, { messageId: '4', message: 'yes', inReplyTo: 3 });
    await until(async () => (await stack.status(chat.id)).state === 'COMPLETED');
    expect(stack.bank.applications).toHaveLength(1);
  });
});
