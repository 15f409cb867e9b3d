import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { serve } from '../../support/http-server.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

const env = { KEY: 'k3y/with+signs', ID: 'my app', SECRET: 's3cret:value', PIN: '492817', WORD: 'pässword' };

async function withAuth(auth, answer?: Parameters<typeof serve>[0], row = {}) {
  const { url, seen } = await serve(answer);
  const connections = { api: { baseUrl: url, auth } };
  return {
    seen,
    call: await toolOf({ connection: 'api', request: 'POST /a', ...row }, { connections, env }),
  };
}

async function issuer(answer?: Parameters<typeof serve>[0], lifeS = 3600) {
  const { url, seen } = await serve(
    answer ?? (() => ({ body: { access_token: `token-${seen.length}`, expires_in: lifeS } })),
  );
  return { seen, auth: { type: 'oauth2', tokenUrl: url, clientIdEnv: 'ID', clientSecretEnv: 'SECRET' } };
}

it('sends an API key, which a row cannot replace', async () => {
  const request = { path: '/a', headers: { 'X-Api-Key': 'other' } };
  const { call, seen } = await withAuth({ type: 'apiKey', keyEnv: 'KEY' }, undefined, { request });
  await call({ other: 'mine' });
  expect(seen[0].headers['x-api-key']).toBe(env.KEY);
});

it('sends a bearer token, and does not repeat a request that it fails', async () => {
  const { call, seen } = await withAuth({ type: 'bearer', tokenEnv: 'KEY' }, () => ({ status: 401 }));
  expect(await failureOf(call())).toMatchObject({ status: 401, retryable: false, impact: 'none' });
  expect(seen.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${env.KEY}`]);
});

it('names a variable that is not set, and sends nothing', async () => {
  const { call, seen } = await withAuth({ type: 'bearer', tokenEnv: 'ABSENT' });
  expect(await failureOf(call())).toMatchObject({
    message: expect.stringContaining('ABSENT'),
    impact: 'none',
  });
  expect(seen).toEqual([]);
});

it('hides a secret that the service echoes, in a value, a key or a URL', async () => {
  const echo = ({ headers: { 'x-api-key': key } }) => ({
    body: { [key]: [key, `/a?key=${encodeURIComponent(key)}`] },
  });
  const { call } = await withAuth({ type: 'apiKey', keyEnv: 'KEY' }, echo);
  expect(await call()).toEqual({ '[secret]': ['[secret]', '/a?key=[secret]'] });
});

it("hides a secret in an error's body, also one that is quoted as a number", async () => {
  const body = { error: 'Key 492817 is wrong', key: 492817 };
  const { call } = await withAuth({ type: 'apiKey', keyEnv: 'PIN' }, () => ({ status: 400, body }));
  expect((await failureOf(call())).body).toEqual({ error: 'Key [secret] is wrong', key: '[secret]' });
});

it.each([
  [{ usernameEnv: 'ID', passwordEnv: 'WORD' }, 'my app:pässword', 'my app:[secret]'],
  [{ usernameEnv: 'KEY' }, `${env.KEY}:`, '[secret]:'],
])('sends Basic auth from %j, and hides it', async (names, sent, shown) => {
  const decoded = (header: string) => Buffer.from(header.replace(/^Basic /, ''), 'base64').toString();
  const echo = ({ headers: { authorization } }) => ({ body: [authorization, decoded(authorization)] });
  const { call, seen } = await withAuth({ type: 'basic', ...names }, echo);
  expect(await call()).toEqual(['Basic [secret]', shown]);
  expect(decoded(seen[0].headers.authorization)).toBe(sent);
});

it('refuses a Basic name with a colon in it', async () => {
  const { call } = await withAuth({ type: 'basic', usernameEnv: 'SECRET' });
  expect(await failureOf(call())).toMatchObject({
    message: expect.stringContaining('colon'),
    impact: 'none',
  });
});

it("asks for a token for an audience, and passes on the issuer's reason for a refusal", async () => {
  const tokens = await issuer(() => ({ status: 403, body: { error: 'access_denied' } }));
  const { call } = await withAuth({ ...tokens.auth, audience: 'urn:bank' });
  expect((await failureOf(call())).message).toBe('The token endpoint answered 403 (access_denied).');
  expect(new URLSearchParams(tokens.seen[0].body).get('audience')).toBe('urn:bank');
});

it('gets one OAuth2 token for calls side by side', async () => {
  const tokens = await issuer();
  const { call, seen } = await withAuth({ ...tokens.auth, scope: 'a b' });
  await Promise.all([call(), call(), call()]);
  expect(seen.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill('Bearer token-1'));
  expect(tokens.seen).toMatchObject([
    {
      body: 'grant_type=client_credentials&scope=a+b',
      headers: { authorization: `Basic ${btoa('my%20app:s3cret%3Avalue')}` },
    },
  ]);
});

it("can put the client's credentials in the body", async () => {
  const tokens = await issuer();
  await (await withAuth({ ...tokens.auth, credentialsIn: 'body' })).call();
  expect(Object.fromEntries(new URLSearchParams(tokens.seen[0].body))).toMatchObject({
    client_id: env.ID,
    client_secret: env.SECRET,
  });
  expect(tokens.seen[0].headers.authorization).toBeUndefined();
});

it('replaces a token that has expired', async () => {
  const { call, seen } = await withAuth((await issuer(undefined, 0.05)).auth);
  await call();
  await sleep(80);
  await call();
  expect(seen[1].headers.authorization).toBe('Bearer token-2');
});

it('replaces a revoked token once, however many calls find out', async () => {
  const tokens = await issuer();
  const { call } = await withAuth(tokens.auth, ({ headers }) => ({
    status: headers.authorization.endsWith('-1') ? 401 : 200,
  }));
  expect(await Promise.all([call(), call(), call()])).toEqual([{}, {}, {}]);
  expect(tokens.seen).toHaveLength(2);
});

it.each([
  [{ status: 401 }, false],
  [{ status: 503 }, true],
  [{ body: { token: 'misnamed' } }, false],
])('sends nothing when the issuer answers %j', async (answer, retryable) => {
  const { call, seen } = await withAuth((await issuer(() => answer)).auth);
  expect(await failureOf(call())).toMatchObject({ code: 'AUTH_FAILED', retryable, impact: 'none' });
  expect(seen).toEqual([]);
});

it('knows that a write was not sent when its time ran out waiting for a token', async () => {
  const tokens = await issuer(() => sleep(400, { body: { access_token: 'too-late' } }));
  const { call, seen } = await withAuth(tokens.auth, undefined, { execution_timeout_ms: 100 });
  expect(await failureOf(call())).toMatchObject({ code: 'TIMEOUT', impact: 'none' });
  await sleep(600);
  expect(seen).toEqual([]);
});
