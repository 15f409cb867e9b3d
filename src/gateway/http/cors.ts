import cors from '@fastify/cors';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

const CODEC = /^\/api\/v1\/admin\/codec\/(de|en)code(\?|$)/;

/** Whether Temporal's Web UI, at one of these origins, is asking to have payloads decoded or encoded. */
export function isCodecCall(
  { headers: { origin = '' }, url }: FastifyRequest,
  temporalUi: string[],
): boolean {
  return temporalUi.includes(origin) && CODEC.test(url);
}

/** Credentials are allowed, since a proxy in front may know its users by a cookie. */
export function allowOrigins(app: FastifyInstance, origins: string[], temporalUi: string[] = []): void {
  if (origins.length + temporalUi.length === 0) return;
  void app.register(cors, {
    delegator: async (request: FastifyRequest) => ({
      origin: origins.includes(request.headers.origin ?? '') || isCodecCall(request, temporalUi),
      credentials: true,
      exposedHeaders: ['Link', 'Location', 'Retry-After'],
      maxAge: 600,
    }),
  });
}

/** A URL that cannot be decoded is refused before any hook runs, the plugin's included. */
export function shareUnrouted(
  origins: string[],
  { headers: { origin } }: FastifyRequest,
  reply: FastifyReply,
): void {
  if (origin === undefined || !origins.includes(origin)) return;
  void reply.headers({
    'access-control-allow-origin': origin,
    'access-control-allow-credentials': 'true',
    vary: 'Origin',
  });
}
