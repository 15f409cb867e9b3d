import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
let api: string;
let unpublished;
beforeAll(async () => {
  stack = await startStack({ publish: false });
  api = `${stack.url}/api/v1/conversation`;
  unpublished = await stack.conversation().say('Hi');
  await stack.publish();
});
afterAll(() => stack.stop());

const nested = (depth: number): object => (depth === 1 ? {} : { a: nested(depth - 1) });

describe('a turn that cannot run', () => {
  it('says that nothing is published, and works once something is', async () => {
    expect(unpublished).toMatchObject({ success: false, errorCode: 'NO_CONFIGURATION', turn: 1 });
    expect(await stack.conversation(unpublished.conversationId).say('Hi')).toMatchObject({
      success: true,
      turn: 2,
    });
  });

  it('ends with an error when the database refuses it for good, and leaves the conversation usable', async () => {
    await stack.database.query(`alter table ce_conversation_history add check (user_input <> 'Hi!')`);
    const chat = stack.conversation();

    expect(await chat.say('Hi!')).toMatchObject({ success: false, errorCode: 'CONVERSATION_PERSIST_FAILED' });
    expect(await chat.say('Hi')).toMatchObject({ success: true, turn: 2 });
  });

  it('still tells the user of a write that it made, and does not make it again', async () => {
    await stack.database.query(`alter table ce_conversation_history add check (user_input <> 'Yes!')`);
    const chat = stack.conversation();
    await chat.reachConfirmation();
    const reply = await chat.say('Yes!');

    expect(reply).toMatchObject({ errorCode: 'CONVERSATION_PERSIST_FAILED', state: 'COMPLETED' });
    expect(reply.payload.value).toContain('submitted successfully');
    await chat.say('yes');
    expect(stack.bank.applications).toHaveLength(1);
  });
});

describe('over HTTP', () => {
  it.each([
    [{ message: undefined }, 400, /message is required/],
    [{ message: 7 }, 400, /message must be a string/],
    [{ message: 'a'.repeat(16_001) }, 400, /16,000 characters/],
    [{ message: 'a\0' }, 400, /message contains a NUL/],
    [{ message: 'a\ud800' }, 400, /lone surrogate/],
    [{ inputParams: { 'a\0': 1 } }, 400, /inputParams contains a NUL/],
    [{ inputParams: [] }, 400, /inputParams must be an object/],
    [{ inputParams: nested(32) }, 400, /nested more than 32/],
    [{ inputParams: { a: 'a'.repeat(256 * 1024) } }, 413, /256 KB/],
    [{ conversationId: '' }, 400, /conversationId must be 1 to 128/],
    [{ conversationId: 'a'.repeat(129) }, 400, /conversationId/],
    [{ conversationId: '..' }, 400, /conversationId/],
    [{ conversationId: 'a/b' }, 400, /conversationId/],
    [{ messageId: 'a'.repeat(257) }, 400, /messageId must be 1 to 256/],
    [{ messageId: 'é' }, 400, /messageId/],
    [{ inReplyTo: -1 }, 400, /inReplyTo/],
    [{ inReplyTo: 2 ** 40 }, 400, /inReplyTo/],
    [{ timeZone: 'Mars/Olympus' }, 400, /timeZone/],
    [{ locale: 'not a locale' }, 400, /locale/],
  ])('refuses bad field %#, naming the cause', async (fields, status, cause) => {
    const chat = stack.conversation();
    const refused = await chat.post({ message: 'Hi', ...fields });

    expect(refused).toMatchObject({ status, body: { errorCode: expect.any(String) } });
    expect(refused.body.message).toMatch(cause);
    expect(await chat.say('Hi')).toMatchObject({ success: true, turn: 1 });
  });

  it.each([
    ['{oops', {}, /JSON/],
    ['', {}, /empty/],
    ['[]', {}, /JSON object/],
    [`{"message":"Hi","inputParams":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`, {}, /nested/],
    [Buffer.from('{"message":"\xe9"}', 'latin1'), {}, /UTF-8/],
    ['{"message":"Hi"}', { 'content-type': 'text/plain' }, /application\/json/],
    ['{"message":"Hi","messageId":"a"}', { 'idempotency-key': 'b' }, /differ/],
  ])('refuses bad body %#', async (body, headers, cause) => {
    expect(await http(`${api}/message`, body, headers)).toMatchObject({
      status: 400,
      body: { errorCode: 'INVALID_REQUEST', message: expect.stringMatching(cause) },
    });
  });

  it('takes each limit at its largest', async () => {
    const chat = stack.conversation('.a:@+-_'.padEnd(128, 'z'));
    const messageId = '%/? #'.padEnd(256, '"');
    const reply = await chat.say('😀'.repeat(16_000), { messageId, inputParams: nested(31) });

    expect(reply.turn).toBe(1);
    expect(await chat.replyTo(messageId)).toEqual(reply);
    expect(await chat.audit()).not.toEqual([]);
  });

  it('tells an unknown message from an unknown conversation and a bad id', async () => {
    expect((await http(`${api}/nobody/message/nothing`)).status).toBe(404);
    expect((await http(`${api}/audit/nobody`)).body).toEqual([]);
    expect(await http(`${api}/audit/a%00`)).toMatchObject({
      status: 400,
      body: { errorCode: 'INVALID_REQUEST' },
    });
    expect(await http(`${api}/audit/%zz`)).toMatchObject({
      status: 400,
      body: { errorCode: 'INVALID_REQUEST' },
    });
  });
});

describe('as a signal', () => {
  it('records each bad one, and goes on', async () => {
    const chat = stack.conversation();
    await chat.say('Hi', { messageId: 'used' });
    const raw = (encoding: string, data: string) =>
      stack.client.workflowService.signalWorkflowExecution({
        namespace: 'default',
        workflowExecution: { workflowId: chat.id },
        signalName: 'userTurn',
        input: { payloads: [{ metadata: { encoding: Buffer.from(encoding) }, data: Buffer.from(data) }] },
      });
    const signal = (...args: unknown[]) => stack.signal(chat.id, ...args);
    const cases: [() => Promise<unknown>, RegExp][] = [
      [() => raw('json/plain', '{oops'), /decoded/],
      [() => raw('no/such', '{}'), /decoded/],
      [() => raw('json/plain', '['.repeat(50_000) + ']'.repeat(50_000)), /nested|decoded|JSON object/],
      [() => signal(), /JSON object/],
      [() => signal('Hi'), /JSON object/],
      [() => signal({ message: 'Hi' }), /messageId is required/],
      [() => signal({ messageId: 'a\0', message: 'Hi' }), /messageId/],
      [() => signal({ messageId: 'a', message: '\ud800' }), /surrogate/],
      [() => signal({ messageId: 'a', message: 'a'.repeat(1_000_000) }), /256 KB/],
      [() => signal({ messageId: 'a', message: 'Hi', conversationId: 'other' }), /differs/],
      [() => signal({ messageId: 'used', message: 'Bye' }), /different content/],
    ];
    for (const [send] of cases) await send();
    await signal({ messageId: 'good', message: 'Hi' });

    expect(await chat.replyTo('good')).toMatchObject({ success: true, turn: 2 });
    const causes = cases.map(([, cause]) => ({ message: expect.stringMatching(cause) }));
    const audited = (await chat.audit()).filter(({ stage }) => stage === 'SIGNAL_REJECTED');
    expect(audited.map(({ payloadJson }) => JSON.parse(payloadJson))).toMatchObject(causes);
    await until(async () => (await stack.status(chat.id)).turn === 2);
    expect((await stack.status(chat.id)).rejected).toMatchObject(causes);
  });

  it('takes a backlog larger than any one payload', async () => {
    const chat = stack.conversation();
    await stack.stopWorker();
    const inputParams = { filler: 'x'.repeat(200_000) };
    for (let n = 1; n <= 12; n++)
      await stack.signal(chat.id, { messageId: `${n}`, message: 'Hi', inputParams });
    await stack.startWorker();

    expect((await chat.replyTo('12')).turn).toBe(12);
  });

  it('refuses a workflow id that is no conversation id', async () => {
    const id = `not/${crypto.randomUUID()}`;
    await stack.signal(id, { messageId: 'a', message: 'Hi' });

    expect(await until(async () => (await stack.status(id)).rejected[0]?.message)).toMatch(
      /workflow id must be/,
    );
  });
});

describe('access', () => {
  const statusWith = async (headers: object) => {
    const [response] = await once(
      get(`${api}/audit/a`, { headers: { ...headers }, agent: false }),
      'response',
    );
    return response.resume().statusCode;
  };

  it('refuses a foreign Host or Origin while no keys are set', async () => {
    const { port } = new URL(stack.url);
    for (const host of ['example.com', `localhost.example.com:${port}`, `127.0.0.1.example.com:${port}`]) {
      expect([await statusWith({ host }), await statusWith({ origin: `http://${host}` })]).toEqual([
        403, 403,
      ]);
    }
    expect(await statusWith({ origin: 'null' })).toBe(403);
    expect(await statusWith({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
  });

  it('needs a key for all but health once one is set, and an admin key to publish', async () => {
    const url = await stack.addGateway({ keys: { app: ['first', 'second'], admin: ['chief'] } });
    const statuses = (path: string, body?: object) =>
      Promise.all(
        [undefined, 'wrong', 'second', 'chief'].map(
          async (key) => (await http(url + path, body, key ? { authorization: `Bearer ${key}` } : {})).status,
        ),
      );

    expect(await statuses('/healthz')).toEqual([200, 200, 200, 200]);
    expect(await statuses('/api/v2/conversation/audit/a')).toEqual([401, 401, 200, 200]);
    expect(await statuses('/api/v1/conversation/message', { message: 'Hi' })).toEqual([401, 401, 200, 200]);
    expect(await statuses('/api/v1/admin/config/apply', { rows: 'none' })).toEqual([401, 401, 403, 422]);
  });
});
