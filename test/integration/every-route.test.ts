/** The routes come from the OpenAPI document, so a new one is held to these rules with no change here. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { conversationAt, http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { ADMIN, APP, asUser, bearer, inSeconds, KEYS, signed } from '../support/tokens.ts';

const ID = 'anns-conversation';
const OPEN = ['GET /healthz', 'GET /readyz', 'POST /api/v1/callback/{conversationId}/{wait}/{signature}'];
const STREAM = /^GET .*\/stream\//;
const FOR_USERS =
  /\/conversation\/(message|feedback|stream-token|(history|stream)\/\{\w+\}|\{\w+\}\/message\/\{\w+\})$/;
const FOR_APPS = /\/conversation\/audit\/|\/openapi\.json$/;
const BODIES = {
  message: { messageId: 'first', message: 'Hi' },
  feedback: { feedbackType: 'THUMBS_UP' },
};

let stack: Stack, url: string, documented: any, routes: string[], ann: object;
beforeAll(async () => {
  stack = await startStack({
    env: {
      TURNKEEP_GENERATE_SQL: 'true',
      TURNKEEP_MODEL: 'never-called',
      OPENAI_BASE_URL: 'http://127.0.0.1:9',
    },
  });
  url = await stack.addGateway({ keys: KEYS, rateLimits: { user: 0, failed: 0 } });
  const { paths } = (await http(`${url}/api/v1/openapi.json`, undefined, APP)).body;
  documented = Object.fromEntries(
    Object.keys(paths).flatMap((path) =>
      Object.entries(paths[path]).map(([method, operation]) => [
        `${method.toUpperCase()} ${path}`,
        operation,
      ]),
    ),
  );
  const v1 = Object.keys(documented).filter((route) => !OPEN.includes(route));
  const v2 = v1
    .filter((route) => FOR_USERS.test(route) || FOR_APPS.test(route))
    .map((route) => route.replace('/v1/', '/v2/'));
  routes = [...v1, ...v2, 'GET /api/v1/openapi.json'];
  ann = await asUser('ann');
  expect((await conversationAt(url, ID).post(BODIES.message, ann)).status).toBe(200);
});
afterAll(() => stack.stop());

/** Each request is about Ann's conversation. */
async function statusOf(route: string, headers: object, query = '', at = url) {
  const [method, pattern] = route.split(' ');
  const path = pattern.replace('{conversationId}', ID).replace(/\{\w+\}/g, 'first');
  const body = JSON.stringify({ conversationId: ID, ...BODIES[path.split('/').at(-1)] });
  const response = await fetch(at + path + query, {
    method,
    headers: { ...(method !== 'GET' && { 'content-type': 'application/json' }), ...headers },
    body: method === 'GET' ? undefined : body,
  });
  if ([401, 403].includes(response.status))
    expect(Object.keys(await response.json())).toEqual(['errorCode', 'message']);
  else await response.body?.cancel();
  return response.status;
}

async function walk(headers: object, expected: (route: string) => number, query = '', at = url) {
  const seen = {};
  for (const route of routes) seen[route] = await statusOf(route, headers, query, at);
  expect(seen).toEqual(Object.fromEntries(routes.map((route) => [route, expected(route)])));
}

it('leaves only health and the signed callback open', async () => {
  expect(routes.length).toBeGreaterThan(35);
  const open = Object.keys(documented).filter((route) => documented[route].security?.length === 0);
  expect(open.sort()).toEqual(OPEN);
  expect(await Promise.all(OPEN.map((route) => statusOf(route, {})))).toEqual([200, 200, 404]);
});

it('refuses every other route with no credential', () => walk({}, () => 401));

it('refuses a wrong key, and a token that somebody else signed', async () => {
  await walk(bearer('app-key2'), () => 401);
  await walk(bearer(await signed({ sub: 'ann' }, Buffer.from('another'.repeat(6)))), () => 401);
});

it("refuses the owner's token once it has expired", async () => {
  await walk(await asUser('ann', { exp: inSeconds(-1) }), () => 401);
});

it("refuses another user's token, whatever it claims, and stores nothing", async () => {
  await walk(await asUser('bob', { role: 'admin', scope: 'admin' }), () => 403);
  expect(await conversationAt(stack.url, ID).history()).toHaveLength(1);
  expect(await stack.database.query('select from ce_mcp_user_feedback')).toEqual([]);
});

it("gives the owner a user's routes, and an app those and the audit trail", async () => {
  await walk(ann, (route) => (FOR_USERS.test(route) ? 200 : 403));
  // The app does not name the customer, and so cannot speak in her conversation.
  const allowed = (route) => (FOR_USERS.test(route) || FOR_APPS.test(route)) && !route.endsWith('/message');
  await walk(APP, (route) => (allowed(route) ? 200 : 403));
});

it('takes a stream token on the stream alone, and only in the URL', async () => {
  const minted = await http(
    `${url}/api/v1/conversation/stream-token`,
    { conversationId: ID, view: 'full' },
    ADMIN,
  );
  await walk({}, (route) => (STREAM.test(route) ? 200 : 401), `?token=${minted.body.token}`);
  await walk(bearer(minted.body.token), () => 401);
  await walk({}, () => 401, '?token=admin-key');
});

it('closes the routes of apps and admins when only tokens are configured', async () => {
  const at = await stack.addGateway({ keys: { ...KEYS, app: [], admin: [] } });
  await walk({}, () => 401, '', at);
  await walk(ann, (route) => (FOR_USERS.test(route) ? 200 : 403), '', at);
});
