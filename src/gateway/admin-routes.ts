import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { Refusal } from '../client/refusal.ts';
import { ConfigError } from '../config-repo/findings.ts';
import type { Database } from '../store/database.ts';
import { errorBody } from './errors.ts';

const MAX_CONFIG_BYTES = 32 * 1024 * 1024;

const published = z.object({ version: z.int(), changed: z.boolean(), keptEdits: z.int().optional() });

export const adminRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.post(
    '/config/apply',
    {
      config: { access: 'admin' },
      bodyLimit: MAX_CONFIG_BYTES,
      schema: {
        body: z.object({ rows: z.unknown(), note: z.string().max(1000).optional() }),
        response: { 200: published, '4xx': errorBody, '5xx': errorBody },
      },
    },
    async ({ body: { rows, note } }) => {
      // The compiler is large, and most gateways never publish.
      const { applyRows } = await import('../config-repo/publish.ts');
      try {
        return await applyRows(database, rows, { note });
      } catch (error) {
        throw error instanceof ConfigError ? new Refusal('CONFIG_INVALID', error.message) : error;
      }
    },
  );
  done();
};
