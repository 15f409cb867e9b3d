import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ConversationClient } from '../../src/client/conversation-client.ts';
import { temporalSettings } from '../../src/client/temporal.ts';
import { auditOutsideTurn } from '../../src/store/records/audit.ts';
import { turnkeep } from '../support/cli.ts';
import { conversationAt, http, LOAN_TURNS } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());

const PROGRESS = [
  'Checking the credit rating...',
  'Running the fraud check...',
  'Reviewing the debt profile...',
  'Submitting the application...',
];
const rowsOf = ({ events }) => events.slice(1).map(({ id, event }) => [Number(id), event]);
const stored = async (chat) => (await chat.audit()).map(({ auditId, stage }) => [auditId, stage]);
const note = (id, stage = 'NOTE') =>
  auditOutsideTurn(stack.database, id, { key: randomUUID(), stage, payload: {} });

/** A gateway whose reads of audit rows are counted, and whose database can be made to fail. */
async function watchedGateway() {
  const seen = { reads: 0, rows: 0, down: false };
  const query = async (statement, parameters) => {
    if (seen.down) throw Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
    const rows = await stack.database.query<any>(statement, parameters);
    if (statement.includes('payload_json as'))
      Object.assign(seen, { reads: seen.reads + 1, rows: seen.rows + rows.length });
    return rows;
  };
  return { seen, url: await stack.addGateway({ on: { ...stack.database, query } }) };
}

describe('the stream', () => {
  it("may be opened before the conversation exists, and gives each row in ConvEngine's envelope", async () => {
    const chat = stack.conversation();
    const stream = await chat.listen();
    await chat.say('Hi');
    await stream.hears('ENGINE_RETURN');

    expect(stream.headers.get('content-type')).toMatch(/^text\/event-stream/);
    expect(stream.events[0].data).toEqual({ conversationId: chat.id, transport: 'SSE' });
    expect(rowsOf(stream)).toEqual(await stored(chat));
    expect(stream.named('USER_INPUT')[0].data).toMatchObject({
      eventType: 'AUDIT',
      stage: 'USER_INPUT',
      turn: 1,
      createdAt: expect.stringMatching(/Z$/),
      payload: { text: 'Hi' },
      verbose: null,
    });
  });

  it('shows progress before a slow tool ends, and misses nothing when it resumes on another gateway', async () => {
    const url = await stack.addGateway();
    const chat = stack.conversation();
    const first = await conversationAt(url, chat.id).listen();
    await chat.reachConfirmation();
    const debt = stack.bank.hold('debt');
    const yes = await chat.leave('yes');
    const { data } = await first.hears('VERBOSE', 3);

    expect(data).toMatchObject({ eventType: 'VERBOSE', verbose: { text: PROGRESS[2], level: 'INFO' } });
    expect(data.payload).toEqual({ verbose: data.verbose });
    await stack.stopGateway(url);
    expect(await first.ended).toBe('cleanly');
    debt.release();
    await chat.replyTo(yes);

    const second = await chat.listen({ 'last-event-id': first.events.at(-1)!.id }, '?after=0');
    await second.hears('ENGINE_RETURN');
    expect([...rowsOf(first), ...rowsOf(second)]).toEqual(await stored(chat));
    expect(first.named('RULE_MATCH')).not.toEqual([]);
  });

  it('starts from now, and resumes from there even if it heard nothing', async () => {
    const chat = stack.conversation();
    await chat.say('Hi');
    const quiet = await chat.listen();
    quiet.close();
    await note(chat.id);
    const resumed = await chat.listen({ 'last-event-id': quiet.events[0].id });
    await resumed.hears('NOTE');

    expect(resumed.events.map(({ event }) => event)).toEqual(['CONNECTED', 'NOTE']);
  });

  it('refuses an id that is no number, and is not deafened by one that is too high', async () => {
    const chat = stack.conversation();
    const refused = await http(`${stack.url}/api/v1/conversation/stream/a`, undefined, {
      'last-event-id': 'x',
    });
    expect(refused).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining('last-event-id') },
    });

    const stream = await chat.listen({ 'last-event-id': '999999999999' });
    await note(chat.id, 'A\ndata: 1');
    expect((await stream.hears('A data: 1')).data.stage).toBe('A\ndata: 1');
  });

  it('sends heartbeats while nothing happens', async () => {
    const stream = await conversationAt(await stack.addGateway({ heartbeatMs: 10 })).listen();
    expect(await until(() => stream.comments[1])).toBe('heartbeat');
  });

  it('waits out an outage, and finds a row for which no bell rang', async () => {
    const { seen, url } = await watchedGateway();
    const chat = conversationAt(url);
    const stream = await chat.listen();
    seen.down = true;
    await note(chat.id);
    setTimeout(() => (seen.down = false), 200);
    await stream.hears('NOTE');
    await stack.database.query(
      `insert into ce_audit (conversation_id, stage, payload_json) values ($1, 'UNRUNG', '{}')`,
      [chat.id],
    );
    await stream.hears('UNRUNG');

    expect(rowsOf(stream)).toEqual(await stored(chat));
  });

  it('reads a row once for all who listen', async () => {
    const { seen, url } = await watchedGateway();
    const chat = conversationAt(url);
    const streams = await Promise.all(Array.from({ length: 30 }, () => chat.listen()));
    await note(chat.id, 'FIRST');
    await Promise.all(streams.map((stream) => stream.hears('FIRST')));
    seen.reads = 0;
    await note(chat.id);
    await Promise.all(streams.map((stream) => stream.hears('NOTE')));

    expect(seen.reads).toBeLessThanOrEqual(2);
  });

  it('lets a reader that has stalled hold up no turn, no other reader and no shutdown', async () => {
    const { seen, url } = await watchedGateway();
    const chat = conversationAt(url);
    await note(chat.id);
    await stack.database.query(
      `insert into ce_audit (conversation_id, stage, payload_json)
       select $1, 'BULK', jsonb_build_object('text', repeat('x', 40000)) from generate_series(1, 2000)`,
      [chat.id],
    );
    const [stalled] = await once(
      get(`${url}/api/v1/conversation/stream/${chat.id}?after=0`, { agent: false }),
      'response',
    );
    stalled.on('error', () => {});
    await until(() => seen.rows > 0);
    const lively = await chat.listen();

    expect(await chat.say('Hi')).toMatchObject({ success: true });
    await lively.hears('ENGINE_RETURN');
    await stack.stopGateway(url);
    expect(seen.rows).toBeLessThan(1000);
    stalled.destroy();
  });
});

it('streams through the typed client until it closes', async () => {
  const temporal = temporalSettings({
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    TURNKEEP_TASK_QUEUE: stack.taskQueue,
  });
  const client = new ConversationClient(stack.database, temporal, pino({ level: 'silent' }));
  const conversationId = randomUUID();
  const stream = client.stream(conversationId, { stages: ['USER_INPUT'] });

  expect((await stream.next()).value).toMatchObject({ event: 'CONNECTED' });
  await client.send({ conversationId, message: 'Hi' });
  expect((await stream.next()).value).toMatchObject({ data: { payload: { text: 'Hi' } } });
  const last = stream.next();
  await client.close();
  expect((await last).done).toBe(true);
});

it('shows progress in the terminal while a tool runs', async () => {
  const debt = stack.bank.hold('debt');
  const talk = turnkeep(['chat', '--url', stack.url]);
  talk.child.stdin.end(LOAN_TURNS.join('\n'));
  await talk.prints(/credit rating\.\.\.[^]*fraud check\.\.\.[^]*debt profile\.\.\./);
  debt.release();

  expect(await talk.ended).toMatchObject({
    code: 0,
    output: expect.stringContaining('submitted successfully'),
  });
});
