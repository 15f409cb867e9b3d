import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startDeliveries } from '../../src/channels/deliveries.ts';
import { listFailing, retryFailing, skipDelivery } from '../../src/channels/failing.ts';
import { verifyReply } from '../../src/exports/webhook.ts';
import { claimReplies, markDelivered, markFailed } from '../../src/store/operations/outbox.ts';
import { serve } from '../support/http-server.ts';
import { testDatabase } from '../support/postgres.ts';
import { until } from '../support/until.ts';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const SECRET = newSecret();
let database;
beforeAll(async () => void (database = await testDatabase()));
beforeEach(() => database.query('delete from ce_conversation'));
afterAll(() => database.close());

/** As the commits of so many turns would leave the tables. */
async function owe(count, id: string = randomUUID()) {
  const reply = { success: true, payload: { type: 'TEXT', value: 'Grüß Gott 👋' } };
  await database.query(
    `with c as (insert into ce_conversation (conversation_id) values ($1)),
     i as (
       insert into ce_inbox (conversation_id, message_id, turn, content_hash, message, reply, answered_at)
       select $1, turn, turn, '', '{"text":"Hi"}', $3::json, now() from generate_series(1, $2::int) turn
     ) insert into ce_outbox (conversation_id, turn) select $1, generate_series(1, $2::int)`,
    [id, count, JSON.stringify(reply)],
  );
  return id;
}

function deliverTo(url, options = {}, log = pino({ level: 'silent' })) {
  const deliveries = startDeliveries(
    database,
    { url, secrets: [SECRET], timeoutMs: 10_000, ...options },
    log,
  );
  onTestFinished(() => deliveries.stop());
  return deliveries;
}

const bodies = ({ seen }) => seen.map(({ body, headers }) => verifyReply(body, headers, SECRET));
const turns = (receiver) => bodies(receiver).map(({ turn }) => turn);
const allSent = () =>
  until(async () => (await database.query(`select from ce_outbox where status = 'owed'`)).length === 0);

describe('deliveries', () => {
  it('give a new id to the reply of a turn that has run again after a restore', async () => {
    const receiver = await serve();
    await owe(1);
    deliverTo(receiver.url);
    await allSent();
    await database.query(
      `with again as (update ce_inbox set answered_at = answered_at + interval '1 minute')
       update ce_outbox set status = 'owed', due_at = now()`,
    );
    await allSent();

    expect(new Set(bodies(receiver).map(({ id }) => id)).size).toBe(2);
  });

  it('keep their order and go one at a time, with three workers and a receiver that fails at times', async () => {
    const ids = await Promise.all(Array.from({ length: 20 }, () => owe(10)));
    const busy = new Set();
    const taken = Object.fromEntries(ids.map((id) => [id, []]));
    let overlaps = 0;
    let count = 0;
    const receiver = await serve(async ({ body }) => {
      const { conversationId, turn } = JSON.parse(body);
      if (busy.has(conversationId)) overlaps++;
      busy.add(conversationId);
      const fails = ++count % 9 === 0;
      await sleep(count % 5);
      busy.delete(conversationId);
      if (!fails) taken[conversationId].push(turn);
      return { status: fails ? 500 : 204 };
    });
    for (let worker = 0; worker < 3; worker++) deliverTo(receiver.url);
    await allSent();
    expect(overlaps).toBe(0);
    expect(Object.values(taken)).toEqual(ids.map(() => [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]));
    expect(receiver.seen.length).toBeGreaterThan(200);
    expect(new Set(bodies(receiver).map(({ id }) => id)).size).toBe(200);
  });

  it('go on for others while one conversation hangs, and send that one again after its timeout', async () => {
    const slow = await owe(2);
    let hangs = true;
    const receiver = await serve(({ body }) => (hangs && body.includes(slow) ? undefined : {}));
    deliverTo(receiver.url, { timeoutMs: 2000 });
    await until(() => receiver.seen.length === 1);
    const quick = await owe(3);
    await until(() =>
      bodies(receiver).some(({ conversationId, turn }) => conversationId === quick && turn === 3),
    );
    const [failing] = await until(async () => {
      const listed = await listFailing(database, { conversationId: slow });
      return listed.length > 0 && listed;
    });
    expect(failing).toMatchObject({ turn: 1, behind: 1, error: 'No answer in 2 s' });
    hangs = false;
    await allSent();
  });

  it('follow no redirect, heed Retry-After, and start at once when an operator says so', async () => {
    await owe(1);
    const elsewhere = await serve();
    let answer: any = { status: 307, headers: { location: elsewhere.url, 'retry-after': '200' } };
    const receiver = await serve(() => answer);
    deliverTo(receiver.url);
    const failing = await until(async () => (await listFailing(database, {}))[0]);
    expect(failing.error).toBe('HTTP 307');
    expect(Date.parse(failing.nextAttemptAt) - Date.now()).toBeGreaterThan(100_000);
    answer = {};
    expect(await retryFailing(database, {})).toEqual({ retried: 1 });
    await allSent();
    expect([receiver.seen.length, elsewhere.seen.length]).toEqual([2, 0]);
  });

  it('hold a conversation behind a refused reply until an operator skips it, on the record', async () => {
    const conversationId = await owe(3);
    const lines = [];
    const refusal = { status: 422, headers: { 'retry-after': '200' }, body: 'Grüß Gott is not allowed' };
    const receiver = await serve(({ body }) => (JSON.parse(body).turn === 1 ? refusal : {}));
    deliverTo(receiver.url, {}, pino({}, { write: (line) => lines.push(line) }));
    const failing = await until(async () => (await listFailing(database, {}))[0]);
    expect(failing).toMatchObject({ conversationId, turn: 1, attempts: 1, behind: 2, error: 'HTTP 422' });
    expect(lines.join()).toContain(conversationId);
    expect(lines.join()).not.toContain('Gott');

    await expect(skipDelivery(database, { conversationId, turn: 3 }, 'x')).rejects.toThrow(
      'next to be delivered',
    );
    await skipDelivery(database, { conversationId, turn: 1, note: 'Barred' }, 'night shift');
    await allSent();
    expect(turns(receiver)).toEqual([1, 2, 3]);
    expect(await database.query('select stage, payload_json as payload from ce_audit')).toEqual([
      {
        stage: 'DELIVERY_SKIPPED',
        payload: { turn: 1, attempts: 1, error: 'HTTP 422', by: 'night shift', note: 'Barred' },
      },
    ]);
    await expect(skipDelivery(database, { conversationId, turn: 2 }, 'x')).rejects.toThrow(
      'next to be delivered',
    );
  });

  it('ignore the outcome of an attempt that outlived its lease', async () => {
    await owe(2);
    const [late] = await claimReplies(database, 10, 0);
    await sleep(5);
    const [current] = await claimReplies(database, 10, 60_000);
    expect([late.turn, current.turn]).toEqual([1, 1]);
    await markDelivered(database, late);
    await markFailed(database, late, 'late', 0);
    expect(await claimReplies(database, 10, 60_000)).toEqual([]);
    await markDelivered(database, current);
    expect(await claimReplies(database, 10, 60_000)).toMatchObject([{ turn: 2 }]);
  });

  it('leave what a stopping worker had in hand to the next, under the same id', async () => {
    await owe(1);
    const hanging = await serve(() => {});
    const first = deliverTo(hanging.url);
    await until(() => hanging.seen.length === 1);
    await first.stop();
    const receiver = await serve();
    deliverTo(receiver.url);
    await allSent();
    expect(bodies(receiver)).toEqual(bodies(hanging));
  });

  it('verify under each listed secret and no other, and not once changed', async () => {
    await owe(1);
    const [receiver, second] = [await serve(), newSecret()];
    deliverTo(receiver.url, { secrets: [SECRET, second] });
    await allSent();
    const [{ body, headers }] = receiver.seen;
    const reply = verifyReply(Buffer.from(body), new Headers(headers), second);
    expect(reply).toMatchObject({ id: headers['webhook-id'], text: 'Grüß Gott 👋' });
    expect(() => verifyReply(body, headers, newSecret())).toThrow('No matching signature');
    expect(() => verifyReply(body.replace('Gott', 'Dich'), headers, SECRET)).toThrow('No matching signature');
  });

  it('have new ids when a conversation is deleted and begun again', async () => {
    const receiver = await serve();
    deliverTo(receiver.url);
    for (let round = 0; round < 2; round++) {
      await owe(1, 'again');
      await allSent();
      await database.query('delete from ce_conversation');
    }
    expect(new Set(bodies(receiver).map(({ id }) => id)).size).toBe(2);
  });
});
