/** Who may call a gateway that has no authentication. */
import type { FastifyRequest } from 'fastify';
import { Refusal } from '../../client/refusal.ts';
import type { Access } from './access.ts';
import { isCodecCall } from '../http/cors.ts';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** A web page can make its visitor's browser call loopback, but not with a Host and an Origin that we know. */
export function requireKnownCaller(
  request: FastifyRequest,
  { origins = [], hosts = [], temporalUi = [] }: Access,
): void {
  const { headers, routeOptions } = request;
  const { host = '', origin } = headers;
  const own = URL.parse(`http://${host}`);
  const local = !!own && isLoopback(own.hostname);
  if (!own || own.username || !(local || hosts.includes(own.hostname))) {
    throw new Refusal(
      'FORBIDDEN',
      'With no keys set, the Host header must be localhost, a loopback address or in TURNKEEP_ALLOWED_HOSTS.',
    );
  }
  const page = origin === undefined ? own : URL.parse(origin);
  const ownPage =
    isCodecCall(request, temporalUi) ||
    (page?.port === own.port && (local ? isLoopback(page.hostname) : page.hostname === own.hostname));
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
