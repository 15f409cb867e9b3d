import cors from '@fastify/cors';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** Credentials are allowed, since a proxy in front may know its users by a cookie. */
export function allowOrigins(app: FastifyInstance, origins: string[]): void {
  if (origins.length === 0) return;
  void app.register(cors, {
    origin: (origin, answer) => answer(null, origin !== undefined && origins.includes(origin)),
    credentials: true,
    exposedHeaders: ['Link', 'Location', 'Retry-After'],
    maxAge: 600,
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
