import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { admit } from '../../src/client/admit.ts';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { ceConversation } from '../../src/store/schema/runtime-schema.ts';
import { http } from '../support/conversation.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { startProxy } from '../support/tcp-proxy.ts';
import { until } from '../support/until.ts';

let server: Awaited<ReturnType<typeof sharedDatabase>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let direct: postgres.Sql;
let stack: Stack;

/** Locks the conversations' rows, as a forgotten session would. Gives the function that lets go. */
async function lock(ids: string[]) {
  const session = await direct.reserve();
  await session`begin`;
  await session`select from ce_conversation where conversation_id in ${direct(ids)} for update`;
  let released: Promise<unknown> | undefined;
  const release = () => (released ??= session`rollback`.then(() => session.release()));
  onTestFinished(async () => void (await release()));
  return release;
}

const lockWaits = async () =>
  (await direct`select from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()`)
    .length;

async function greeted(count: number) {
  const chats = Array.from({ length: count }, () => stack.conversation());
  await Promise.all(chats.map((chat) => chat.say('Hi')));
  return chats;
}

/** A pool of its own, with all ten connections open. */
async function ownPool() {
  const own = await startProxy(server.url);
  const database = await openDatabase(own.url);
  onTestFinished(() => database.close().then(own.close));
  await Promise.all(Array.from({ length: 10 }, () => database.query('select pg_sleep(0.2)')));
  return { database, own };
}

describe.skipIf(!hasDatabaseServer)('connections to PostgreSQL', () => {
  beforeAll(async () => {
    server = await sharedDatabase();
    proxy = await startProxy(server.url);
    direct = postgres(server.url);
    const database = await openDatabase(proxy.url);
    await migrate(database);
    stack = await startStack({ database });
  });
  afterAll(async () => {
    await stack.stop();
    await direct.end();
    proxy.close();
    await server.remove();
  });

  it('keep one for all that waits for a locked row, and take a resent message once', async () => {
    const [locked, other] = await greeted(2);
    const release = await lock([locked.id]);
    const rating = { conversationId: locked.id, feedbackType: 'THUMBS_UP' };
    const resends = Array.from({ length: 12 }, () => locked.post({ message: 'Hi', messageId: 'again' }));
    const ratings = resends.map(() => http(`${stack.url}/api/v1/conversation/feedback`, rating));
    await sleep(500);

    for (const turn of [2, 3, 4]) {
      expect((await other.say('Hi')).turn).toBe(turn);
      expect(await lockWaits()).toBeLessThan(2);
    }
    await release();
    for (const { status, body } of await Promise.all(resends)) expect([status, body.turn]).toEqual([200, 2]);
    for (const { status } of await Promise.all(ratings)) expect(status).toBe(200);
  });

  it('serve others while more rows are locked than there are connections, and name the lock in the end', async () => {
    const [other, ...locked] = await greeted(16);
    await lock(locked.map(({ id }) => id));
    let refused = 0;
    const answers = locked.map((chat) => chat.post({ message: 'Hi' }).finally(() => refused++));
    await sleep(500);

    expect([(await other.say('Hi')).turn, refused]).toEqual([2, 0]);
    for (const { status, body } of await Promise.all(answers))
      expect([status, body.message]).toEqual([503, expect.stringContaining('is locked')]);
  });

  it('do not let a yes that had to wait answer a question from that time', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    await sleep(50);
    const arrived = performance.now();
    await chat.say('Change amount to 900000');
    const request = { conversationId: chat.id, messageId: 'yes', message: 'yes' };
    await admit(stack.database, request, 'client', undefined, performance.now() - arrived);

    expect((await chat.replyTo('yes')).expects.kind).toBe('confirmation');
    expect(stack.bank.applications).toEqual([]);
  });

  it('fail no message or read when all go half-open, and make the write once', async () => {
    const [paying, ...chats] = await greeted(13);
    await paying.reachConfirmation();
    const write = stack.bank.hold('applications', 'after serving');
    const paid = paying.say('yes');
    await write.reached;

    proxy.silence();
    write.release();
    const answers = await Promise.all([
      ...chats.map((chat) => chat.post({ message: 'Hi' })),
      ...chats.map(({ id }) => http(`${stack.url}/api/v1/conversation/history/${id}`)),
    ]);

    expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
    expect((await paid).state).toBe('COMPLETED');
    expect(stack.bank.applications).toHaveLength(1);
    for (const chat of chats) expect((await chat.say('Hi')).turn).toBe(3);
  });

  it('listen again when only the listening one goes half-open', async () => {
    const { database, own } = await ownPool();
    let heard = false;
    await database.listen('trial', () => (heard = true));
    own.silence((said) => said.includes('listen "trial"'));

    await until(() => database.notify('trial', '').then(() => heard), 60_000);
  });

  it('are all replaced at the cost of one statement, and of none that only reads', async () => {
    const { database, own } = await ownPool();
    const write = () => database.query('delete from ce_conversation where false');
    own.silence();
    await expect(write()).rejects.toMatchObject({ code: 'CONNECTION_SILENT' });
    await Promise.all(Array.from({ length: 10 }, write));

    own.silence();
    expect(
      await database.db
        .select()
        .from(ceConversation)
        .where(sql`false`),
    ).toEqual([]);
  });

  it('are ended on the server once they are replaced, and no others are', async () => {
    const [{ database, own }, { database: bystander }] = [await ownPool(), await ownPool()];
    const sessionsOf = async (pool: typeof database) => {
      const ask = () => pool.query<{ pid: number }>('select pg_backend_pid() as pid, pg_sleep(0.2)');
      return (await Promise.all(Array.from({ length: 10 }, ask))).flat().map(({ pid }) => pid);
    };
    const alive = async (pids: number[]) =>
      (await direct`select from pg_stat_activity where pid in ${direct(pids)}`).length;
    const [abandoned, others] = [await sessionsOf(database), await sessionsOf(bystander)];
    own.silence();
    await database.query('select 1');

    await until(async () => (await alive(abandoned)) === 0);
    expect(await alive(others)).toBe(new Set(others).size);
  });

  it('are kept while a statement is only slow', async () => {
    const { database } = await ownPool();
    const sleeps = await Promise.all([
      database.query('with pause as (select pg_sleep(6)) select 1 as done from pause'),
      database.db.transaction((tx) => tx.execute(sql`select 1 as done from pg_sleep(6)`)),
    ]);
    expect(sleeps).toEqual([[{ done: 1 }], [{ done: 1 }]]);
  });

  it('report an outage while new ones are silent too, and work after it', async () => {
    const { database, own } = await ownPool();
    own.silence();
    own.swallow(true);
    await expect(database.query('select 1')).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
    own.swallow(false);
    expect(await database.query('select 1 as one')).toEqual([{ one: 1 }]);
  });

  it('leave no lock behind when one goes half-open in a transaction', async () => {
    const [chat] = await greeted(1);
    const { database, own } = await ownPool();
    const cutOff = database.db.transaction(async (tx) => {
      await tx.execute(sql`select from ce_conversation where conversation_id = ${chat.id} for update`);
      own.silence();
      own.swallow(true);
      await tx.execute(sql`select 1`);
    });
    await expect(cutOff).rejects.toThrow();

    await until(async () => (await chat.post({ message: 'Hi', messageId: 'next' })).status === 200);
  });
});
