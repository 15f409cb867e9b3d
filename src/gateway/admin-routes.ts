import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { ConfigError } from '../config-repo/findings.ts';
import type { Database } from '../store/database.ts';
import { cacheAnalysis, configRefusal, published } from './admin-shapes.ts';
import { refusals, sendError } from './errors.ts';

const MAX_CONFIG_BYTES = 32 * 1024 * 1024;

const config = { access: 'admin' } as const;
const configRefusals = { 422: configRefusal, ...refusals };

// The compiler is large and most gateways never use it, so each route imports it when it is called.
export const adminRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.setErrorHandler<Parameters<typeof sendError>[0]>((error, request, reply) => {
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
        body: z.object({ rows: z.unknown(), note: z.string().max(1000).optional() }),
        response: { 200: published, ...configRefusals },
      },
    },
    async ({ body: { rows, note } }) => {
      const { applyRows } = await import('../config-repo/publish.ts');
      return await applyRows(database, rows, { note });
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

  void app.register(refreshRoute, { database });
  done();
};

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
    async () => {
      const { publishTables } = await import('../config-repo/publish.ts');
      const { version, changed } = await publishTables(database, 'Cache refresh');
      return changed
        ? `Published version ${version}.`
        : `The tables match version ${version}, which stays active.`;
    },
  );
  done();
};
