import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { neverEnd } from '../../support/http-server.ts';
import { writePack } from '../../support/in-memory.ts';
import { EVERYTHING, OVER_STDIO, scripted, serveMcp } from '../../support/mcp.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

const mcpTool = (server: object, tool: string, { env, request, ...row } = {} as any) =>
  toolOf(
    {
      tool_group: 'MCP',
      connection: 'server',
      request: { tool, ...request },
      execution_timeout_ms: 40_000,
      ...row,
    },
    { connections: { server }, env },
  );

describe.each([
  ['stdio', async () => OVER_STDIO],
  ['Streamable HTTP', async () => (await serveMcp()).connection],
])('the reference server over %s', (_name, connect) => {
  it('gives text, and refuses bad arguments with no effect', async () => {
    const call = await mcpTool(await connect(), 'get-sum');
    expect(call.safety).toBe('once');
    expect(await Promise.all([call({ a: 2, b: 3 }), call({ a: 1, b: 1 })])).toEqual([
      { text: expect.stringContaining('5') },
      { text: expect.stringContaining('2') },
    ]);
    expect(await failureOf(call({ a: 'two' }))).toMatchObject({
      code: 'MCP_TOOL_ERROR',
      retryable: false,
      impact: 'refused',
    });
  });

  it('gives structured content', async () => {
    const call = await mcpTool(await connect(), 'get-structured-content');
    expect(await call({ location: 'Chicago' })).toMatchObject({ temperature: 36, humidity: 82 });
  });

  it('reports progress', async () => {
    const reports = [];
    const call = await mcpTool(await connect(), 'trigger-long-running-operation');
    await call({ duration: 0.9, steps: 3 }, (report) => reports.push(report));
    expect(reports[0]).toEqual({ progress: 1, total: 3 });
  });
});

it('starts a server again that has ended, and gives it only the variables that are named', async () => {
  const dir = writePack({
    'start.mjs': `import { writeFileSync } from 'node:fs';
      writeFileSync(new URL('started.json', import.meta.url), JSON.stringify({ pid: process.pid, names: Object.keys(process.env) }));
      await import(${JSON.stringify(EVERYTHING)});`,
  });
  const started = () => JSON.parse(readFileSync(join(dir, 'started.json'), 'utf8'));
  const server = { command: process.execPath, args: [join(dir, 'start.mjs')], passEnv: ['TOKEN'] };
  const call = await mcpTool(server, 'echo', { env: { TOKEN: 'its-own-token', OTHER: 'x' } });
  expect(await call({ message: 'its-own-token' })).toEqual({ text: 'Echo: [secret]' });
  const { pid, names } = started();
  expect(names.filter((name) => ['TOKEN', 'OTHER', 'VITEST'].includes(name))).toEqual(['TOKEN']);

  process.kill(pid, 'SIGKILL');
  expect(await call({ message: 'again' })).toEqual({ text: 'Echo: again' });
  expect(started().pid).not.toBe(pid);
});

it('begins a new session when the server has forgotten it, and sends each call once', async () => {
  const server = await serveMcp();
  const call = await mcpTool({ ...server.connection, auth: { type: 'bearer', tokenEnv: 'TOKEN' } }, 'echo', {
    env: { TOKEN: 'mcp-token' },
  });
  await call({ message: 'a' });
  server.forgetSessions();
  expect(await call({ message: 'b' })).toEqual({ text: 'Echo: b' });
  expect([server.sent('initialize').length, server.sent('tools/call').length]).toEqual([2, 2]);
  expect(new Set(server.seen.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer mcp-token']),
  );
  expect(JSON.parse(server.sent('tools/call')[0].body).params._meta).toMatchObject({
    'turnkeep/idempotencyKey': 'key-1',
  });

  await server.close();
  expect(await failureOf(call({ message: 'c' }))).toMatchObject({
    code: 'UNREACHABLE',
    retryable: true,
    impact: 'none',
  });
});

it('had no effect if its command does not start', async () => {
  const call = await mcpTool({ command: './no-such-server' }, 'echo');
  expect(await failureOf(call())).toMatchObject({
    code: 'UNREACHABLE',
    impact: 'none',
    message: expect.stringContaining('ENOENT'),
  });
});

it("lets a call finish when another call's ping fails", async () => {
  let finish;
  const answer = { content: [{ type: 'text', text: '{"done":true}' }] };
  const call = ({ arguments: { slow } }) =>
    slow ? new Promise((done) => (finish = () => done(answer))) : answer;
  const server = await serveMcp(
    scripted({ call }),
    (message, response) => message?.method === 'ping' && !!response.writeHead(503).end(),
  );
  const tool = await mcpTool(server.connection, 'pay');
  const slow = tool({ slow: true });
  await expect.poll(() => finish, { timeout: 30_000 }).toBeDefined();
  await tool();
  finish();
  expect(await slow).toEqual({ done: true });
});

it.each([
  ['Out of stock', {}, 'unknown'],
  ['Out of stock', { errorsAreRefusals: true }, 'refused'],
  ['MCP error -32602: Output validation error: no id', {}, 'unknown'],
])('takes isError with %j and %j as %s', async (text, request, impact) => {
  const server = await serveMcp(
    scripted({ call: () => ({ isError: true, content: [{ type: 'text', text }] }) }),
  );
  const call = await mcpTool(server.connection, 'pay', { request });
  expect(await failureOf(call())).toMatchObject({
    code: 'MCP_TOOL_ERROR',
    message: text,
    retryable: false,
    impact,
  });
});

it.each([
  ['application/json', '"'],
  ['text/event-stream', 'data: '],
])('stops reading an endless reply of type %s', async (type, start) => {
  const server = await serveMcp(
    undefined,
    (message, response) => message?.method === 'tools/call' && (neverEnd(response, type, start), true),
  );
  expect(await failureOf((await mcpTool(server.connection, 'echo'))())).toMatchObject({
    code: 'INVALID_TOOL_RESULT',
    impact: 'unknown',
  });
});

it("does not take a lost session for the tool's own 404", async () => {
  const server = await serveMcp(
    undefined,
    (message, response) => message?.method === 'tools/call' && !!response.writeHead(404).end(),
  );
  const failure = await failureOf((await mcpTool(server.connection, 'echo'))());
  expect(failure).toMatchObject({ code: 'MCP_ERROR', retryable: true, impact: 'none' });
  expect(failure).not.toHaveProperty('status');
});

it('cancels a call at its timeout', async () => {
  const server = await serveMcp(scripted({ call: () => new Promise(() => {}) }));
  const call = await mcpTool(server.connection, 'pay', { execution_timeout_ms: 3000 });
  expect(await failureOf(call())).toMatchObject({ code: 'TIMEOUT', impact: 'unknown' });
  await expect.poll(() => server.sent('notifications/cancelled').length).toBe(1);
});
