import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../../client/refusal.ts';

/** Requests a minute, at this one gateway. 0 is no limit. */
export interface RateLimits {
  /** For each end user. Default: 120. */
  user?: number;
  /** For each app or admin key. Default: 0. */
  key?: number;
  /** Missing or wrong credentials, for each address. Default: 300. */
  failed?: number;
}

/** Counts the request, and throws a `Refusal` past the limit. */
type Limiter = (request: FastifyRequest) => Promise<void>;

/** For each limit. The longest idle is forgotten first. */
const CALLERS_KEPT = 100_000;

export function rateLimiters(
  app: FastifyInstance,
  { user = 120, key = 0, failed = 300 }: RateLimits,
): Record<keyof RateLimits, Limiter | undefined> {
  void app.register(rateLimit, { global: false });

  function limiter(max: number, what: string, keyGenerator?: typeof callerOf): Limiter | undefined {
    if (max === 0) return undefined;
    const options = { max, timeWindow: 60_000, cache: CALLERS_KEPT, ...(keyGenerator && { keyGenerator }) };
    let count: ReturnType<FastifyInstance['createRateLimit']>;
    app.after(() => void (count = app.createRateLimit(options)));
    return async (request) => {
      const verdict = await count(request);
      if (verdict.isAllowed || !verdict.isExceeded) return;
      const wait = verdict.ttlInSeconds;
      throw new Refusal(
        'RATE_LIMITED',
        `The limit is ${max} ${what} a minute. Try again in ${wait} s.`,
        wait,
      );
    };
  }

  return {
    user: limiter(user, 'requests', callerOf),
    key: limiter(key, 'requests with one key', callerOf),
    // The library's own key is the address, or for IPv6 its /64.
    failed: limiter(failed, 'requests with a missing or wrong credential'),
  };
}

/** A stream token counts as the user for whom it was made. */
export function callerOf({ principal }: FastifyRequest): string {
  switch (principal.role) {
    case 'user':
      return `user:${principal.user.id}`;
    case 'stream':
      return principal.owner ? `user:${principal.owner}` : `stream:${principal.conversationId}`;
    case 'local':
      return 'local';
    default:
      return `key:${principal.fingerprint}`;
  }
}
