/** One MCP server, over stdio or Streamable HTTP. A lost connection is made again by the next call. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import type { McpTarget } from '../../../config-repo/compile/target.ts';
import type { ConnectionOf } from '../../../config-repo/packs/connections.ts';
import { EffectError, type ToolRequest } from '../../../effects/effects.ts';
import type { Json } from '../../../data/json.ts';
import { messageOf } from '../../../data/errors.ts';
import type { Environment } from '../environment.ts';
import { Credentials } from '../http/auth.ts';
import type { Network } from '../http/network.ts';
import type { CallOptions } from '../toolbox.ts';
import { bounded, HttpTransport } from './http-transport.ts';
import { callError, explained, resultOf } from './result.ts';
import { StdioTransport } from './stdio-transport.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const MOST_PAGES = 1000;

interface Session {
  client: Client;
  connected: Promise<void>;
  calls: Set<Promise<unknown>>;
}

export class McpServer {
  private readonly credentials: Credentials;
  private readonly sessions = new Set<Session>();
  private current: Session | undefined;

  constructor(
    private readonly connection: ConnectionOf<'mcp'>,
    private readonly env: Environment,
    private readonly dir: string,
    private readonly network: Network,
  ) {
    this.credentials = new Credentials(connection.auth, env, network);
  }

  async call(
    target: McpTarget,
    request: ToolRequest,
    { signal, onProgress, onSend }: CallOptions,
  ): Promise<Json> {
    const { client, calls } = await this.ready(signal);
    const params = {
      name: target.tool,
      arguments: request.args,
      ...(request.writeKey && { _meta: { 'turnkeep/idempotencyKey': request.writeKey } }),
    };
    onSend();
    // Not `callTool`, whose own check of the result would be mistaken here for a tool that did not run.
    const call = bounded(signal, () =>
      client.request({ method: 'tools/call', params }, CallToolResultSchema, {
        signal,
        timeout: request.timeoutMs,
        onprogress: ({ progress, total, message }) => onProgress({ progress, total, message }),
      }),
    );
    calls.add(call);
    try {
      return resultOf(await call, target);
    } catch (error) {
      throw callError(error);
    } finally {
      calls.delete(call);
    }
  }

  async listTools(): Promise<Tool[]> {
    const { client } = await this.ready(AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      // Not `listTools`, which fails as a whole on one output schema that it cannot compile.
      const page = await client.request({ method: 'tools/list', params: { cursor } }, ListToolsResultSchema);
      tools.push(...page.tools);
      cursor = page.nextCursor;
      if (!cursor) return tools;
    }
    throw new Error(`The server's list of tools did not end within ${MOST_PAGES} pages.`);
  }

  async close(): Promise<void> {
    this.current = undefined;
    await Promise.allSettled([...this.sessions].map(({ client }) => client.close()));
    this.sessions.clear();
    await this.network.close();
  }

  /** A ping finds a dead process or session before the call is sent, when a write is still provably not made. */
  private async ready(signal: AbortSignal): Promise<Session> {
    for (let tries = 1; ; tries++) {
      const fresh = this.current === undefined;
      const session = (this.current ??= this.connect());
      try {
        await session.connected;
        if (!fresh && !signal.aborted) await session.client.ping({ signal }).catch(unlessNoPing);
        return session;
      } catch (error) {
        void this.retire(session);
        if (!fresh && tries < 2 && !signal.aborted) continue;
        const { failure, verdict } = EffectError.from(error);
        const cause =
          error instanceof EffectError
            ? error.message
            : explained(messageOf(error), (error as McpError).data);
        const message = `The MCP server cannot be used: ${cause}`;
        const code = error instanceof EffectError ? failure.code : 'UNREACHABLE';
        throw new EffectError({ code, message }, { ...verdict, impact: 'none' });
      }
    }
  }

  private connect(): Session {
    const client = new Client({ name: 'turnkeep', version: '1' });
    const session: Session = {
      client,
      connected: client.connect(this.transport(), { timeout: CONNECT_TIMEOUT_MS }),
      calls: new Set(),
    };
    this.sessions.add(session);
    return session;
  }

  private transport(): Transport {
    const { env } = this;
    const { command, args, passEnv, mcpUrl, mcpUrlEnv } = this.connection;
    if (!command) return new HttpTransport(env.url(mcpUrlEnv, mcpUrl), this.network, this.credentials);
    const passed = Object.fromEntries(passEnv.map((name) => [name, env.remember(env.required(name))]));
    return new StdioTransport({ command, args, env: passed, cwd: this.dir });
  }

  /** A server that is only slow may still answer the calls that it has, and one of them may be a write. */
  private async retire(session: Session): Promise<void> {
    if (this.current === session) this.current = undefined;
    while (session.calls.size > 0) await Promise.allSettled(session.calls);
    await session.client.close().catch(() => {});
    this.sessions.delete(session);
  }
}

/** A server that refuses the ping has answered it. */
function unlessNoPing(error: unknown): void {
  if (!(error instanceof McpError && error.code === Number(ErrorCode.MethodNotFound))) throw error;
}
