import {
  BrokenCircuitError,
  circuitBreaker,
  ConsecutiveBreaker,
  handleAll,
  type CircuitBreakerPolicy,
} from 'cockatiel';
import type { Breaker, HttpTarget } from '../../../config-repo/compile/http-target.ts';
import type { ConnectionOf } from '../../../config-repo/packs/connections.ts';
import { EffectError, type ToolRequest } from '../../../effects/effects.ts';
import type { Json } from '../../../data/json.ts';
import { currentTraceparent } from '../../../telemetry/tracing.ts';
import type { Environment } from '../environment.ts';
import type { CallOptions } from '../toolbox.ts';
import { Credentials } from './auth.ts';
import type { Network } from './network.ts';
import { buildRequest, type HttpRequest } from './request.ts';
import { errorBodyOf, resultOf, statusError } from './response.ts';

const MOST_REDIRECTS = 3;

/** One HTTP connection, with its credentials and a circuit breaker for each of its tools. */
export class HttpService {
  private readonly credentials: Credentials;
  private readonly breakers = new Map<string, CircuitBreakerPolicy>();

  constructor(
    private readonly connection: ConnectionOf<'http'>,
    private readonly env: Environment,
    private readonly network: Network,
  ) {
    this.credentials = new Credentials(connection.auth, env, network);
  }

  close(): Promise<void> {
    return this.network.close();
  }

  async call(target: HttpTarget, request: ToolRequest, options: CallOptions): Promise<Json> {
    const built = buildRequest(
      this.env.url(this.connection.baseUrlEnv, this.connection.baseUrl),
      target,
      request,
    );
    const send = (): Promise<Json> => this.send(built, target, options);
    if (!target.breaker) return await send();
    try {
      const answer = await this.breakerFor(request.name, target.breaker).execute(() =>
        send().catch(unlessOutage),
      );
      if (answer instanceof EffectError) throw answer;
      return answer;
    } catch (error) {
      if (!(error instanceof BrokenCircuitError)) throw error;
      const failure = {
        code: 'CIRCUIT_OPEN',
        message: 'The service has been failing, and is being left alone for a moment.',
      };
      throw new EffectError(failure, {
        retryable: true,
        impact: 'none',
        retryAfterMs: target.breaker.openMs,
      });
    }
  }

  private breakerFor(tool: string, { threshold, openMs }: Breaker): CircuitBreakerPolicy {
    const key = `${tool} ${threshold} ${openMs}`;
    const breaker =
      this.breakers.get(key) ??
      circuitBreaker(handleAll, { halfOpenAfter: openMs, breaker: new ConsecutiveBreaker(threshold) });
    this.breakers.set(key, breaker);
    return breaker;
  }

  private async send(
    first: HttpRequest,
    { retryStatuses }: HttpTarget,
    { signal, onSend }: CallOptions,
  ): Promise<Json> {
    let request = first;
    const traceparent = currentTraceparent();
    try {
      for (let redirects = 0; ; redirects++) {
        const { url, method, headers, body } = request;
        const response = await this.credentials.send((proof) =>
          this.network.fetch(
            url,
            {
              method,
              headers: { ...(traceparent && { traceparent }), ...headers, ...proof },
              body,
              redirect: 'manual',
              signal,
            },
            onSend,
          ),
        );
        if (response.ok) return await resultOf(response);
        const next = redirects < MOST_REDIRECTS ? redirected(request, response) : undefined;
        if (!next) throw statusError(response, retryStatuses, await errorBodyOf(response));
        await response.body?.cancel();
        request = next;
      }
    } catch (error) {
      if (request.method === first.method) throw error;
      // After a 303 the write is made, whatever becomes of the request for its result.
      const { failure, verdict } = EffectError.from(error);
      throw new EffectError(
        { code: failure.code, message: failure.message },
        { ...verdict, impact: 'unknown' },
      );
    }
  }
}

/** Any other failure, such as a 4xx, shows that the service is up. It passes the breaker as a success. */
function unlessOutage(thrown: unknown): EffectError {
  const error = EffectError.from(thrown);
  const { status } = error.failure;
  if (status === undefined ? error.verdict.retryable : status >= 500) throw error;
  return error;
}

/** Within the same origin only, so that credentials never go elsewhere. A write is never sent on as a guess. */
function redirected(request: HttpRequest, { status, headers }: Response): HttpRequest | undefined {
  const location = headers.get('location');
  const url = location === null ? null : URL.parse(location, request.url.href);
  if (!url || url.origin !== request.url.origin || url.username || url.password) return undefined;
  if (status === 303) return { url, method: 'GET', headers: { accept: 'application/json' }, body: undefined };
  const kept =
    status === 307 || status === 308 || (request.method === 'GET' && (status === 301 || status === 302));
  return kept ? { ...request, url } : undefined;
}
