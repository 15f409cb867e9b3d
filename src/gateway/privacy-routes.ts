import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import type { TemporalSettings } from '../client/temporal.ts';
import type { Database } from '../store/database.ts';

export const privacyRoutes: FastifyPluginCallbackZod<{ database: Database; temporal: TemporalSettings }> = (
  _app,
  _parts,
  done,
) => {
  done();
};
