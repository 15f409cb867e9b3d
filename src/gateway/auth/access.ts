/** Which callers may use which routes. Which conversations an end user reaches is decided where they are read. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { Refusal } from '../../client/refusal.ts';
import type { Caller } from '../../engine/index.ts';
import type { Database } from '../../store/connection/database.ts';
import { operatorOf, recordActions } from '../admin/admin-record.ts';
import { bearerReader, hasCredentials, type Keys, type Principal } from './credentials.ts';
import { isLoopback, requireKnownCaller } from './local-callers.ts';
import { callerOf, rateLimiters, type RateLimits } from '../http/rate-limits.ts';
import { StreamTokens } from '../stream/stream-tokens.ts';
import { ExpiredToken, requireSafeJwt } from './user-tokens.ts';

export { hasCredentials, type Keys };

declare module 'fastify' {
  interface FastifyContextConfig {
    /**
     * The least that a caller must be, once authentication is set. Default: `app`. A `user` route must keep each
     * user to their own conversations, and a `stream` route is one that also takes a stream token. A `signed`
     * route checks its own address, and nothing else is asked of its caller.
     */
    access?: 'signed' | 'anyone' | 'stream' | 'user' | 'app' | 'admin';
    /** Whether an admin route's calls are recorded. Default: all but a GET that names no conversation. */
    recorded?: boolean;
  }
  interface FastifyRequest {
    /** Not set on a route that is `signed` or open to `anyone`. */
    principal: Principal;
  }
  interface FastifyInstance {
    streamTokens: StreamTokens;
  }
}

export interface Access {
  keys: Keys;
  /** Origins whose pages may call the gateway from a browser. Default: none. */
  origins?: string[];
  /** The names, besides loopback, under which a proxy may reach a gateway that has no keys. Default: none. */
  hosts?: string[];
  /** Origins of a local Temporal Web UI, whose pages may call the codec routes and no other. Default: none. */
  temporalUi?: string[];
  /** They apply once authentication is set. */
  rateLimits?: RateLimits;
  /** How long a stream token lasts. Default: 5 minutes. */
  streamTokenMs?: number;
}

const RANKS = { stream: 0, user: 1, app: 2, admin: 3, local: 3 };
const LOCAL: Principal = { role: 'local' };

export function requireSafeHost(host: string, keys: Keys): void {
  if (keys.jwt) requireSafeJwt(keys.jwt);
  if (hasCredentials(keys) || isLoopback(host)) return;
  throw new Error(
    `HOST=${host} would open the gateway to other machines with no authentication. ` +
      'Set TURNKEEP_API_KEYS, TURNKEEP_JWT_SECRET or TURNKEEP_JWKS_URL, or use 127.0.0.1.',
  );
}

/** Guards the routes that are registered after it. */
export function guardRoutes(
  app: FastifyInstance,
  settings: Access,
  { database, log }: { database: Database; log: Logger },
): void {
  const { keys, rateLimits = {}, streamTokenMs } = settings;
  const streamTokens = new StreamTokens(database, streamTokenMs);
  const readBearer = hasCredentials(keys) ? bearerReader(keys, log) : undefined;
  const limits = readBearer && rateLimiters(app, rateLimits);

  async function identify(request: FastifyRequest, takesToken: boolean): Promise<Principal> {
    const token = takesToken ? (request.query as { token?: string | string[] }).token : undefined;
    try {
      if (token !== undefined) return { role: 'stream', ...(await streamTokens.read(String(token))) };
      return readBearer ? await readBearer(request.headers.authorization) : LOCAL;
    } catch (error) {
      // Only failures are turned away by address: behind a proxy, everybody has the same one.
      if (error instanceof Refusal && error.status === 401 && !(error instanceof ExpiredToken))
        await limits?.failed?.(request);
      throw error;
    }
  }

  app.decorate('streamTokens', streamTokens);
  app.decorateRequest('principal');
  app.addHook('onRoute', (route) => recordActions(route, database));
  app.addHook('onRequest', async (request) => {
    const { access = request.is404 ? 'user' : 'app' } = request.routeOptions.config;
    if (access === 'signed') return;
    if (!readBearer) requireKnownCaller(request, settings);
    if (access === 'anyone') return;
    const { role } = (request.principal = await identify(request, access === 'stream'));
    await limits?.[isKey(request.principal) ? 'key' : 'user']?.(request);
    if (RANKS[role] >= RANKS[access]) return;
    const variable = access === 'admin' ? 'TURNKEEP_ADMIN_KEYS' : 'TURNKEEP_API_KEYS';
    throw new Refusal('FORBIDDEN', `This route needs a key from ${variable}.`);
  });
}

/** Whether it is trusted with every conversation. */
export function isKey({ role }: Principal): boolean {
  return RANKS[role] >= RANKS.app;
}

/** The end user who sent the request with their own token, if one did. */
export function userOf({ principal }: FastifyRequest): Caller | undefined {
  return principal.role === 'user' ? principal.user : undefined;
}

/** Names the admin who made the request, for the record. */
export function actorOf(request: FastifyRequest): string {
  const operator = operatorOf(request);
  return operator === null ? callerOf(request) : `${operator} (${callerOf(request)})`;
}
