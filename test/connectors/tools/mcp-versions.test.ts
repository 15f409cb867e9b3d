import { Readable } from 'node:stream';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { serve } from '../../support/http-server.ts';
import { writePack } from '../../support/in-memory.ts';
import { serveMcp } from '../../support/mcp.ts';
import { failureOf, toolOf } from '../../support/toolbox.ts';

const pay = (server: object) =>
  toolOf(
    { tool_group: 'MCP', connection: 'server', request: { tool: 'pay' }, execution_timeout_ms: 40_000 },
    { connections: { server } },
  );

/** A server on version 2 of the official SDK. */
async function official(legacy: 'stateless' | 'reject') {
  const paid = [];
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'bank', version: '1' });
      const schemas = {
        inputSchema: z.object({ amount: z.number() }),
        outputSchema: z.object({ id: z.string() }),
      };
      server.registerTool('pay', schemas, ({ amount }) => {
        paid.push(amount);
        return { content: [], structuredContent: { id: amount > 0 ? 'P-1' : 1 } };
      });
      return server;
    },
    { legacy },
  );
  const { url } = await serve(async ({ method, headers, body }, response) => {
    const answer = await handler.fetch(new Request(url, { method, headers, body: body || undefined }));
    Readable.from(answer.body ?? []).pipe(
      response.writeHead(answer.status, Object.fromEntries(answer.headers)),
    );
  });
  return { paid, call: await pay({ mcpUrl: url }) };
}

describe('a server on version 2 of the official SDK', () => {
  it('has refused a write whose arguments it finds invalid, and not one whose result it does', async () => {
    const { call, paid } = await official('stateless');
    expect(await failureOf(call({ amount: 'ten' }))).toMatchObject({
      message: expect.stringMatching(/^Input validation error/),
      impact: 'refused',
    });
    expect(paid).toEqual([]);
    expect(await failureOf(call({ amount: 0 }))).toMatchObject({ impact: 'unknown' });
    expect([await call({ amount: 5 }), paid]).toEqual([{ id: 'P-1' }, [0, 5]]);
  });

  it('says which protocol versions it wants, when it refuses ours', async () => {
    const failure = await failureOf((await official('reject')).call({ amount: 5 }));
    expect(failure).toMatchObject({ retryable: false, impact: 'none' });
    expect(failure.message).toMatch(
      /Unsupported protocol version.*Turnkeep speaks MCP 20.*, and the server 2026-/,
    );
  });
});

describe('a long integer keeps its digits, in arguments and results,', () => {
  // The official servers round too, so these answer in text: the call's arguments, as they came.
  const answerTo = (line: string) => {
    const { id, method, params } = JSON.parse(line);
    const serverInfo = { name: 'echo', version: '1' };
    const result =
      method === 'tools/call'
        ? `{"content":[],"structuredContent":${/"arguments":(\{.*?\})/.exec(line)[1]}}`
        : JSON.stringify(method === 'initialize' ? { ...params, capabilities: {}, serverInfo } : {});
    return id === undefined ? '' : `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
  };
  const overHttp = async (type: string, framed: (text: string) => string) => {
    const answer = ({ method, body }) => {
      const text = method === 'POST' && answerTo(body);
      return text
        ? { headers: { 'content-type': type }, body: framed(text) }
        : { status: text === '' ? 202 : 405 };
    };
    return { mcpUrl: (await serve(answer)).url };
  };
  const script = `console.log('Starting'); const answerTo = ${answerTo};
    require('readline').createInterface(process.stdin).on('line', (line) => console.log(answerTo(line)));`;

  it.each([
    [
      'over stdio',
      async () => ({ command: process.execPath, args: [`${writePack({ 'a.cjs': script })}/a.cjs`] }),
    ],
    ['in a JSON reply', () => overHttp('application/json', (text) => text)],
    [
      'in an event stream',
      () => overHttp('text/event-stream', (text) => `data: ${text.replace(',', ',\r\ndata: ')}\r\n\r\n`),
    ],
  ])('%s', async (_name, connect) => {
    const call = await pay(await connect());
    const sent = [1n, 2n, 3n].map((n) => ({
      account: 2n ** 53n + n,
      text: '9007199254740993',
      list: [-(2n ** 63n)],
    }));
    expect(await Promise.all(sent.map((args) => call(args)))).toEqual(sent);
  });

  it('and in JSON that comes as text', async () => {
    const { connection } = await serveMcp(undefined, ({ id, method } = {} as any, response) => {
      const result = { content: [{ type: 'text', text: '{"id":9007199254740993}' }] };
      if (method !== 'tools/call') return false;
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
      return true;
    });
    expect(await (await pay(connection))()).toEqual({ id: 9007199254740993n });
  });
});

it('ends a command that prints without end', async () => {
  const flood = `const more = () => process.stdout.write('x'.repeat(65536), more); more();`;
  const call = await pay({ command: process.execPath, args: ['-e', flood] });
  expect(await failureOf(call())).toMatchObject({ code: 'UNREACHABLE', impact: 'none' });
});
