import { exportJWK, exportSPKI, generateKeyPair, UnsecuredJWT } from 'jose';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { gatewaySettings } from '../../src/cli/process/settings.ts';
import { requireSafeHost } from '../../src/gateway/auth/access.ts';
import { http } from '../support/conversation.ts';
import { serve } from '../support/http-server.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { APP, asUser, bearer, inSeconds, KEYS, SECRET, signed } from '../support/tokens.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());
afterEach(() => void vi.useRealTimers());

const ask = (url: string, headers: object) =>
  http(`${url}/api/v1/conversation/history/a`, undefined, headers);
const verdict = async (url: string, token: string | Promise<string>) => {
  const { status, body } = await ask(url, bearer(await token));
  return status === 200 ? 'taken' : `${status} ${body.message}`;
};
const later = (ms: number) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });

describe('at start-up', () => {
  const start = (env) => () => requireSafeHost('0.0.0.0', gatewaySettings(env).keys);
  const jwks = { TURNKEEP_JWKS_URL: 'https://login.example.com/keys', TURNKEEP_JWT_AUDIENCE: 'chat' };

  it('counts either setting as authentication', () => {
    expect(start({ TURNKEEP_JWT_SECRET: ' ' })).toThrow('no authentication');
    expect(start({ TURNKEEP_JWT_SECRET: SECRET })).not.toThrow();
    expect(start(jwks)).not.toThrow();
  });

  it.each([
    [{ TURNKEEP_JWT_SECRET: 'correct horse battery staple' }, 'could be guessed'],
    [{ TURNKEEP_JWT_SECRET: 'ab'.repeat(40) }, 'could be guessed'],
    [{ TURNKEEP_JWT_ISSUER: 'bank' }, 'exactly one'],
    [{ ...jwks, TURNKEEP_JWT_SECRET: SECRET }, 'exactly one'],
    [{ ...jwks, TURNKEEP_JWT_AUDIENCE: '' }, 'needs TURNKEEP_JWT_AUDIENCE'],
    [{ ...jwks, TURNKEEP_JWKS_URL: 'http://login.example.com/keys' }, 'must be an https URL'],
    [{ TURNKEEP_RATE_LIMIT_USER: '10/s' }, 'TURNKEEP_RATE_LIMIT_USER is "10/s"'],
  ])('refuses %j', (env, cause) => expect(start(env)).toThrow(cause));
});

describe('with a secret', () => {
  it('needs an expiry, a usable subject and the one algorithm', async () => {
    const url = await stack.addGateway({ keys: KEYS });
    expect(await verdict(url, signed({ sub: 'ann', nbf: inSeconds(10) }))).toBe('taken');
    for (const [claims, cause] of [
      [{ exp: undefined }, '"exp"'],
      [{ exp: inSeconds(0) }, 'expired'],
      [{ nbf: inSeconds(120) }, '"nbf"'],
      [{ aud: 'another-app' }, '"aud"'],
      [{ name: 'a\0' }, 'NUL'],
      ...[undefined, '', 7, 'a'.repeat(257), 'a\0'].map((sub) => [{ sub }, '"sub"']),
    ] as any) {
      expect(await verdict(url, signed({ sub: 'ann', ...claims }))).toMatch(new RegExp(`^401 .*${cause}`));
    }
    const unsecured = new UnsecuredJWT({ sub: 'ann', exp: inSeconds(60) }).encode();
    for (const token of [unsecured, signed({ sub: 'ann' }, undefined, { alg: 'HS512' })])
      expect(await verdict(url, token)).toMatch(/^401 .*algorithm/);
    expect(await verdict(url, 'a.b.c')).toMatch(/^401/);
  });

  it('holds a token to the issuer and the audience', async () => {
    const url = await stack.addGateway({
      keys: { ...KEYS, jwt: { secret: SECRET, issuer: 'bank', audience: 'chat' } },
    });
    const good = { sub: 'ann', iss: 'bank', aud: ['chat', 'web'] };
    expect(await verdict(url, signed(good))).toBe('taken');
    for (const claim of ['iss', 'aud'])
      for (const value of ['other', undefined])
        expect(await verdict(url, signed({ ...good, [claim]: value }))).toMatch(
          new RegExp(`^401 .*"${claim}"`),
        );
  });
});

describe('with a JWKS', () => {
  const claims = { sub: 'ann', aud: 'chat' };
  async function keyPair(alg: string, kid: string) {
    const { publicKey, privateKey } = await generateKeyPair(alg);
    return {
      publicKey,
      jwk: { ...(await exportJWK(publicKey)), kid },
      token: await signed({ ...claims, exp: inSeconds(3600) }, privateKey, { alg, kid }),
    };
  }
  const gatewayFor = (jwksUrl: string) =>
    stack.addGateway({ keys: { ...KEYS, jwt: { jwksUrl, audience: 'chat' } } });

  it("takes Cognito's access tokens, which name their application in client_id", async () => {
    const { publicKey, privateKey } = await generateKeyPair('RS256');
    const keys = [await exportJWK(publicKey)];
    const url = await gatewayFor((await serve(() => ({ body: { keys } }))).url);
    const access = { sub: 'ann', token_use: 'access', client_id: 'chat' };
    const judged = (more = {}) => verdict(url, signed({ ...access, ...more }, privateKey, { alg: 'RS256' }));
    expect(await judged()).toBe('taken');
    for (const more of [
      { client_id: 'other' },
      { client_id: undefined },
      { aud: 'other' },
      { token_use: undefined },
    ])
      expect(await judged(more)).toMatch(/^401 .*"aud"/);
  });

  it('fetches the keys once, and again for a key that is new', async () => {
    const [old, next, forged] = await Promise.all([
      keyPair('RS256', '1'),
      keyPair('ES256', '2'),
      keyPair('RS256', '1'),
    ]);
    let keys = [old.jwk];
    const provider = await serve(() => ({ body: { keys } }));
    const url = await gatewayFor(provider.url);

    expect(await verdict(url, old.token)).toBe('taken');
    for (const token of [forged.token, next.token, next.token])
      expect(await verdict(url, token)).toMatch(/^401/);
    const confused = signed(claims, Buffer.from(await exportSPKI(old.publicKey)), { alg: 'HS256', kid: '1' });
    expect(await verdict(url, confused)).toMatch(/^401 .*algorithm/);
    expect(provider.seen).toHaveLength(1);

    keys = [next.jwk];
    later(6000);
    expect(await verdict(url, next.token)).toBe('taken');
    expect(await verdict(url, old.token)).toMatch(/^401/);
  });

  it('answers 503 while the keys cannot be had, and goes on taking app keys', async () => {
    const { jwk, token } = await keyPair('ES256', '1');
    let answer;
    const provider = await serve(() => answer);
    const url = await gatewayFor(provider.url);
    for (answer of [{ status: 500 }, { body: '<html>' }, { body: { keys: 'none' } }]) {
      const { status, headers, body } = await ask(url, bearer(token));
      expect([status, body.errorCode, headers.get('retry-after')]).toEqual([503, 'UNAVAILABLE', '1']);
    }
    expect((await ask(url, APP)).status).toBe(200);

    answer = { body: { keys: [jwk] } };
    expect(await verdict(url, token)).toBe('taken');
    await provider.close();
    expect(await verdict(url, token)).toBe('taken');
    later(11 * 60_000);
    expect(await verdict(url, token)).toMatch(/^503/);
  });
});

describe('rate limits', () => {
  const statuses = async (url: string, headers: object, count: number) => {
    const seen = [];
    while (seen.length < count) seen.push((await ask(url, headers)).status);
    return seen;
  };

  it('count each user across their tokens, and each key, for a minute', async () => {
    const url = await stack.addGateway({
      keys: { ...KEYS, app: ['app-key', 'second'] },
      rateLimits: { user: 2, key: 3 },
    });
    expect(await statuses(url, await asUser('ann'), 2)).toEqual([200, 200]);
    const { status, headers, body } = await ask(url, await asUser('ann', { jti: 'new' }));
    expect([status, body]).toEqual([
      429,
      { errorCode: 'RATE_LIMITED', message: expect.stringContaining('2 requests a minute') },
    ]);
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(40);
    expect(await statuses(url, await asUser('bob'), 1)).toEqual([200]);
    expect(await statuses(url, APP, 4)).toEqual([200, 200, 200, 429]);
    expect(await statuses(url, bearer('second'), 1)).toEqual([200]);
    later(61_000);
    expect(await statuses(url, await asUser('ann'), 1)).toEqual([200]);
  });

  it('hold users to 120 by default, and keys to nothing', async () => {
    const url = await stack.addGateway({ keys: KEYS });
    expect((await statuses(url, await asUser('ann'), 121)).indexOf(429)).toBe(120);
    expect(await statuses(url, APP, 130)).not.toContain(429);
  });

  it('turn away failures by address, without locking out those who share it', async () => {
    const url = await stack.addGateway({ keys: KEYS, rateLimits: { failed: 2 } });
    expect(await statuses(url, bearer('wrong'), 3)).toEqual([401, 401, 429]);
    expect(await statuses(url, APP, 1)).toEqual([200]);
    expect(await statuses(url, await asUser('ann', { exp: inSeconds(-60) }), 1)).toEqual([401]);
  });
});
