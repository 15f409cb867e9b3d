import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { gatewaySettings } from '../../src/cli/process/settings.ts';
import { conversationAt, http, LOAN_TURNS } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';

const origin = 'https://app.example.com';
const stranger = 'https://app.example.com.example.org';
const keys = { app: ['app'], admin: ['chief'] };
const CONVERSATION_ROUTES = [
  'POST /api/v1/conversation/message',
  'GET /api/v1/conversation/{conversationId}/message/{messageId}',
  'POST /api/v1/conversation/feedback',
  'POST /api/v1/conversation/stream-token',
  'GET /api/v1/conversation/audit/{conversationId}',
  'GET /api/v1/conversation/audit/{conversationId}/trace',
  'GET /api/v1/conversation/history/{conversationId}',
  'GET /api/v1/conversation/stream/{conversationId}',
];
const ADMIN_ROUTES = [
  'POST /api/v1/admin/config/apply',
  'GET /api/v1/admin/config/versions',
  'GET /api/v1/admin/config/export',
  'POST /api/v1/admin/config/rollback',
  ...['conversations', 'turns', 'recall', 'version'].map((read) => `POST /api/v1/admin/replay/${read}`),
  'GET /api/v1/admin/actions',
  'GET /api/v1/admin/outcomes',
  'POST /api/v1/admin/outcomes/settle',
  'GET /api/v1/cache/analyze',
  'POST /api/v1/cache/refresh',
];
const CALLBACK = 'POST /api/v1/callback/{conversationId}/{wait}/{signature}';
const AUDIT = CONVERSATION_ROUTES[4];

let stack: Stack, open: string, locked: string;
beforeAll(async () => {
  stack = await startStack();
  open = await stack.addGateway({ origins: [origin], hosts: ['chat.example.com'] });
  locked = await stack.addGateway({ origins: [origin], keys });
});
afterAll(() => stack.stop());

/** Unlike fetch, it may set the Host header. Only the status and the headers are read. */
async function call(url: string, route: string, headers = {}) {
  const [method, path] = route.replace(/\{\w+\}/g, 'a').split(' ');
  const [response] = await once(request(url + path, { method, headers, agent: false }).end(), 'response');
  response.destroy();
  return {
    status: response.statusCode,
    shared: response.headers['access-control-allow-origin'],
    headers: response.headers,
  };
}

describe('a page on another origin', () => {
  it.each([...CONVERSATION_ROUTES, ...ADMIN_ROUTES])(
    'passes the preflight for %s only if it is listed',
    async (route) => {
      const [method, path] = route.split(' ');
      const preflight = (url, from) =>
        call(url, `OPTIONS ${path}`, {
          origin: from,
          'access-control-request-method': method,
          'access-control-request-headers': 'content-type,last-event-id',
        });
      for (const url of [open, locked]) {
        expect(await preflight(url, origin)).toMatchObject({
          status: 204,
          shared: origin,
          headers: { 'access-control-allow-headers': 'content-type,last-event-id' },
        });
        expect((await preflight(url, stranger)).shared).toBeUndefined();
      }
      expect(await preflight(stack.url, origin)).toMatchObject({ status: 403, shared: undefined });
    },
  );

  it('can read refusals and links', async () => {
    expect(await call(locked, AUDIT, { origin })).toMatchObject({ status: 401, shared: origin });
    expect(await call(open, 'GET /nowhere', { origin })).toMatchObject({ status: 404, shared: origin });
    expect(await call(open, `${AUDIT}%zz`, { origin })).toMatchObject({ status: 400, shared: origin });
    expect((await call(open, AUDIT, { origin })).headers['access-control-expose-headers']).toContain('Link');
    expect(await call(open, AUDIT, { origin: stranger })).toMatchObject({ status: 403, shared: undefined });
  });

  it("holds a conversation with the requests that ConvEngine's React client makes", async () => {
    const chat = conversationAt(open);
    const api = `${open}/api/v1/conversation`;
    const send = async (message, more = {}) =>
      (await chat.post({ message, reset: false, inputParams: {}, ...more }, { origin })).body;
    const stream = await chat.listen({ origin });
    expect(stream.headers.get('access-control-allow-origin')).toBe(origin);
    expect((await http(`${api}/audit/${chat.id}`, undefined, { origin })).body).toEqual([]);

    await send('I need a loan for my customer', { inputParams: { replySourceText: 'Hello' } });
    const form = await send('', {
      inputParams: { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 },
    });
    expect(form).toMatchObject({
      state: 'CONFIRMATION',
      payload: { value: expect.stringContaining('35000') },
    });

    const metadata = { role: 'assistant', hasMarkdownTable: false, comment: '', question: '' };
    const rating = {
      feedbackType: 'THUMBS_UP',
      messageId: crypto.randomUUID(),
      assistantResponse: form.payload.value,
      metadata,
    };
    expect(await http(`${api}/feedback`, { conversationId: chat.id, ...rating }, { origin })).toMatchObject({
      status: 200,
    });

    const newChat = await send('I need a loan for my customer', { reset: true });
    expect(newChat).toMatchObject({ intent: 'LOAN_APPLICATION', state: 'ELIGIBILITY_GATE' });
    expect(newChat.context).not.toContain('35000');
    await stream.hears('ASSISTANT_OUTPUT', 3);
  });
});

describe('with no keys', () => {
  const host = 'chat.example.com';

  it("takes a proxy's Host only if it is listed, and then that host's own pages", async () => {
    const status = async (url, headers) => (await call(url, AUDIT, headers)).status;
    expect(await status(stack.url, { host })).toBe(403);
    expect(await status(open, { host: 'other.example.com' })).toBe(403);
    expect(await status(open, { host })).toBe(200);
    expect(await status(open, { host, origin: `https://${host}` })).toBe(200);
    expect(await status(open, { host, origin: `https://${host}:8443` })).toBe(403);
    expect(await status(open, { host, origin: 'null' })).toBe(403);
  });

  it('lets a local Temporal Web UI reach the codec, and nothing else', async () => {
    const ui = 'http://localhost:8233';
    const url = await stack.addGateway({ temporalUi: [ui] });
    const codec = 'POST /api/v1/admin/codec/decode';
    const answer = await call(url, codec, { origin: ui });
    expect(answer.shared).toBe(ui);
    expect(answer.status).not.toBe(403);
    expect((await call(url, codec, { origin: ui, via: 'proxy' })).status).toBe(403);
    for (const route of [AUDIT, ADMIN_ROUTES[0]])
      expect(await call(url, route, { origin: ui })).toMatchObject({ status: 403, shared: undefined });
  });

  it.each(ADMIN_ROUTES)('keeps %s from listed pages and from a proxy', async (route) => {
    for (const headers of [{ origin }, { host }, { 'x-forwarded-for': '192.0.2.1' }]) {
      expect((await call(open, route, headers)).status).toBe(403);
    }
    expect((await call(open, route)).status).not.toBe(403);
  });
});

it('needs a key on every route but health, and an admin key on the cache', async () => {
  for (const route of [...CONVERSATION_ROUTES, ...ADMIN_ROUTES, 'GET /api/v1/openapi.json']) {
    const statuses: unknown[] = [];
    for (const key of ['wrong', 'app', 'chief']) {
      const { status } = await call(locked, route, { authorization: `Bearer ${key}` });
      statuses.push([401, 403].includes(status) ? status : 'let in');
    }
    expect([route, ...statuses]).toEqual([
      route,
      401,
      ADMIN_ROUTES.includes(route) ? 403 : 'let in',
      'let in',
    ]);
  }
});

it('describes the routes in OpenAPI, with the limits that it enforces', async () => {
  const { paths } = (await http(`${open}/api/v1/openapi.json`)).body;
  const routes = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => `${method.toUpperCase()} ${path}`),
  );

  expect(routes).toEqual(
    expect.arrayContaining([
      ...CONVERSATION_ROUTES,
      ...ADMIN_ROUTES,
      CALLBACK,
      'GET /healthz',
      'GET /readyz',
    ]),
  );
  const { requestBody, responses } = paths['/api/v1/conversation/message'].post;
  expect(JSON.stringify(requestBody)).toContain('{1,128}');
  expect(Object.keys(responses)).toEqual(['200', '202', '4XX', '5XX']);
});

it('reads the lists as people type them, and refuses a wildcard or a path', () => {
  const env = {
    TURNKEEP_CORS_ORIGINS: ' HTTPS://App.Example.com:443/ ,,http://localhost:5173',
    TURNKEEP_ALLOWED_HOSTS: 'Chat.Example.com:8443',
  };
  expect(gatewaySettings(env)).toMatchObject({
    origins: [origin, 'http://localhost:5173'],
    hosts: ['chat.example.com'],
  });
  for (const bad of ['*', 'https://*.example.com', 'null', 'localhost:5173', `${origin}/chat`]) {
    expect(() => gatewaySettings({ TURNKEEP_CORS_ORIGINS: bad })).toThrow(
      `TURNKEEP_CORS_ORIGINS has "${bad}"`,
    );
  }
  for (const bad of ['*', origin]) {
    expect(() => gatewaySettings({ TURNKEEP_ALLOWED_HOSTS: bad })).toThrow('TURNKEEP_ALLOWED_HOSTS');
  }
});

describe("a browser's yes", () => {
  async function afterChange() {
    const chat = conversationAt(open);
    for (const text of LOAN_TURNS.slice(1, 3)) await chat.say(text);
    const send = async (message: string, fields = {}) =>
      (await chat.post({ message, ...fields }, { origin })).body;
    return { send, shown: await send('Change the amount to 900000') };
  }

  it('is asked for again if it comes at once and names no turn, and counts after a moment', async () => {
    const { send } = await afterChange();
    for (let count = 0; count < 2; count++)
      expect((await send('yes')).payload.value).toMatch(/^To be sure, I need to ask again.*900000/);
    await sleep(2100);
    expect((await send('yes')).state).not.toBe('CONFIRMATION');
  });

  it('counts at once if it names the turn', async () => {
    const { send, shown } = await afterChange();
    expect((await send('yes', { inReplyTo: shown.turn })).state).not.toBe('CONFIRMATION');
  });
});
