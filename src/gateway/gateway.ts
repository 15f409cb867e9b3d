import { isUtf8 } from 'node:buffer';
import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import { serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import { ConversationClient } from '../client/conversation-client.ts';
import { Refusal } from '../client/refusal.ts';
import type { TemporalSettings } from '../client/temporal.ts';
import type { Drafter } from '../drafting/draft-pack.ts';
import type { Database } from '../store/database.ts';
import { MAX_BODY_BYTES } from '../workflows/messages.ts';
import { guardRoutes, requireSafeHost, type Access } from './access.ts';
import { adminRoutes } from './admin-routes.ts';
import { conversationRoutes } from './conversation-routes.ts';
import { allowOrigins, shareUnrouted } from './cors.ts';
import { draftRoutes } from './draft-routes.ts';
import { sendError } from './errors.ts';
import { healthRoutes } from './health-routes.ts';
import { serveOpenApi } from './openapi.ts';
import { outcomeRoutes } from './outcome-routes.ts';
import { peopleRoutes } from './people-routes.ts';
import { privacyRoutes } from './privacy-routes.ts';
import { recordRoutes } from './record-routes.ts';
import { replayRoutes } from './replay-routes.ts';
import { streamRoute } from './stream-route.ts';

export interface GatewaySettings extends Access {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The pause between a stream's heartbeats. Default: 15 s. */
  heartbeatMs?: number;
}

export interface RunningGateway {
  url: string;
  stop(): Promise<void>;
}

interface Parts {
  database: Database;
  temporal: TemporalSettings;
  log: Logger;
  /** Turns the generate-sql routes on. */
  drafter?: Drafter;
}

export async function startGateway(settings: GatewaySettings, parts: Parts): Promise<RunningGateway> {
  const { host, port, keys } = settings;
  requireSafeHost(host, keys);
  const app = createGateway(settings, parts);
  await app.listen({ host, port }).catch(async (error: unknown) => {
    await app.close();
    throw error;
  });
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, stop: () => app.close() };
}

function createGateway(
  settings: GatewaySettings,
  { database, temporal, log, drafter }: Parts,
): FastifyInstance {
  const { origins = [], heartbeatMs } = settings;
  const client = new ConversationClient(database, temporal, log);
  const app = Fastify({
    loggerInstance: log.child(
      {},
      { level: log.isLevelEnabled('warn') ? 'warn' : log.level },
    ) as FastifyBaseLogger,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 60_000,
    // As long as any URL that Node accepts, so that an overlong id gets its own message and not a 404.
    routerOptions: { maxParamLength: 16_384 },
    return503OnClosing: false,
    frameworkErrors(error, request, reply) {
      shareUnrouted(origins, request, reply);
      sendError(error, request, reply);
    },
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method }) => {
    throw new Refusal('NOT_FOUND', `There is no ${method} route at this path.`);
  });
  acceptOnlyJson(app);

  // Before the access check: a preflight carries no key, and a page must be able to read a refusal.
  allowOrigins(app, origins);
  guardRoutes(app, settings, { database, log });
  let closing = false;
  app.addHook('preClose', async () => {
    closing = true;
    await client.close();
  });
  // A connection that was busy when closing began would otherwise hold the server open until it timed out.
  app.addHook('onSend', async (_request, reply) => {
    if (closing) void reply.header('connection', 'close');
  });

  serveOpenApi(app);
  void app.register(healthRoutes, { client });
  void app.register(adminRoutes, { database, prefix: '/api/v1' });
  void app.register(replayRoutes, { database, prefix: '/api/v1' });
  void app.register(outcomeRoutes, { client, prefix: '/api/v1' });
  void app.register(peopleRoutes, { database, client, prefix: '/api/v1' });
  void app.register(privacyRoutes, { database, temporal, prefix: '/api/v1' });
  if (drafter) void app.register(draftRoutes, { drafter, prefix: '/api/v1/conversation' });
  for (const version of ['v1', 'v2']) {
    const prefix = `/api/${version}/conversation`;
    void app.register(conversationRoutes, { client, prefix });
    void app.register(recordRoutes, { client, prefix });
    void app.register(streamRoute, { client, heartbeatMs, prefix });
  }
  return app;
}

/** Fastify's own parser would put U+FFFD in place of bytes that are not UTF-8, and so change a user's words. */
function acceptOnlyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, body, done) => {
    if (isUtf8(body)) void parse(request, body.toString(), done);
    else done(new Refusal('INVALID_REQUEST', 'The body is not UTF-8.'));
  });
}
