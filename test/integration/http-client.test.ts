import { randomUUID } from 'node:crypto';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { TurnkeepClient } from '../../src/exports/client.ts';
import { freePort } from '../support/free-port.ts';
import { serve } from '../support/http-server.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());

it('sends, finds, lists and rates', async () => {
  const key = randomUUID();
  const url = await stack.addGateway({ keys: { app: [key], admin: [] } });
  const client = new TurnkeepClient({ url: `${url}/`, token: async () => key });
  const reply = await client.send({ message: 'Hi', messageId: 'a/b ?#%' });
  const { conversationId } = reply;
  expect(await client.find(conversationId, 'a/b ?#%')).toEqual(reply);
  expect(await client.accept({ conversationId, message: 'Hi' })).toMatchObject({ pending: true, turn: 2 });
  expect(await client.history(conversationId, { after: 1 })).toMatchObject([{ turn: 2 }]);
  expect(await client.feedback({ conversationId, turn: 1, feedbackType: 'THUMBS_UP' })).toMatchObject({
    turn: 1,
  });
  await expect(new TurnkeepClient({ url }).send({ message: 'Hi' })).rejects.toMatchObject({
    name: 'TurnkeepError',
    status: 401,
    errorCode: 'UNAUTHORIZED',
  });
});

it('makes one turn of a message whose answers are lost', async () => {
  let lost = 0;
  const lossy = async (request, init) => {
    const response = await fetch(request, init);
    if (lost++ < 2) throw new TypeError('fetch failed');
    return response;
  };
  const client = new TurnkeepClient({ url: stack.url, fetch: lossy });
  const { conversationId } = await client.send({ message: 'Hi' });
  expect(await client.history(conversationId)).toHaveLength(1);
});

it('waits through pending answers, and stops when its signal aborts', async () => {
  const gateway = await serve(() =>
    gateway.seen.length === 3 ? { body: { turn: 1 } } : { status: 202, body: { pending: true } },
  );
  const client = new TurnkeepClient({ url: gateway.url });
  expect(await client.send({ message: 'Hi' })).toEqual({ turn: 1 });
  expect(new Set(gateway.seen.map(({ body }) => body)).size).toBe(1);
  await expect(client.send({ message: 'Hi' }, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

it('names an address where no gateway answers', async () => {
  const other = await serve(() => ({ headers: { 'content-type': 'text/html' }, body: '<p>Hello' }));
  await expect(new TurnkeepClient({ url: other.url }).send({ message: 'Hi' })).rejects.toThrow(
    'not as a Turnkeep',
  );
  await other.close();
  const client = new TurnkeepClient({ url: other.url, retries: 1 });
  await expect(client.stream('a').next()).rejects.toMatchObject({
    errorCode: 'UNREACHABLE',
    temporary: true,
  });
});

it("follows the stream across a gateway's restart, with nothing lost or repeated", async () => {
  const port = await freePort();
  const url = await stack.addGateway({ port });
  const chat = stack.conversation();
  const leaving = new AbortController();
  const heard = [];
  const following = (async () => {
    const events = new TurnkeepClient({ url, retries: 0 }).stream(chat.id, { signal: leaving.signal });
    for await (const event of events) heard.push(event);
  })();
  await until(() => heard.length > 0);
  await chat.say('Hi');
  await stack.stopGateway(url);
  await chat.say('I need a loan');
  await stack.addGateway({ port });

  const stored = (await chat.audit()).map(({ auditId }) => auditId);
  await until(() => heard.at(-1).id === stored.at(-1));
  leaving.abort();
  await following;
  expect(heard.filter(({ event }) => event !== 'CONNECTED').map(({ id }) => id)).toEqual(stored);
});

it('resumes a stream with a fresh token when its own expires', async () => {
  const connected = 'id: 7\nevent: CONNECTED\ndata: {}\n\n';
  const body = `${connected}event: EXPIRED\ndata: {}\n\n`;
  const gateway = await serve(() => ({ headers: { 'content-type': 'text/event-stream' }, body }));
  let tokens = 0;
  const events = new TurnkeepClient({ url: gateway.url, token: () => `token-${++tokens}` }).stream('a');
  for (let connections = 0; connections < 2; connections++)
    expect((await events.next()).value).toMatchObject({ event: 'CONNECTED' });
  await events.return();
  expect(gateway.seen[1]).toMatchObject({
    url: '/api/v1/conversation/stream/a?after=7',
    headers: { authorization: 'Bearer token-2' },
  });
});

it('bundles for a browser, with no package but its two parsers', async () => {
  const options = { bundle: true, write: false, metafile: true };
  const { metafile } = await build({
    entryPoints: ['src/exports/client.ts'],
    platform: 'browser',
    ...options,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? [],
  );
  expect(new Set(packages)).toEqual(new Set(['eventsource-parser', 'lossless-json']));
});
