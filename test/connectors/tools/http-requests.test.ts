import fc from 'fast-check';
import { expect, it } from 'vitest';
import { serve } from '../../support/http-server.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

async function sending(request, base = '') {
  const { url, seen } = await serve();
  const call = await toolOf(
    { connection: 'api', request },
    { connections: { api: { baseUrl: url + base } } },
  );
  return Object.assign(async (args) => (await call(args), seen.at(-1)), { call, seen });
}

const EVERY_PLACE = {
  method: 'POST',
  path: '/customers/{id}/notes',
  query: { q: 'id' },
  headers: { 'X-Customer': 'id' },
  body: { customer: { id: 'id' } },
};

function expectAValue({ url, headers, body }, id: string) {
  const [path, query] = url.split('?');
  expect(path.split('/').map(decodeURIComponent)).toEqual(['', 'v1', 'customers', id, 'notes']);
  expect([...new URLSearchParams(query)]).toEqual([['q', id]]);
  expect(decodeURIComponent(headers['x-customer'])).toBe(id.replace(/^ +| +$/g, ''));
  expect(headers['x-admin']).toBeUndefined();
  expect(JSON.parse(body)).toEqual({ customer: { id } });
}

it.each([
  '../admin?x=1',
  '1; DROP TABLE t',
  '1\r\nX-Admin: yes',
  'a&b=c#d',
  '%2e%2e',
  '..\\a',
  '{id}',
  '"},"x":{"',
  'Zoë 🙂',
])('keeps %j a value in the path, query, header and body', async (id) =>
  expectAValue(await (await sending(EVERY_PLACE, '/v1/'))({ id }), id),
);

it('keeps any text a value', async () => {
  const send = await sending(EVERY_PLACE, '/v1');
  const ids = fc.string({ unit: 'binary', minLength: 3 }).filter((id) => id.trim() !== '');
  await fc.assert(
    fc.asyncProperty(ids, async (id) => expectAValue(await send({ id }), id)),
    { seed: 5, numRuns: 60 },
  );
});

it.each(['..', '.', '', null])('sends nothing when a path would get %j', async (id) => {
  const { call, seen } = await sending('DELETE /customers/{id}');
  expect(await failureOf(call({ id }))).toMatchObject({
    code: 'INVALID_ARGUMENTS',
    retryable: false,
    impact: 'none',
  });
  expect(seen).toEqual([]);
});

it("puts a GET's other arguments in the query, after the connection's own", async () => {
  const send = await sending('GET /items/{id}', '/api?tenant=7');
  const seen = await send({ id: 5, tags: ['a b', 'c'], none: null, exact: true });
  expect(seen.url).toBe('/api/items/5?tenant=7&tags=a+b&tags=c&exact=true');
  expect(seen.headers['idempotency-key']).toBeUndefined();
});

it("puts a POST's other arguments in a JSON body, with the write's key", async () => {
  const seen = await (await sending('post /items/{id}'))({ id: 5, units: 2 });
  expect(seen).toMatchObject({ method: 'POST', url: '/items/5', body: '{"units":2}' });
  expect(seen.headers).toMatchObject({ 'content-type': 'application/json', 'idempotency-key': 'key-1' });
});

it('works out expressions, and leaves out a key that has no value', async () => {
  const body = { cents: 'amount * 100', channel: "'chat'", note: 'note', cleared: null, fixed: 3 };
  const send = await sending({
    method: 'PUT',
    path: '/a',
    body,
    headers: { 'X-Tags': 'tags', 'X-Note': 'note' },
  });
  const seen = await send({ amount: 12, tags: ['a', 'b'] });
  expect(JSON.parse(seen.body)).toEqual({ cents: 1200, channel: 'chat', cleared: null, fixed: 3 });
  expect(seen.headers['x-tags']).toBe('a, b');
  expect(seen.headers).not.toHaveProperty('x-note');
});

it('encodes a form', async () => {
  const seen = await (
    await sending({ method: 'POST', path: '/a', encoding: 'form' })
  )({ name: 'a&admin=1\n' });
  expect(seen.headers['content-type']).toBe('application/x-www-form-urlencoded');
  expect([...new URLSearchParams(seen.body)]).toEqual([['name', 'a&admin=1\n']]);
});

it("names a form's nested values with brackets", async () => {
  const send = await sending({ method: 'POST', path: '/a', encoding: 'form' });
  const { body } = await send({
    metadata: { order: 9007199254740993n, none: null, tags: ['a'] },
    items: [{ price: 'p_1', quantity: 2 }, { price: 'p_2' }],
    'expand[]': ['customer', 'invoice'],
  });
  expect(decodeURIComponent(body).split('&')).toEqual([
    'metadata[order]=9007199254740993',
    'metadata[tags][0]=a',
    'items[0][price]=p_1',
    'items[0][quantity]=2',
    'items[1][price]=p_2',
    'expand[]=customer',
    'expand[]=invoice',
  ]);
});

it.each([
  [{ path: 'http://127.0.0.1/a' }, /start with \//],
  [{ path: '/a', headers: { Authorization: 'x' } }, /cannot set/],
  [{ path: '/a', body: { a: 'a' } }, /GET has no body/],
  [{ method: 'POST', path: '/a', encoding: 'form', body: 'a' }, /must be a mapping/],
])('refuses the row %j', async (request, cause) => {
  await expect(sending(request)).rejects.toThrow(cause);
});
