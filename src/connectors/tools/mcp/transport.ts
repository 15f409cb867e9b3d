import { AsyncLocalStorage } from 'node:async_hooks';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { ConnectionOf } from '../../../config-repo/packs/connections.ts';
import { EffectError } from '../../../effects/effects.ts';
import type { Environment } from '../environment.ts';
import { tooLarge } from '../failures.ts';
import type { Credentials } from '../http/auth.ts';
import { statusError, unreachable } from '../http/response.ts';

/** Far above a result's limit, since a reply also carries progress and a copy of the result as text. */
const REPLY_LIMIT_BYTES = 8 * 1024 * 1024;
/** A 404 says that the session is over, and the next attempt begins another. */
const RETRIED_STATUSES = [404, 408, 429, 500, 502, 503, 504];

/** The SDK neither bounds an HTTP reply nor stops reading one that was given up on, so each call does both. */
const currentCall = new AsyncLocalStorage<{ signal: AbortSignal; fail(error: Error): void }>();

export function bounded<T>(signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  return new Promise((resolve, fail) => void currentCall.run({ signal, fail }, request).then(resolve, fail));
}

export function transportTo(
  { command, args, passEnv, mcpUrl, mcpUrlEnv }: ConnectionOf<'mcp'>,
  { env, dir, credentials }: { env: Environment; dir: string; credentials: Credentials },
): Transport {
  if (command) {
    const passed = Object.fromEntries(passEnv.map((name) => [name, env.remember(env.required(name))]));
    // Its own log may hold the secrets that it was given.
    return new StdioClientTransport({
      command,
      args,
      env: passed,
      cwd: dir,
      stderr: 'ignore',
      maxBufferSize: REPLY_LIMIT_BYTES,
    });
  }
  return new StreamableHTTPClientTransport(env.url(mcpUrlEnv, mcpUrl), {
    redirectPolicy: 'same-origin',
    async fetch(url, init = {}) {
      const call = currentCall.getStore();
      const signal = call?.signal ?? init.signal;
      const headers = Object.fromEntries(new Headers(init.headers));
      const response = await credentials.send((proof) =>
        fetch(url, { ...init, signal, headers: { ...headers, ...proof } }).catch(unreachable),
      );
      if (response.status >= 400 && init.method === 'POST') {
        await response.body?.cancel();
        throw transportError(response);
      }
      return response.ok ? withinLimit(response, () => call?.fail(tooLarge())) : response;
    },
  });
}

/** The status is the transport's and not the tool's, so it is no refusal, and no plan may stop on it. */
function transportError(response: Response): EffectError {
  const { failure, verdict } = statusError(response, RETRIED_STATUSES);
  const impact = verdict.impact === 'refused' ? 'none' : verdict.impact;
  return new EffectError({ code: 'MCP_ERROR', message: failure.message }, { ...verdict, impact });
}

function withinLimit(response: Response, onOverflow: () => void): Response {
  let size = 0;
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= REPLY_LIMIT_BYTES) return controller.enqueue(chunk);
      onOverflow();
      throw tooLarge();
    },
  });
  return new Response(response.body?.pipeThrough(counting), response);
}
