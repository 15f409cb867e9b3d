import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { neverEnd, serve } from '../../support/http-server.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

async function against(answer: Parameters<typeof serve>[0], row = {}, settings = {}) {
  const server = await serve(answer);
  const ce_config = Object.entries(settings).map(([name, value]) => ({
    config_type: 'convengine',
    config_key: `mcp.http-api.defaults.${name}`,
    config_value: String(value),
  }));
  const connections = { api: { baseUrl: server.url } };
  const call = await toolOf({ connection: 'api', request: 'POST /a', ...row }, { connections, ce_config });
  return { ...server, call };
}

describe('a failure', () => {
  it.each([
    [400, false, 'refused'],
    [422, false, 'refused'],
    [403, false, 'none'],
    [404, false, 'none'],
    [429, true, 'none'],
    [500, true, 'unknown'],
    [501, false, 'unknown'],
    [503, true, 'unknown'],
  ])('with status %i has retryable %s and impact %s', async (status, retryable, impact) => {
    const { call, seen } = await against(() => ({ status }));
    expect(await failureOf(call())).toMatchObject({ code: 'HTTP_ERROR', status, retryable, impact });
    expect(seen).toHaveLength(1);
  });

  it.each([
    [() => ({ status: 402, body: { code: 'declined' } }), { code: 'declined' }],
    [() => ({ status: 402, body: 'No\0funds' }), { text: 'No\uFFFDfunds' }],
    [() => ({ status: 402, body: '' }), undefined],
    [() => ({ status: 402, body: { text: 'x'.repeat(20_000) } }), undefined],
    [() => ({ status: 402, body: '['.repeat(200) + ']'.repeat(200) }), undefined],
    [(_seen, response) => void response.writeHead(402).write('{'), undefined],
    [(_seen, response) => void response.writeHead(402).write('{', () => response.destroy()), undefined],
  ])('keeps its body where it can, and its verdict always (%#)', async (answer, body) => {
    const failure = await failureOf((await against(answer)).call());
    expect([failure.status, failure.impact, failure.body]).toEqual([402, 'refused', body]);
  });

  it('passes Retry-After on, as seconds or as a date', async () => {
    const values = ['7', new Date(Date.now() + 3_600_000).toUTCString(), 'soon'];
    const { call } = await against(() => ({ status: 429, headers: { 'retry-after': values.shift() } }));
    expect((await failureOf(call())).retryAfterMs).toBe(7000);
    expect((await failureOf(call())).retryAfterMs).toBeGreaterThan(3_000_000);
    expect((await failureOf(call())).retryAfterMs).toBeUndefined();
  });

  it('had no effect if no connection was made, and may have had if one was cut', async () => {
    const { call, close } = await against((_seen, response) => void response.destroy());
    expect(await failureOf(call())).toMatchObject({ code: 'UNREACHABLE', impact: 'unknown' });
    await close();
    expect(await failureOf(call())).toMatchObject({ code: 'UNREACHABLE', retryable: true, impact: 'none' });
  });
});

describe('a reply', () => {
  it.each([
    ['oversized', () => ({ body: { text: 'x'.repeat(300_000) } }), /256 KB/],
    ['endless', (_seen, response) => neverEnd(response, 'application/json', '"'), /256 KB/],
    ['a web page', () => ({ body: '<html>Sign in</html>' }), /web page/],
    [
      'a part of a web page',
      () => ({ headers: { 'content-type': 'text/html' }, body: '<h1>Rejected</h1>' }),
      /web page/,
    ],
    ['cut short', () => ({ body: '{"id": 1' }), /broken JSON/],
    ['too deep', () => ({ body: '['.repeat(50_000) + ']'.repeat(50_000) }), /nested/],
  ])('that is %s is a clear error', async (_name, answer, cause) => {
    const failure = await failureOf((await against(answer)).call());
    expect(failure).toMatchObject({ code: 'INVALID_TOOL_RESULT', retryable: false, impact: 'unknown' });
    expect(failure.message).toMatch(cause);
  });

  it('that stalls ends at the timeout, and its connection is closed', async () => {
    let closed = false;
    const stall = (_seen, response) => void response.on('close', () => (closed = true)).write('[');
    const { call } = await against(stall, { execution_timeout_ms: 1000 });
    expect(await failureOf(call())).toMatchObject({ code: 'TIMEOUT', impact: 'unknown' });
    await expect.poll(() => closed).toBe(true);
  });

  it.each([
    ['text/plain', 'Created'],
    ['text/html; charset=utf-8', 'OK'],
    ['application/json', 'OK'],
    ['application/xml', '<paid id="1"/>'],
    ['text/plain', '[ok] paid'],
  ])('of type %s with the text %s is a success', async (type, body) => {
    const { call } = await against(() => ({ status: 201, headers: { 'content-type': type }, body }));
    expect(await call()).toEqual({ text: body });
  });

  it.each([
    ['ISO-8859-1', Buffer.from('{"a":"Müller"}', 'latin1'), 'Müller'],
    ['"windows-1252"', Buffer.from('{"a":"\x805"}', 'latin1'), '€5'],
    ['Shift_JIS', Buffer.from('{"a":"\x95\x5c"}', 'latin1'), '表'],
    ['utf-16le', Buffer.from('\uFEFF{"a":"Müller"}', 'utf16le'), 'Müller'],
    ['no-such-thing', Buffer.from('{"a":"Müller"}'), 'Müller'],
  ])('is read in its charset %s', async (charset, body, a) => {
    const headers = { 'content-type': `application/json;Charset=${charset}` };
    expect(await (await against(() => ({ headers, body }))).call()).toEqual({ a });
  });

  it('may be empty, or begin with a byte order mark', async () => {
    const answers = [{ status: 204, body: '' }, { body: '\uFEFF{"a":1}' }];
    const { call } = await against(() => answers.shift());
    expect([await call(), await call()]).toEqual([{}, { a: 1 }]);
  });

  it.each([
    ['$.data', { id: 7, items: [{ n: 1 }, { n: 2 }] }],
    ['$.data.items[*].n', [1, 2]],
    [
      { id: '$.data.id', absent: '$.no.such' },
      { id: 7, absent: null },
    ],
  ])('is mapped by %j', async (result_mapping, result) => {
    const body = { data: { id: 7, items: [{ n: 1 }, { n: 2 }] } };
    expect(await (await against(() => ({ body }), { result_mapping })).call()).toEqual(result);
  });
});

describe('a redirect', () => {
  const moved =
    (status, then = {}) =>
    ({ url }) =>
      url === '/a' ? { status, headers: { location: '/b' } } : then;
  const route = (seen) => seen.map(({ method, url, body }) => `${method} ${url} ${body}`.trim());

  it.each([301, 302, 303, 307, 308])('with status %i never leaves the origin', async (status) => {
    const other = await serve();
    const { call } = await against(() => ({ status, headers: { location: other.url } }), {
      request: 'GET /a',
    });
    expect(await failureOf(call())).toMatchObject({
      status,
      retryable: false,
      message: expect.stringMatching(/redirect/),
    });
    expect(other.seen).toEqual([]);
  });

  it.each([
    ['GET', 302, ['GET /a', 'GET /b']],
    ['POST', 307, ['POST /a {}', 'POST /b {}']],
    ['POST', 303, ['POST /a {}', 'GET /b']],
  ])('of a %s with status %i is followed within it', async (method, status, expected) => {
    const { call, seen } = await against(moved(status), { request: `${method} /a` });
    await call();
    expect(route(seen)).toEqual(expected);
  });

  it.each([302, 303])('with status %i never makes a write count as not made', async (status) => {
    const { call, seen } = await against(moved(status, { status: 404 }));
    expect((await failureOf(call())).impact).toBe('unknown');
    expect(seen.filter(({ method }) => method === 'POST')).toHaveLength(1);
  });

  it('in a circle ends', async () => {
    const { call, seen } = await against(() => ({ status: 307, headers: { location: '/a' } }));
    expect((await failureOf(call())).status).toBe(307);
    expect(seen).toHaveLength(4);
  });
});

describe('the breaker', () => {
  async function codesFor(statuses: number[], settings = {}) {
    const { call, seen } = await against(
      () => ({ status: statuses[seen.length - 1] ?? 200 }),
      {},
      {
        'circuit-failure-threshold': 2,
        'circuit-open-ms': 60_000,
        ...settings,
      },
    );
    const codes = [];
    while (codes.length < statuses.length) codes.push((await failureOf(call())).code);
    return { call, codes, seen };
  }

  it('opens at the threshold, and then sends nothing', async () => {
    const { call, seen } = await codesFor([500, 503]);
    expect(await failureOf(call())).toMatchObject({
      code: 'CIRCUIT_OPEN',
      retryable: true,
      impact: 'none',
      retryAfterMs: 60_000,
    });
    expect(seen).toHaveLength(2);
  });

  it('closes again once the service answers', async () => {
    const { call } = await codesFor([500, 500], { 'circuit-open-ms': 50 });
    await sleep(80);
    expect([await call(), await call()]).toEqual([{}, {}]);
  });

  it('counts no 4xx, and starts its count again at one', async () => {
    const { codes } = await codesFor([404, 404, 429, 429, 500, 400, 500, 422]);
    expect(new Set(codes)).toEqual(new Set(['HTTP_ERROR']));
  });

  it('can be switched off', async () => {
    const { seen } = await codesFor([500, 500, 500, 500], { 'circuit-breaker-enabled': false });
    expect(seen).toHaveLength(4);
  });
});
