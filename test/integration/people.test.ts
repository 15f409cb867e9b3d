import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack({ packs: ['test/packs/wire'] })));
afterAll(() => stack.stop());
beforeEach(() => void (globalThis.wireCalls = []));

type Chat = ReturnType<Stack['conversation']>;
const sends = () => globalThis.wireCalls.filter(({ name }) => name === 'wire.send');
const admin = (path: string, body?: object) => http(`${stack.url}/api/v1/admin/${path}`, body);
const waiting = async (kind: string, chat: Chat) => (await admin(`${kind}?conversationId=${chat.id}`)).body;
const unprompted = async (chat: Chat) =>
  (await chat.history()).filter(({ event }) => event).map(({ reply }) => reply.payload.value);
const told = (chat: Chat, count: number) => until(async () => (await unprompted(chat))[count - 1], 40_000);
const runOf = async (chat: Chat) => (await stack.client.workflow.getHandle(chat.id).describe()).runId;

/** Its workflow continues as new after every turn. */
async function shortRuns(): Promise<Chat> {
  const chat = stack.conversation();
  await stack.client.workflow.start('conversation', {
    workflowId: chat.id,
    taskQueue: stack.taskQueue,
    args: [{ turnsPerRun: 1 }],
  });
  return chat;
}

async function restartWorker(meanwhile = async (): Promise<unknown> => undefined) {
  await stack.stopWorker();
  await meanwhile();
  await stack.startWorker();
}

it('reminds once and expires once across restarts and new runs, and asks again at a late yes', async () => {
  await stack.publish((rows) =>
    rows.ce_config.push(
      {
        config_id: 1,
        config_type: 'turnkeep.reminder',
        config_key: 'after-minutes',
        config_value: `${2 / 60}`,
      },
      {
        config_id: 2,
        config_type: 'turnkeep.confirmation',
        config_key: 'ttl-minutes',
        config_value: `${15 / 60}`,
      },
    ),
  );
  const chat = await shortRuns();
  const stream = await chat.listen();
  const runs = [await runOf(chat)];
  await chat.say('wire 20');
  await restartWorker();
  expect(await told(chat, 1)).toBe('Are you still there? Wire 20?');
  runs.push(await runOf(chat));
  await restartWorker();
  expect(await told(chat, 2)).toContain('has expired');
  await restartWorker();
  await stack.publish();

  await stream.hears('EVENT_REPLY', 2);
  expect(await unprompted(chat)).toHaveLength(2);
  expect((await chat.say('yes')).payload.value).toBe(
    'That confirmation has expired, so I need to ask again. Wire 20?',
  );
  expect(globalThis.wireCalls).toEqual([]);
  expect((await chat.say('yes')).state).toBe('COMPLETED');
  expect(new Set([...runs, await runOf(chat)]).size).toBe(3);
  const stages = (await chat.audit()).map(({ stage }) => stage);
  expect(stages.filter((stage) => /REMINDER|_EXPIRED/.test(stage))).toEqual([
    'REMINDER_SENT',
    'CONFIRMATION_EXPIRED',
  ]);
  stream.close();
}, 120_000);

it('makes an approved write once, across a restart and new runs, however often it is approved', async () => {
  const chat = await shortRuns();
  const first = await runOf(chat);
  await chat.say('wire 5000');
  expect(await chat.say('yes')).toMatchObject({ waitingFor: 'approval' });
  const [{ approvalId, ...shown }] = await waiting('approvals', chat);
  expect(shown).toMatchObject({ intent: 'WIRE', action: 'wire.send', args: { amount: 5000 } });
  const decide = (decision: string) =>
    admin('approvals/decide', { conversationId: chat.id, approvalId, decision });

  await restartWorker(async () => {
    const answers = await Promise.all([1, 2, 3].map(() => decide('approve')));
    expect(answers.map(({ body }) => body)).toEqual([{ turn: 3 }, { turn: 3 }, { turn: 3 }]);
    expect(await waiting('approvals', chat)).toEqual([]);
  });
  expect(await told(chat, 1)).toBe('Your request has been approved. Wired, as W-1.');
  expect(await decide('refuse')).toMatchObject({
    status: 409,
    body: { message: 'This was already approved.' },
  });
  expect((await decide('approve')).body).toEqual({ turn: 3 });
  await chat.say('Hi');
  expect(sends()).toHaveLength(1);
  expect(await unprompted(chat)).toHaveLength(1);
  expect(await runOf(chat)).not.toBe(first);
}, 60_000);

it('refuses to decide what the user has cancelled', async () => {
  const chat = stack.conversation();
  await chat.say('wire 5000');
  await chat.say('yes');
  const [{ approvalId }] = await waiting('approvals', chat);
  await chat.say('cancel');
  const answer = await admin('approvals/decide', {
    conversationId: chat.id,
    approvalId,
    decision: 'approve',
  });
  expect(answer).toMatchObject({ status: 409, body: { errorCode: 'NOT_WAITING' } });
  expect(sends()).toEqual([]);
});

it('lets an operator answer a hand-off and give it back', async () => {
  const chat = stack.conversation();
  const conversationId = chat.id;
  const stream = await chat.listen();
  await chat.say('wire money');
  expect((await admin('handoffs/hand-back', { conversationId })).status).toBe(409);
  await chat.say('I want to talk to a human');
  expect(await waiting('handoffs', chat)).toMatchObject([
    { operator: null, unanswered: true, lastMessage: 'I want to talk to a human' },
  ]);

  const reply = { conversationId, text: 'Hello, how can I help?', messageId: 'r-1' };
  const receipts = await Promise.all([1, 2].map(() => admin('handoffs/reply', reply)));
  expect(receipts.map(({ body }) => body)).toEqual([{ turn: 3 }, { turn: 3 }]);
  expect((await admin('handoffs/reply', { ...reply, text: 'Other' })).status).toBe(409);
  expect((await admin('handoffs/reply', { ...reply, conversationId: 'nobody' })).status).toBe(404);
  expect((await stream.hears('EVENT_REPLY')).data.payload).toMatchObject({
    from: 'operator',
    payload: { value: reply.text },
  });
  expect(await chat.say('20')).toMatchObject({ waitingFor: 'operator', payload: { value: '' } });

  await admin('handoffs/hand-back', { conversationId });
  expect(await told(chat, 2)).toBe('You are back with the automated assistant. How much?');
  expect(await waiting('handoffs', chat)).toEqual([]);
  expect((await chat.say('30')).payload.value).toBe('Wire 30?');
  stream.close();
});

it("runs operators' turns in a pack's tests", async () => {
  const { output, code } = await turnkeep(['test', 'test/packs/wire']).ended;
  expect([code, output]).toEqual([0, expect.stringContaining('3 passed')]);
});
