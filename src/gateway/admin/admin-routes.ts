import type { FastifyRequest } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { ConfigError, formatFinding } from '../../config-repo/findings.ts';
import type { Published } from '../../config-repo/versions/publish.ts';
import { listVersions, NoSuchVersion, storedVersion } from '../../config-repo/versions/versions.ts';
import type { Database } from '../../store/connection/database.ts';
import { actionRoutes } from './action-routes.ts';
import { noteAction, publishDetail } from './admin-record.ts';
import {
  cacheAnalysis,
  configRefusal,
  needs,
  published,
  versionInQuery,
  versionList,
  versionNumber,
} from './admin-shapes.ts';
import { restoreRoutes } from './restore-routes.ts';
import { configViewRoutes, type ViewOptions } from '../console/config-view-routes.ts';
import { refusals, sendError } from '../http/errors.ts';

const MAX_CONFIG_BYTES = 32 * 1024 * 1024;

const config = { access: 'admin' } as const;
const configRefusals = { 422: configRefusal, ...refusals };

// The compiler is large and most gateways never use it, so each route imports it when it is called.
export const adminRoutes: FastifyPluginCallbackZod<ViewOptions> = (app, { database, workflowUrl }, done) => {
  app.setErrorHandler<Parameters<typeof sendError>[0]>((error, request, reply) => {
    if (error instanceof NoSuchVersion)
      return void reply.code(404).send({ errorCode: 'NOT_FOUND', message: error.message });
    if (!(error instanceof ConfigError)) return sendError(error, request, reply);
    void reply
      .code(422)
      .send({ errorCode: 'CONFIG_INVALID', message: error.message, findings: error.findings });
  });

  app.post(
    '/admin/config/apply',
    {
      config,
      bodyLimit: MAX_CONFIG_BYTES,
      schema: {
        summary: "Replace the tables' rows, and publish them",
        body: z.object({ rows: z.unknown(), note: z.string().max(1000).optional(), needs: needs.optional() }),
        response: { 200: published, ...configRefusals },
      },
    },
    async (request) => {
      const { rows, ...options } = request.body;
      const { applyRows } = await import('../../config-repo/versions/publish.ts');
      return noted(request, await applyRows(database, rows, options));
    },
  );

  app.get(
    '/admin/config/versions',
    {
      config,
      schema: { summary: 'List the versions, newest first', response: { 200: versionList, ...refusals } },
    },
    async () => ({ versions: await listVersions(database) }),
  );

  app.get(
    '/admin/config/export',
    {
      config,
      schema: {
        summary: "A version's rows; by default, the active one's",
        querystring: z.object({ version: versionInQuery.optional() }),
        response: { 200: z.object({ version: z.int(), rows: z.unknown() }), ...refusals },
      },
    },
    ({ query }) => storedVersion(database, query.version ?? 'active'),
  );

  app.post(
    '/admin/config/rollback',
    {
      config,
      schema: {
        summary: "Publish an earlier version's rows again",
        body: z.strictObject({ version: versionNumber.optional() }),
        response: { 200: published.extend({ from: z.int() }), ...configRefusals },
      },
    },
    async (request) => {
      const { rollBack } = await import('../../config-repo/versions/publish.ts');
      return noted(request, await rollBack(database, request.body.version));
    },
  );

  app.get(
    '/cache/analyze',
    {
      config,
      schema: {
        summary: 'Compare the tables with the active version',
        response: { 200: cacheAnalysis, ...refusals },
      },
    },
    async () => (await import('./analyze-tables.ts')).analyzeTables(database),
  );

  void app.register(actionRoutes, { database });
  void app.register(restoreRoutes, { database });
  void app.register(refreshRoute, { database });
  void app.register(configViewRoutes, { database, workflowUrl });
  done();
};

function noted<Result extends Published>(request: FastifyRequest, result: Result): Result {
  noteAction(request, publishDetail(result));
  return result;
}

const refreshRoute: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  // It takes no body, and many clients name a content type all the same.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, _body, parsed) => parsed(null));

  const sentence = { description: 'What was published', content: { 'text/plain': { schema: z.string() } } };
  app.post(
    '/cache/refresh',
    {
      config,
      schema: { summary: 'Publish the tables as they stand', response: { 200: sentence, ...configRefusals } },
    },
    async (request) => {
      const { publishTables } = await import('../../config-repo/versions/publish.ts');
      const {
        version,
        changed,
        lacking,
        warnings = [],
      } = noted(request, await publishTables(database, 'Cache refresh'));
      const outcome = changed
        ? `Published version ${version}.`
        : `The tables match version ${version}, which stays active.`;
      const waits = lacking ? [`Messages wait until a worker has: ${lacking.join(', ')}.`] : [];
      return [outcome, ...waits, ...warnings.map(formatFinding)].join('\n');
    },
  );
  done();
};
