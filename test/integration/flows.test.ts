import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServices } from '../support/flows.ts';
import { startStack } from '../support/stack.ts';

const CODE = '902817';
let services, stack;
beforeAll(async () => {
  services = await startServices({ code: () => CODE });
  stack = await startStack({ packs: ['seeds'], env: services.env });
});
afterAll(() => Promise.all([stack.stop(), services.close()]));

async function talk(...messages) {
  const chat = stack.conversation();
  let reply;
  for (const message of messages) reply = await chat.say(message);
  return { chat, reply };
}

describe.each([
  ['I lost my card', 'You have no active cards.', ['yes', 'yes'], () => services.cards.replaced],
  ['send money', 'You have no saved payees.', ['25', 'yes', CODE], () => services.payments.transfers],
  [
    'reschedule',
    'You have no appointments.',
    ['Tuesday', 'the first', 'yes'],
    () => services.appointments.moves,
  ],
])('"%s", over HTTP with no model', (opening, empty, rest, writes) => {
  it('ends plainly on an empty list', async () => {
    expect((await talk(opening, '1000')).reply).toMatchObject({ state: 'ENDED', payload: { value: empty } });
  });

  it('needs no pick from a list of one', async () => {
    expect((await talk(opening, '1001', ...rest)).reply.state).toBe('COMPLETED');
    expect(writes()).toHaveLength(1);
  });

  it('takes a button from the last page of forty', async () => {
    const { chat, reply } = await talk(opening, '1040', 'more', 'more', 'more');
    expect([reply.choices.at(-1).number, reply.expects.more]).toEqual([40, false]);
    let last = await chat.say('', { choiceId: reply.choices.at(-1).id });
    for (const message of rest) last = await chat.say(message);
    expect(last.state).toBe('COMPLETED');
    expect(writes()).toHaveLength(2);
  });
});

it('sends the money once after a wrong code and the right one, and stores neither anywhere', async () => {
  const before = services.payments.transfers.length;
  const { chat, reply } = await talk('Send 50 to Mum', '1234', 'yes', '731946', `the code is ${CODE}`);
  expect(reply.state).toBe('COMPLETED');
  expect(services.payments.transfers.slice(before)).toMatchObject([{ payee: 'mum', amount: 50 }]);

  const tables = await stack.database.query(`select tablename from pg_tables where schemaname = 'public'`);
  for (const { tablename } of tables) {
    const leaks = await stack.database.query(
      `select t::text from ${tablename} t where t::text ~ '(^|[^0-9a-f.])(${CODE}|731946)([^0-9a-f]|$)'`,
    );
    expect(leaks, tablename).toEqual([]);
  }
  const { events } = await stack.client.workflow.getHandle(chat.id).fetchHistory();
  const history = JSON.stringify(events, (_key, value) =>
    value?.type === 'Buffer' ? Buffer.from(value.data).toString() : value,
  );
  const decoded =
    history +
    [...history.matchAll(/"data":"([^"]+)"/g)].map(([, data]) => Buffer.from(data, 'base64').toString());
  expect(decoded).toContain('Send 50 to Mum');
  expect(decoded).not.toMatch(new RegExp(`[ "](${CODE}|731946)`));
});

it('keeps no hash of a code, and still answers its resend with the stored reply', async () => {
  const { chat } = await talk('Send 50 to Mum', '1234', 'yes');
  const before = services.payments.transfers.length;
  const reply = await chat.say(CODE, { messageId: 'code' });
  expect(await chat.say(CODE, { messageId: 'code' })).toEqual(reply);
  expect(services.payments.transfers.length).toBe(before + 1);
  const sql = `select content_hash from ce_inbox where conversation_id = $1 and message_id = 'code'`;
  expect(await stack.database.query(sql, [chat.id])).toEqual([{ content_hash: '' }]);
});
