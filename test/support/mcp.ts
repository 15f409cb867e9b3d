import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { onTestFinished } from 'vitest';
import { serve } from './http-server.ts';

export const EVERYTHING = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const OVER_STDIO = { command: process.execPath, args: [EVERYTHING, 'stdio'] };

/** An MCP server over Streamable HTTP on loopback. `intercept` returns true for a request that it has answered. */
export async function serveMcp(
  make = createServer as () => any,
  intercept = (_message, _response): boolean | void => false,
  tls?: object,
) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const made = [];
  const { url, seen, close } = await serve(async ({ headers, body }, response, request) => {
    const message = body ? JSON.parse(body) : undefined;
    if (intercept(message, response)) return;
    let transport = sessions.get(headers['mcp-session-id']);
    if (!transport && headers['mcp-session-id']) return { status: 404 };
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport),
      });
      made.push(make());
      await made.at(-1).server.connect(transport);
    }
    await transport.handleRequest(request, response, message);
  }, tls);
  onTestFinished(() => made.forEach(({ cleanup }) => cleanup?.()));
  const sent = (method: string) => seen.filter(({ body }) => body && JSON.parse(body).method === method);
  return { connection: { mcpUrl: `${url}/mcp` }, seen, sent, close, forgetSessions: () => sessions.clear() };
}

/** Makes a server that answers `tools/call` and `tools/list` with these functions of their parameters. */
export const scripted =
  ({ call, list }: { call?: (params) => any; list?: (params) => any }) =>
  () => {
    const server = new Server({ name: 'scripted', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => call(params));
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => list(params));
    return { server };
  };
