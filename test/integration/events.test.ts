import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { showingProgress } from '../../src/activities/call-progress.ts';
import { admit } from '../../src/client/admit.ts';
import { messageId } from '../../src/client/message-request.ts';
import { listOutcomes, settleOutcome } from '../../src/client/outcomes.ts';
import { failedTurn } from '../../src/engine/turn/failed-turn.ts';
import type { Database } from '../../src/store/connection/database.ts';
import { raiseCallback, raiseTimer } from '../../src/store/turns/events.ts';
import { loadTurn } from '../../src/store/turns/load-turn.ts';
import { commitTurn } from '../../src/store/turns/save-turn.ts';
import { claimWrite, closeWrite, recordFailure, recordSuccess } from '../../src/store/writes/writes.ts';
import { testDatabase } from '../support/postgres.ts';

let database: Database;
beforeAll(async () => void (database = await testDatabase()));
afterAll(() => database.close());

const say = (conversationId: string, fields = {}) =>
  admit(database, { conversationId, messageId: randomUUID(), message: 'Hi', ...fields }, 'client');
const callBack = (id: string) => raiseCallback(database, id, { kind: 'callback', wait: 'w', result: {} });
const rows = (table: string, id: string) =>
  database.query<any>(`select * from ${table} where conversation_id = $1 order by turn`, [id]);
const eventsOf = async (id: string) =>
  (await rows('ce_inbox', id)).flatMap(({ message }) => message.event ?? []);

async function begun() {
  const id = randomUUID();
  await say(id);
  return id;
}

async function commit(conversationId: string, { success = true, wakeAt = null, text = 'Hello' } = {}) {
  const { nonce, revision, open } = await loadTurn(database, conversationId, []);
  const result = { ...failedTurn(null, 'X', 'x'), wakeAt };
  Object.assign(result.reply, { success, payload: { type: 'TEXT', value: text } });
  const progress: any = {
    conversationId,
    nonce,
    revision,
    turn: open,
    pin: {},
    journal: { entries: {} },
    timings: {},
    events: [],
  };
  return await commitTurn(database, progress, result, false);
}

it('adds an event to a full inbox, once, under an id that no caller can use', async () => {
  const id = await begun();
  for (let count = 1; count < 100; count++) await say(id);
  await Promise.all([callBack(id), callBack(id), callBack(id)]);
  const [event, ...more] = (await rows('ce_inbox', id)).slice(100);
  expect([event.turn, more]).toEqual([101, []]);
  expect((await rows('ce_conversation', id))[0].accepted).toBe(101);
  expect(messageId.safeParse(event.message_id).success).toBe(false);
});

it("counts an event's reply as seen only by a sender who names its turn", async () => {
  const id = await begun();
  await commit(id);
  await callBack(id);
  await commit(id, { text: 'Shall I go on?' });
  await say(id);
  await say(id, { inReplyTo: 2 });
  expect((await rows('ce_inbox', id)).slice(2).map(({ seen_turn }) => seen_turn)).toEqual([1, 2]);
  expect(await rows('ce_conversation_history', id)).toHaveLength(2);
});

it('keeps the deadline through a failed turn, and raises one timer for it', async () => {
  const id = await begun();
  const wakeAt = 1_700_000_000_123;
  await commit(id, { wakeAt });
  await say(id);
  expect(await commit(id, { success: false })).toEqual({ waiting: 0, wakeAt });

  await say(id);
  await Promise.all([raiseTimer(database, id, wakeAt), raiseTimer(database, id, wakeAt)]);
  // A message ahead of the timer stores the same deadline again.
  await commit(id, { wakeAt });
  await raiseTimer(database, id, wakeAt);
  expect(await eventsOf(id)).toEqual([{ kind: 'timer' }]);
  expect(await commit(id, { success: false })).toEqual({ waiting: 0, wakeAt: null });
});

describe('a write', () => {
  const failure = { code: 'X', message: 'no' };
  async function claimed(timeoutMs = 60_000) {
    const conversationId = await begun();
    const write: any = {
      conversationId,
      turn: 1,
      key: 'k',
      request: { name: 'pay', safety: 'once', args: {}, timeoutMs },
    };
    const claimId = randomUUID();
    await claimWrite(database, write, claimId);
    const answer = (outcome: string) =>
      outcome === 'succeeded'
        ? recordSuccess(database, write, claimId, {})
        : recordFailure(database, write, claimId, failure, 'refused');
    return {
      conversationId,
      write,
      answer,
      settle: () => settleOutcome(database, { conversationId, writeKey: 'k', outcome: 'failed' }),
    };
  }

  it.each(['succeeded', 'failed'])(
    'that %s raises one event if the user was told it is unknown, else none',
    async (outcome) => {
      const [prompt, late] = [await claimed(), await claimed()];
      await closeWrite(database, late.write);
      for (const { answer } of [prompt, late, late]) await answer(outcome);
      expect(await eventsOf(prompt.conversationId)).toEqual([]);
      expect(await eventsOf(late.conversationId)).toEqual([
        { kind: 'settled', writeKey: 'k', tool: 'pay', outcome },
      ]);
      expect(await rows('ce_audit', late.conversationId)).toMatchObject([
        { payload_json: { by: 'LATE_ANSWER' } },
      ]);
    },
  );

  it('can be settled once its lease is over, and its turn can then not send it again', async () => {
    const [live, dead] = [await claimed(), await claimed(-60_000)];
    expect(await listOutcomes(database, live)).toEqual([]);
    await expect(live.settle()).rejects.toThrow('being sent now');
    expect(await listOutcomes(database, dead)).toHaveLength(1);
    await dead.settle();
    expect(await claimWrite(database, dead.write, randomUUID())).toEqual({ kind: 'withheld' });
  });
});

it("stores the first and the latest of a flood of progress, and none once the call's turn is over", async () => {
  const conversationId = await begun();
  const effect: any = { conversationId, turn: 1, request: { name: 'scan' } };
  const flood = () =>
    showingProgress({ database }, effect, async (report) => {
      for (let progress = 1; progress <= 100; progress++) report({ progress, total: 100 });
      await sleep(400);
    });
  await flood();
  await commit(conversationId);
  await flood();
  expect(
    (await rows('ce_audit', conversationId)).map(({ payload_json }) => payload_json.text).sort(),
  ).toEqual(['1%', '100%']);
});
