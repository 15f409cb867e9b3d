import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '../client/refusal.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route once keys are set. Default: `app`, which admins may call too. */
    access?: 'anyone' | 'app' | 'admin';
  }
}

export interface Keys {
  app: string[];
  admin: string[];
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function requireSafeHost(host: string, keys: Keys): void {
  if (hasKeys(keys) || LOOPBACK.test(host)) return;
  throw new Error(
    `HOST=${host} would open the gateway to other machines with no authentication. ` +
      'Set TURNKEEP_API_KEYS, or use 127.0.0.1.',
  );
}

/** The check that every request must pass. It throws a `Refusal`. */
export function accessCheck(keys: Keys): (request: FastifyRequest) => void {
  if (!hasKeys(keys)) return requireLocalCaller;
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

/** A web page can make its visitor's browser call loopback, but not with a loopback Host and our Origin. */
function requireLocalCaller({ headers: { host = '', origin } }: FastifyRequest): void {
  const own = URL.parse(`http://${host}`);
  if (!own || own.username || !LOOPBACK.test(own.hostname)) {
    throw new Refusal(
      'FORBIDDEN',
      'With no keys set, the Host header must be localhost or a loopback address.',
    );
  }
  if (origin === undefined) return;
  const page = URL.parse(origin);
  if (!page || !LOOPBACK.test(page.hostname) || page.port !== own.port) {
    throw new Refusal('FORBIDDEN', 'With no keys set, a request from another Origin is refused.');
  }
}

function hasKeys(keys: Keys): boolean {
  return keys.app.length + keys.admin.length > 0;
}

function digest(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}
