import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyInstance } from 'fastify';
import { validatorCompiler } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import { ConversationClient } from '../client/conversation-client.ts';
import { Refusal } from '../client/refusal.ts';
import type { TemporalSettings } from '../client/temporal.ts';
import type { Drafter } from '../authoring/drafting/draft-pack.ts';
import type { Database } from '../store/connection/database.ts';
import type { Monitored } from '../telemetry/monitor.ts';
import { MAX_BODY_BYTES } from '../workflows/messages.ts';
import { guardRoutes, requireSafeHost, type Access } from './auth/access.ts';
import { adminRoutes } from './admin/admin-routes.ts';
import { browseRoutes } from './console/browse-routes.ts';
import { consoleFiles } from './console/console-files.ts';
import { conversationRoutes } from './conversations/conversation-routes.ts';
import { allowOrigins, shareUnrouted } from './http/cors.ts';
import { deliveryRoutes } from './admin/delivery-routes.ts';
import { draftRoutes } from './admin/draft-routes.ts';
import { prepareDrain, type Drain, type DrainSettings } from './http/drain.ts';
import { sendError } from './http/errors.ts';
import { healthRoutes, readiness } from './http/health-routes.ts';
import { speakOnlyJson } from './http/json-bodies.ts';
import { gatewayMetrics, metricsRoute } from './http/metrics-route.ts';
import { discreetLogger, observeRequests } from './http/observe-requests.ts';
import { serveOpenApi } from './http/openapi.ts';
import { outcomeRoutes } from './admin/outcome-routes.ts';
import { peopleRoutes } from './admin/people-routes.ts';
import { privacyRoutes } from './admin/privacy-routes.ts';
import { recordRoutes } from './conversations/record-routes.ts';
import { replayRoutes } from './admin/replay-routes.ts';
import { streamRoute } from './stream/stream-route.ts';

export interface GatewaySettings extends Access, DrainSettings {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The pause between a stream's heartbeats. Default: 15 s. */
  heartbeatMs?: number;
  /** Temporal's Web UI, for the console's links. */
  temporalUiUrl?: string;
}

export interface RunningGateway extends Monitored {
  url: string;
  /** Turns not ready, ends the streams, and resolves when the requests in hand are answered. */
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
  const { database, temporal, log } = parts;
  const client = new ConversationClient(database, temporal, log);
  const { app, drain } = createGateway(settings, parts, client);
  await app.listen({ host, port }).catch(async (error: unknown) => {
    await Promise.all([app.close(), client.close()]);
    throw error;
  });
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return {
    url,
    metrics: () => gatewayMetrics(database),
    isReady: async () => (await readiness(client, drain)).status === 'ready',
    async stop() {
      log.info('The gateway is draining');
      await drain.run();
      log.info('The gateway has stopped');
    },
  };
}

function createGateway(
  settings: GatewaySettings,
  { database, temporal, log, drafter }: Parts,
  client: ConversationClient,
): { app: FastifyInstance; drain: Drain } {
  const { origins = [], heartbeatMs } = settings;
  const app = Fastify({
    loggerInstance: discreetLogger(log),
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
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method }) => {
    throw new Refusal('NOT_FOUND', `There is no ${method} route at this path.`);
  });
  speakOnlyJson(app);
  observeRequests(app, log);

  // Before the access check: a preflight carries no key, and a page must be able to read a refusal.
  allowOrigins(app, origins, settings.temporalUi);
  guardRoutes(app, settings, { database, log });
  const drain = prepareDrain(app, client, settings);

  serveOpenApi(app);
  void app.register(healthRoutes, { client, drain });
  void app.register(consoleFiles, { keys: settings.keys });
  void app.register(metricsRoute, { database });
  const { temporalUiUrl } = settings;
  const workflowUrl = temporalUiUrl
    ? `${temporalUiUrl}/namespaces/${encodeURIComponent(temporal.namespace)}/workflows/`
    : null;
  void app.register(adminRoutes, { database, workflowUrl, prefix: '/api/v1' });
  void app.register(browseRoutes, { database, prefix: '/api/v1' });
  void app.register(replayRoutes, { database, prefix: '/api/v1' });
  void app.register(outcomeRoutes, { client, database, prefix: '/api/v1' });
  void app.register(deliveryRoutes, { database, prefix: '/api/v1' });
  void app.register(peopleRoutes, { database, client, prefix: '/api/v1' });
  void app.register(privacyRoutes, { database, temporal, prefix: '/api/v1' });
  if (drafter) void app.register(draftRoutes, { drafter, prefix: '/api/v1/conversation' });
  for (const version of ['v1', 'v2']) {
    const prefix = `/api/${version}/conversation`;
    void app.register(conversationRoutes, { client, prefix });
    void app.register(recordRoutes, { client, prefix });
    void app.register(streamRoute, { client, heartbeatMs, prefix });
  }
  return { app, drain };
}
