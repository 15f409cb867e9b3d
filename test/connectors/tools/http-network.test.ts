import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { describe, expect, it } from 'vitest';
import { serve } from '../../support/http-server.ts';
import { serveMcp } from '../../support/mcp.ts';
import { authority, listening, startProxy } from '../../support/tls.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

const { ca, issue } = await authority();
const [bank, client] = [await issue('bank'), await issue('turnkeep', { passphrase: 'open sesame' })];
const files = { 'ca.pem': ca, 'client.pem': client.cert, 'client.key': client.key, 'empty.pem': '' };
const TRUSTING = { caFile: 'ca.pem' };
const MUTUAL = { ...TRUSTING, certFile: 'client.pem', keyFileEnv: 'KEY_FILE', passphraseEnv: 'PHRASE' };
const DEMANDING = { ...bank, ca, requestCert: true, rejectUnauthorized: true };
const KEY = { KEY_FILE: 'client.key', PHRASE: 'open sesame' };

const payment = (baseUrl: string, { env = {}, row = {}, ...connection } = {} as any) =>
  toolOf(
    { connection: 'api', request: 'POST /payments', ...row },
    { connections: { api: { baseUrl, ...connection } }, files, env: { ...KEY, ...env } },
  );
const whoCalls = (_seen, _response, { socket }) => ({
  body: { from: socket.getPeerCertificate().subject.CN },
});

describe('a write had no effect when the handshake fails', () => {
  const past = { notBeforeDate: new Date(2020, 0), notAfterDate: new Date(2021, 0) };
  it.each([
    ['for a private CA', async () => bank, undefined, /UNABLE_TO_VERIFY/],
    [
      'for a chain up to a private CA',
      async () => ({ ...bank, cert: `${bank.cert}\n${ca}` }),
      undefined,
      /SELF_SIGNED/,
    ],
    ['for another name', () => issue('other', { ip: '127.0.0.9' }), TRUSTING, /ALTNAME/],
    ['for an expired certificate', () => issue('bank', past), TRUSTING, /EXPIRED/],
    [
      'for an old version',
      async () => ({ ...bank, minVersion: 'TLSv1', maxVersion: 'TLSv1.1' }),
      TRUSTING,
      /ERR_SSL/,
    ],
    [
      'for want of our certificate in TLS 1.2',
      async () => ({ ...DEMANDING, maxVersion: 'TLSv1.2' }),
      TRUSTING,
      /HANDSHAKE_FAILURE/,
    ],
    ['for want of our certificate in TLS 1.3', async () => DEMANDING, TRUSTING, /CERTIFICATE_REQUIRED/],
  ])('%s', async (_name, options, tls, cause) => {
    const { url, seen } = await serve(undefined, await options());
    const failure = await failureOf((await payment(url, { tls }))());
    expect(failure).toMatchObject({
      code: 'UNREACHABLE',
      impact: 'none',
      message: expect.stringMatching(cause),
    });
    expect(seen).toEqual([]);
  });

  it('on a port that speaks plain HTTP', async () => {
    const { url } = await serve();
    expect(await failureOf((await payment(url.replace('http', 'https')))())).toMatchObject({
      impact: 'none',
    });
  });

  it.each([
    ['is cut', (socket) => socket.once('data', () => socket.resetAndDestroy()), 'UNREACHABLE'],
    ['hangs', () => {}, 'TIMEOUT'],
  ])('or %s', async (_name, onConnection, code) => {
    const host = await listening(createServer(onConnection));
    const call = await payment(`https://${host}`, { row: { execution_timeout_ms: 1500 } });
    expect(await failureOf(call())).toMatchObject({ code, impact: 'none' });
  });

  it('or ends only after the time has run out', async () => {
    let finish;
    const { url, seen } = await serve(undefined, { ...bank, SNICallback: (_name, done) => (finish = done) });
    const local = await issue('localhost', {
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
    });
    const call = await payment(url.replace('127.0.0.1', 'localhost'), {
      tls: TRUSTING,
      row: { execution_timeout_ms: 1500 },
    });
    expect(await failureOf(call())).toMatchObject({ code: 'TIMEOUT', impact: 'none' });
    await expect.poll(() => finish).toBeDefined();
    finish(null, createSecureContext(local));
    await sleep(500);
    expect(seen).toEqual([]);
  });
});

it('may have had an effect when the connection is cut after the handshake', async () => {
  const { url } = await serve((_seen, response) => void response.destroy(), bank);
  expect(await failureOf((await payment(url, { tls: TRUSTING }))())).toMatchObject({ impact: 'unknown' });
});

describe("a connection's TLS settings", () => {
  it('trust a private CA, for that connection alone', async () => {
    const { url } = await serve(() => ({ body: { paid: true } }), bank);
    const call = await payment(url, { tls: { caFileEnv: 'CA' }, env: { CA: 'ca.pem' } });
    expect(await call()).toEqual({ paid: true });
    expect((await failureOf((await payment(url))())).code).toBe('UNREACHABLE');
  });

  it('show a client certificate, to the token endpoint too', async () => {
    const issuer = await serve(() => ({ body: { access_token: 'a-token' } }), DEMANDING);
    const auth = { type: 'oauth2', tokenUrl: issuer.url, clientIdEnv: 'PHRASE', clientSecretEnv: 'PHRASE' };
    const { url } = await serve(whoCalls, DEMANDING);
    expect(await (await payment(url, { tls: MUTUAL, auth }))()).toEqual({ from: 'turnkeep' });
    expect(await failureOf((await payment(url, { auth }))())).toMatchObject({
      code: 'AUTH_FAILED',
      message: expect.stringMatching(/token endpoint.*CERT/),
    });
  });

  it('hold for an MCP server', async () => {
    const { connection } = await serveMcp(undefined, undefined, DEMANDING);
    const echo = (tls) =>
      toolOf(
        { tool_group: 'MCP', connection: 'server', request: { tool: 'echo' } },
        { connections: { server: { ...connection, tls } }, files, env: KEY },
      );
    expect(await (await echo(MUTUAL))({ message: 'a' })).toEqual({ text: 'Echo: a' });
    expect(await failureOf((await echo(undefined))())).toMatchObject({ impact: 'none' });
  });

  it.each([
    [{ caFile: 'absent.pem' }, {}, /absent\.pem/],
    [{ caFile: 'client.key' }, {}, /CA file is not a PEM certificate/],
    [{ caFile: 'empty.pem' }, {}, /CA file is not a PEM certificate/],
    [{ caFileEnv: 'UNSET' }, {}, /needs UNSET/],
    [MUTUAL, { PHRASE: 'wrong' }, /certificate and key cannot be used/],
    [{ ...MUTUAL, certFile: 'ca.pem' }, {}, /mismatch/],
    [TRUSTING, { HTTPS_PROXY: 'ftp://127.0.0.1' }, /HTTPS_PROXY must be/],
  ])('%j with %j name the fault, and send nothing', async (tls, env, cause) => {
    const { url, seen } = await serve(undefined, bank);
    expect(await failureOf((await payment(url, { tls, env }))())).toMatchObject({
      code: 'NO_CONNECTION',
      impact: 'none',
      message: expect.stringMatching(cause),
    });
    expect(seen).toEqual([]);
  });

  it('need a key with a certificate', async () => {
    await expect(payment('https://127.0.0.1', { tls: { certFile: 'client.pem' } })).rejects.toThrow(
      'needs both',
    );
  });
});

describe('HTTPS_PROXY', () => {
  it('carries mutual TLS in a tunnel, with its own credentials', async () => {
    const [proxy, { url, seen }] = [await startProxy('me:p@ss'), await serve(whoCalls, DEMANDING)];
    const call = await payment(url, { tls: MUTUAL, env: { HTTPS_PROXY: `http://me:p%40ss@${proxy.host}` } });
    expect(await call()).toEqual({ from: 'turnkeep' });
    expect(proxy.tunnels).toEqual([new URL(url).host]);
    expect(seen[0].headers).not.toHaveProperty('proxy-authorization');
  });

  it('does not weaken the check of the service', async () => {
    const [proxy, { url }] = [
      await startProxy(),
      await serve(undefined, await issue('other', { ip: '127.0.0.9' })),
    ];
    const call = await payment(url, { tls: TRUSTING, env: { HTTPS_PROXY: proxy.host } });
    expect(await failureOf(call())).toMatchObject({
      impact: 'none',
      message: expect.stringContaining('ALTNAME'),
    });
  });

  it('is passed by for a host in NO_PROXY, and for plain HTTP', async () => {
    const [proxy, secure, plain] = [await startProxy(), await serve(undefined, bank), await serve()];
    await (
      await payment(secure.url, { tls: TRUSTING, env: { https_proxy: proxy.host, NO_PROXY: 'a, 127.0.0.1' } })
    )();
    await (
      await payment(plain.url, { env: { HTTPS_PROXY: proxy.host } })
    )();
    expect([secure.seen.length, plain.seen.length, proxy.tunnels]).toEqual([1, 1, []]);
  });

  it('that refuses the tunnel leaves a write unsent', async () => {
    const [proxy, { url }] = [await startProxy('me:pass'), await serve(undefined, bank)];
    const call = await payment(url, { tls: TRUSTING, env: { HTTPS_PROXY: proxy.host } });
    expect(await failureOf(call())).toMatchObject({ message: 'The proxy answered 407.', impact: 'none' });
  });
});
