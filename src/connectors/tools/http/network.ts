import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { fetch, type Dispatcher, type RequestInit as Init } from 'undici';
import type { Tls } from '../../../config-repo/packs/connections.ts';
import { messageOf } from '../../../data/errors.ts';
import { EffectError } from '../../../effects/effects.ts';
import { dispatcherFor } from '../../proxy.ts';
import type { Environment } from '../environment.ts';
import { notSent } from '../failures.ts';
import { secureContextOf } from './tls.ts';

/**
 * In TLS 1.3 a client writes its request before the server has judged its certificate. These alerts say that the
 * server then ended the handshake, and so read nothing.
 */
const CERTIFICATE_REFUSED = /^ERR_SSL_.*_ALERT_(.*CERTIFICATE.*|UNKNOWN_CA|HANDSHAKE_FAILURE|ACCESS_DENIED)$/;

// Node lets such a socket run to its end, at which undici would put "other side closed" in the alert's place.
subscribe('undici:client:connected', (message) => {
  const { socket } = message as { socket: Socket };
  socket.on(
    'error',
    ({ code = '' }: NodeJS.ErrnoException) => CERTIFICATE_REFUSED.test(code) && socket.destroy(),
  );
});

/** One connection's sockets, with its TLS settings and the worker's proxy. */
export class Network {
  private constructor(private readonly dispatcher: Dispatcher) {}

  static async open(tls: Tls | undefined, env: Environment, dir: string): Promise<Network> {
    try {
      return new Network(
        await dispatcherFor((name) => env.optional(name), tls && secureContextOf(tls, env, dir)),
      );
    } catch (error) {
      throw error instanceof EffectError
        ? error
        : notSent('NO_CONNECTION', `The connection ${env.connection} cannot be opened. ${messageOf(error)}`);
    }
  }

  /**
   * `onSend` is called once there is a socket, past any proxy and handshake, just before the first byte is written.
   * Whatever fails before that had no effect. If it throws, nothing is written.
   */
  async fetch(url: URL | string, init: RequestInit, onSend?: () => void): Promise<Response> {
    let written = false;
    let objection: { error: unknown } | undefined;
    const dispatcher = this.dispatcher.compose(
      beforeWriting(() => {
        try {
          init.signal?.throwIfAborted();
          onSend?.();
        } catch (error) {
          objection = { error };
          throw error;
        }
        written = true;
      }),
    );
    try {
      return (await fetch(url, { ...(init as Init), dispatcher })) as unknown as Response;
    } catch (error) {
      if (objection) throw objection.error;
      throw init.signal?.aborted ? error : unreachable(error as Error, written);
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

function beforeWriting(work: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const start = handler.onRequestStart?.bind(handler);
    handler.onRequestStart = (controller, context) => {
      start?.(controller, context);
      if (!controller.aborted) work();
    };
    return dispatch(options, handler);
  };
}

function unreachable(error: Error, written: boolean): EffectError {
  let cause: NodeJS.ErrnoException = error;
  while (cause.cause instanceof Error) cause = cause.cause;
  const { code = cause.message } = cause;
  const refusal = /^Proxy response \((\d+)\)/.exec(cause.message)?.[1];
  const message = refusal ? `The proxy answered ${refusal}.` : `The connection failed: ${code}.`;
  const impact = written && !CERTIFICATE_REFUSED.test(code) ? 'unknown' : 'none';
  return new EffectError({ code: 'UNREACHABLE', message }, { retryable: true, impact });
}
