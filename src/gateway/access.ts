import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { Refusal } from '../client/refusal.ts';
import type { Database } from '../store/database.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /**
     * Who may call the route once keys are set. Default: `app`, which admins may call too. A `signed` route
     * checks its own address, and nothing else is asked of its caller.
     */
    access?: 'signed' | 'anyone' | 'app' | 'admin';
  }
}

export interface Keys {
  app: string[];
  admin: string[];
}

export interface Access {
  keys: Keys;
  /** Origins whose pages may call the gateway from a browser. Default: none. */
  origins?: string[];
  /** The names, besides loopback, under which a proxy may reach a gateway that has no keys. Default: none. */
  hosts?: string[];
}

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function requireSafeHost(host: string, keys: Keys): void {
  if (hasKeys(keys) || LOOPBACK.test(host)) return;
  throw new Error(
    `HOST=${host} would open the gateway to other machines with no authentication. ` +
      'Set TURNKEEP_API_KEYS, or use 127.0.0.1.',
  );
}

export function guardRoutes(
  app: FastifyInstance,
  access: Access,
  _parts: { database: Database; log: Logger },
): void {
  const check = accessCheck(access);
  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.access !== 'signed') check(request);
  });
}

/** Names the admin who made the request, for the record. */
export function actorOf(_request: FastifyRequest): string {
  return 'admin';
}

/** The check that every request must pass. It throws a `Refusal`. */
function accessCheck({ keys, origins = [], hosts = [] }: Access): (request: FastifyRequest) => void {
  if (!hasKeys(keys)) return (request) => requireKnownCaller(request, origins, hosts);
  const admin = keys.admin.map(digest);
  const app = keys.app.map(digest);
  return (request) => {
    const { access = 'app' } = request.routeOptions.config;
    if (access === 'anyone') return;
    const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!bearer) throw new Refusal('UNAUTHORIZED', 'Send a key as "Authorization: Bearer KEY".');
    const given = digest(bearer);
    const [isAdmin, isApp] = [admin, app].map(
      (known) => known.filter((key) => timingSafeEqual(key, given)).length,
    );
    if (isAdmin) return;
    if (!isApp) throw new Refusal('UNAUTHORIZED', 'The key is not known.');
    if (access === 'admin')
      throw new Refusal('FORBIDDEN', 'This route needs a key from TURNKEEP_ADMIN_KEYS.');
  };
}

/** A web page can make its visitor's browser call loopback, but not with a Host and an Origin that we know. */
function requireKnownCaller(
  { headers, routeOptions }: FastifyRequest,
  origins: string[],
  hosts: string[],
): void {
  const { host = '', origin } = headers;
  const own = URL.parse(`http://${host}`);
  const local = !!own && LOOPBACK.test(own.hostname);
  if (!own || own.username || !(local || hosts.includes(own.hostname))) {
    throw new Refusal(
      'FORBIDDEN',
      'With no keys set, the Host header must be localhost, a loopback address or in TURNKEEP_ALLOWED_HOSTS.',
    );
  }
  const page = origin === undefined ? own : URL.parse(origin);
  const ownPage =
    page?.port === own.port && (local ? LOOPBACK.test(page.hostname) : page.hostname === own.hostname);
  if (!ownPage && !origins.includes(origin!)) {
    throw new Refusal('FORBIDDEN', 'With no keys set, another Origin must be in TURNKEEP_CORS_ORIGINS.');
  }
  // Letting a page or a proxy's users chat must not let them publish.
  const direct = local && ownPage && !PROXY_HEADERS.some((name) => name in headers);
  if (routeOptions.config.access === 'admin' && !direct) {
    throw new Refusal(
      'FORBIDDEN',
      'Through a proxy or from another Origin, this route needs a key from TURNKEEP_ADMIN_KEYS.',
    );
  }
}

function hasKeys(keys: Keys): boolean {
  return keys.app.length + keys.admin.length > 0;
}

function digest(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}
