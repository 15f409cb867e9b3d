import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

/** An instant that lies strictly between the turn before it and the turn after. */
async function now() {
  await sleep(5);
  const instant = new Date().toISOString();
  await sleep(5);
  return instant;
}
const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString();
async function stampOf(chat, fields: object) {
  const { turn } = await chat.say('Hi', fields);
  const select = 'select seen_turn from ce_inbox where conversation_id = $1 and turn = $2';
  return (await stack.database.query<any>(select, [chat.id, turn]))[0].seen_turn;
}

it('keeps a delayed "yes" from confirming what was asked after it was sent', async () => {
  const chat = stack.conversation();
  await chat.reachConfirmation();
  const sentAt = await now();
  await chat.say(LOAN_TURNS[3]);

  expect((await chat.say('yes', { sentAt, inReplyTo: 3 })).state).toBe('CONFIRMATION');
  expect(stack.bank.applications).toEqual([]);
  expect((await chat.say('yes', { sentAt: await now() })).state).toBe('COMPLETED');
  expect(stack.bank.applications).toMatchObject([{ requestedAmount: 350000 }]);
});

it('stands in for inReplyTo in a direct signal', async () => {
  const chat = stack.conversation();
  const early = await now();
  await chat.reachConfirmation();
  await stack.signal(chat.id, { messageId: 'early', message: 'yes', sentAt: early });
  expect((await chat.replyTo('early')).state).toBe('CONFIRMATION');
  await stack.signal(chat.id, { messageId: 'timely', message: 'yes', sentAt: await now() });
  expect((await chat.replyTo('timely')).state).toBe('COMPLETED');
});

it('allows for a clock that runs a little fast, and refuses a time that cannot be right', async () => {
  const chat = stack.conversation();
  expect(await stampOf(chat, { sentAt: inMinutes(2) })).toBe(0);
  expect(await stampOf(chat, { sentAt: inMinutes(2) })).toBe(1);
  expect(await stampOf(chat, { sentAt: inMinutes(2), inReplyTo: 1 })).toBe(1);
  expect(await stampOf(chat, { sentAt: inMinutes(0).replace('Z', '+05:30') })).toBe(0);
  expect(await stampOf(chat, { sentAt: '0000-01-01T00:00:00Z' })).toBe(0);
  for (const [sentAt, cause] of [
    [inMinutes(6), /^sentAt is more than 5 minutes in the future/],
    [inMinutes(0).slice(0, -1), /^sentAt must be a time with its offset[^;]*$/],
    [Date.now(), /^sentAt must be a time/],
  ] as any) {
    expect(await chat.post({ message: 'Hi', sentAt })).toMatchObject({
      status: 400,
      body: { message: expect.stringMatching(cause) },
    });
  }
});

it('is no part of what makes a resend the same', async () => {
  const chat = stack.conversation();
  const first = await chat.say('Hi', { messageId: '1', sentAt: await now() });
  expect(await chat.say('Hi', { messageId: '1', sentAt: await now() })).toEqual(first);
});

it("counts a webhook's reply, an unprompted one too, from its delivery", async () => {
  const chat = stack.conversation();
  const owe = (turn: number, sent: boolean) =>
    stack.database.query(
      `insert into ce_outbox (conversation_id, turn, sent_at) values ($1, $2, case when $3::boolean then now() end)`,
      [chat.id, turn, sent],
    );
  await chat.say('Hi');
  const beforeDelivery = await now();
  await owe(1, true);
  await http(`${stack.url}/api/v1/admin/handoffs/reply`, { conversationId: chat.id, text: 'Hello' });
  await until(async () => (await chat.history()).length === 2);

  expect(await stampOf(chat, { sentAt: await now() })).toBe(1);
  await owe(2, true);
  await owe(3, false);
  expect(await stampOf(chat, { sentAt: await now() })).toBe(2);
  expect(await stampOf(chat, { sentAt: beforeDelivery })).toBe(0);
});

it("takes a check's yes, sent twice, for no confirmation, unless it says what it answers", async () => {
  const chat = stack.conversation();
  const before = stack.bank.applications.length;
  await chat.say('I need a loan');
  await chat.say('customer 1234, 50000');
  expect((await chat.say('over 4 years')).expects).toEqual({ kind: 'check' });
  await chat.say('yes');
  const again = await chat.say('yes', { messageId: 'again' });
  expect(again.state).toBe('CONFIRMATION');
  expect(await chat.say('yes', { messageId: 'again' })).toEqual(again);
  expect(stack.bank.applications).toHaveLength(before);
  expect((await chat.say('yes', { inReplyTo: again.turn })).state).toBe('COMPLETED');
});
