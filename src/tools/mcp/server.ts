/** One MCP server, over stdio or Streamable HTTP. A lost connection is made again by the next call. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema, ErrorCode, McpError, type Tool } from '@modelcontextprotocol/sdk/types.js';
import type { ConnectionOf } from '../../config-repo/packs/connections.ts';
import { EffectError, type ToolRequest } from '../../engine/effects.ts';
import type { Json } from '../../engine/json.ts';
import { messageOf } from '../../engine/turn-error.ts';
import type { Environment } from '../environment.ts';
import { Credentials } from '../http/auth.ts';
import type { CallOptions } from '../toolbox.ts';
import { resultOf } from './result.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const MOST_PAGES = 1000;
/** With these errors the server did not run the tool. */
const NOT_RUN: number[] = [
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
  ErrorCode.ParseError,
];

export class McpServer {
  private readonly credentials: Credentials;
  private client: Promise<Client> | undefined;

  constructor(
    private readonly connection: ConnectionOf<'mcp'>,
    private readonly env: Environment,
    private readonly dir: string,
  ) {
    this.credentials = new Credentials(connection.auth, env);
  }

  async call(name: string, request: ToolRequest, { signal, onProgress }: CallOptions): Promise<Json> {
    const client = await this.ready(signal);
    const params = {
      name,
      arguments: request.args,
      ...(request.writeKey && { _meta: { 'turnkeep/idempotencyKey': request.writeKey } }),
    };
    try {
      // Not `callTool`, whose own check of the result would be mistaken here for a tool that did not run.
      const result = await client.request({ method: 'tools/call', params }, CallToolResultSchema, {
        signal,
        timeout: request.timeoutMs,
        onprogress: ({ progress, total, message }) => onProgress?.({ progress, total, message }),
      });
      return resultOf(result);
    } catch (error) {
      if (error instanceof EffectError) throw error;
      const notRun = error instanceof McpError && NOT_RUN.includes(error.code);
      throw new EffectError(
        { code: 'MCP_ERROR', message: messageOf(error) },
        { retryable: !notRun, impact: notRun ? 'refused' : 'unknown' },
      );
    }
  }

  async listTools(): Promise<Tool[]> {
    const client = await this.ready(AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await client.listTools({ cursor });
      tools.push(...page.tools);
      cursor = page.nextCursor;
      if (cursor === undefined) return tools;
    }
    throw new Error(`The server's list of tools did not end within ${MOST_PAGES} pages.`);
  }

  async close(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.then((open) => open.close()).catch(() => {});
  }

  /** A ping finds a dead process or session before the call is sent, when a write is still provably not made. */
  private async ready(signal: AbortSignal): Promise<Client> {
    for (let tries = 1; ; tries++) {
      const fresh = this.client === undefined;
      const connecting = (this.client ??= this.connect());
      try {
        const client = await connecting;
        if (!fresh) await client.ping({ signal });
        return client;
      } catch (error) {
        if (this.client === connecting) await this.close();
        if (error instanceof EffectError) throw error;
        if (!fresh && tries < 2 && !signal.aborted) continue;
        const failure = {
          code: 'UNREACHABLE',
          message: `The MCP server cannot be reached: ${messageOf(error)}`,
        };
        throw new EffectError(failure, { retryable: true, impact: 'none' });
      }
    }
  }

  private async connect(): Promise<Client> {
    const client = new Client({ name: 'turnkeep', version: '1' });
    await client.connect(this.transport(), { timeout: CONNECT_TIMEOUT_MS });
    return client;
  }

  private transport(): Transport {
    const { command, args, passEnv, mcpUrl, mcpUrlEnv } = this.connection;
    if (command) {
      const env = Object.fromEntries(
        passEnv.map((name) => [name, this.env.remember(this.env.required(name))]),
      );
      // Its own log may hold the secrets that it was given.
      return new StdioClientTransport({ command, args, env, cwd: this.dir, stderr: 'ignore' });
    }
    return new StreamableHTTPClientTransport(this.env.url(mcpUrlEnv, mcpUrl), {
      redirectPolicy: 'same-origin',
      fetch: async (url, init) => {
        const headers = {
          ...Object.fromEntries(new Headers(init?.headers)),
          ...(await this.credentials.headers()),
        };
        const response = await fetch(url, { ...init, headers });
        if (response.status === 401) this.credentials.renew();
        return response;
      },
    });
  }
}
