import { RawValue } from '@temporalio/common';
import { CompactSign } from 'jose';
import { pino } from 'pino';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TurnkeepClient } from '../../src/client/http/turnkeep-client.ts';
import { userVerifier } from '../../src/gateway/auth/user-tokens.ts';
import { openEmbeddedDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { serve } from '../support/http-server.ts';
import { startStack } from '../support/stack.ts';
import { inSeconds, SECRET } from '../support/tokens.ts';
import { until } from '../support/until.ts';

const PACK = 'test/packs/long-ids';
const ACCOUNTS = '[{"id":9007199254740992,"name":"Current"},{"id":9007199254740993,"name":"Savings"}]';
const CLOSING = {
  url: '/accounts/9007199254740993/close',
  body: '{"account":9007199254740993,"branch":9007199254740997,"ledger":18446744073709551615}',
};

async function start(database?) {
  const service = await serve(({ url }) => ({
    body: url === '/accounts' ? ACCOUNTS : '{"receipt":9007199254740995}',
  }));
  const stack = await startStack({ packs: [PACK], env: { ACCOUNTS_URL: service.url }, database });
  onTestFinished(() => stack.stop());
  return { stack, seen: service.seen };
}

async function embedded() {
  const database = await openEmbeddedDatabase();
  await migrate(database);
  return database;
}

describe.each([
  ["the suite's database", async () => undefined],
  ['the embedded database', embedded],
])('on %s', (_name, open) => {
  it('writes to the account that was listed and confirmed, and shows every digit', async () => {
    const { stack, seen } = await start(await open());
    const chat = stack.conversation();
    const client = new TurnkeepClient({ url: stack.url });
    const inputParams = { branch: 9007199254740997n };
    const asked = await client.send({ conversationId: chat.id, message: 'close an account' });
    expect(asked.choices).toMatchObject([{ id: '9007199254740992' }, { id: '9007199254740993' }]);
    const confirming = await chat.say('savings');
    expect(confirming.payload.value).toBe('Close 9007199254740993?');
    expect(confirming.context).toContain('"value":9007199254740993');
    const closed = await client.send({ conversationId: chat.id, message: 'yes', inputParams });
    expect(closed.payload.value).toBe('Closed, with receipt 9007199254740995.');
    expect(seen.filter(({ method }) => method === 'POST')).toMatchObject([CLOSING]);

    for (const path of [
      `conversation/audit/${chat.id}`,
      `admin/conversations/${chat.id}`,
      `admin/conversations/${chat.id}/export`,
    ]) {
      const response = await fetch(`${stack.url}/api/v1/${path}`);
      expect([path, response.status]).toEqual([path, 200]);
      expect(await response.text()).not.toMatch(/900719925474099[46]|18446744073709552000/);
    }
  });
});

it('keeps the digits of a typed number, and of a callback', async () => {
  const { stack, seen } = await start();
  const chat = stack.conversation();
  await chat.say('I need a statement');
  expect((await chat.say('9007199254740993.5')).payload.value).toContain('Which account number?');
  expect((await chat.say('9007199254740993')).payload.value).toBe('Order it for 9007199254740993?');
  await chat.say('yes');
  expect(seen[0].body).toContain('"account":9007199254740993,');
  expect((await http(JSON.parse(seen[0].body).notify, '{"id":9007199254740995}')).status).toBe(202);
  const { reply } = await until(async () => (await chat.history()).find(({ event }) => event));
  expect([reply.payload.value, seen[1].url]).toEqual([
    'Statement 9007199254740995 is ready.',
    '/statements/9007199254740995',
  ]);
});

it('keeps the digits of a signal from another SDK', async () => {
  const { stack, seen } = await start();
  const chat = stack.conversation();
  await chat.say('close an account');
  await chat.say('savings');
  const data = Buffer.from(
    '{"messageId":"m1","message":"yes","inReplyTo":2,"inputParams":{"branch":9007199254740997}}',
  );
  await stack.signal(
    chat.id,
    RawValue.fromPayload({ metadata: { encoding: Buffer.from('json/plain') }, data }),
  );
  await chat.replyTo('m1');
  expect(seen.at(-1)).toMatchObject(CLOSING);
});

it("keeps the digits of a claim in a user's token", async () => {
  const claims = Buffer.from(`{"sub":"ann","exp":${inSeconds(600)},"account":9007199254740993}`);
  const token = await new CompactSign(claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(SECRET));
  const { user } = await userVerifier({ secret: SECRET }, pino({ level: 'silent' }))(token);
  expect(user.claims.account).toBe(9007199254740993n);
});

it("keeps them in a pack's own tests", async () => {
  expect(await turnkeep(['test', PACK]).ended).toMatchObject({ code: 0 });
});
