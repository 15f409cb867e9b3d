import { AsyncLocalStorage } from 'node:async_hooks';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { createParser } from 'eventsource-parser';
import { rounded } from '../../../data/integers.ts';
import { isObject, mayHoldLongInteger, parseJson, writeJson, type Json } from '../../../data/json.ts';
import { EffectError } from '../../../effects/effects.ts';
import { member } from '../../../expressions/scope.ts';
import { tooLarge } from '../failures.ts';
import type { Credentials } from '../http/auth.ts';
import type { Network } from '../http/network.ts';
import { errorBodyOf, statusError } from '../http/response.ts';
import { explained, REPLY_LIMIT_BYTES } from './result.ts';

/** A 404 says that the session is over, and the next attempt begins another. */
const RETRIED_STATUSES = [404, 408, 429, 500, 502, 503, 504];

/** The SDK neither bounds an HTTP reply nor stops reading one that was given up on, so each call does both. */
const currentCall = new AsyncLocalStorage<{ signal: AbortSignal; fail(error: Error): void }>();

export function bounded<T>(signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  return new Promise((resolve, fail) => void currentCall.run({ signal, fail }, request).then(resolve, fail));
}

/** A message as it is to be sent, and its answer's result where that may hold a long integer. */
interface Exchange {
  body: string;
  id: unknown;
  result?: Json;
}

const currentExchange = new AsyncLocalStorage<Exchange>();

/** The SDK's JSON cannot carry a long integer, so each message is written, and its result read, beside the SDK. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(url: URL, network: Network, credentials: Credentials) {
    super(url, {
      redirectPolicy: 'same-origin',
      async fetch(address, init = {}) {
        const call = currentCall.getStore();
        const signal = call?.signal ?? init.signal;
        const exchange = currentExchange.getStore();
        const body = init.body && exchange!.body;
        const headers = Object.fromEntries(new Headers(init.headers));
        const response = await credentials.send((proof) =>
          network.fetch(address, { ...init, body, signal, headers: { ...headers, ...proof } }),
        );
        if (response.status >= 400 && init.method === 'POST') throw await transportError(response);
        return response.ok ? watched(response, exchange, () => call?.fail(tooLarge())) : response;
      },
    });
    // The client calls a handler that it finds in place before its own.
    this.onmessage = (message) => {
      const { id, result } = currentExchange.getStore() ?? {};
      if (isObject(result) && 'result' in message && message.id === id) message.result = result;
    };
  }

  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const exchange = { body: writeJson(message), id: 'id' in message ? message.id : undefined };
    return currentExchange.run(exchange, () => super.send(rounded(message), options));
  }
}

/** The status is the transport's and not the tool's, so it is no refusal, and no plan may stop on it. */
async function transportError(response: Response): Promise<EffectError> {
  const { failure, verdict } = statusError(response, RETRIED_STATUSES);
  const error = member(await errorBodyOf(response), 'error');
  const said = member(error, 'message');
  const message =
    typeof said === 'string'
      ? `${failure.message} ${explained(said, member(error, 'data'))}`
      : failure.message;
  const impact = verdict.impact === 'refused' ? 'none' : verdict.impact;
  return new EffectError({ code: 'MCP_ERROR', message }, { ...verdict, impact });
}

/** Passes a reply on up to its limit, and notes the exchange's result before the SDK gets to it. */
function watched(response: Response, exchange: Exchange | undefined, onOverflow: () => void): Response {
  const note = (text: string): void => {
    const parsed = exchange && mayHoldLongInteger(text) ? [parseJson(text)].flat() : [];
    for (const message of parsed)
      if (isObject(message) && 'result' in message && message.id === exchange!.id)
        exchange!.result = message.result;
  };
  const streams = /event-stream/i.test(response.headers.get('content-type') ?? '');
  const events = createParser({ onEvent: ({ data }) => note(data) });
  const decoder = new TextDecoder();
  let [size, whole] = [0, ''];
  const watching = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > REPLY_LIMIT_BYTES) {
        onOverflow();
        throw tooLarge();
      }
      const text = decoder.decode(chunk, { stream: true });
      if (streams) events.feed(text);
      else whole += text;
      controller.enqueue(chunk);
    },
    flush: () => note(whole),
  });
  const { status, statusText, headers } = response;
  return new Response(response.body?.pipeThrough(watching), { status, statusText, headers: [...headers] });
}
