import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { READS, type Read } from '../../authoring/replay/reads.ts';
import type { Database } from '../../store/connection/database.ts';
import { refusals } from '../http/errors.ts';

/** What `turnkeep replay` reads while `turnkeep dev` holds the database. None of it changes anything. */
export const replayRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  for (const [name, read] of Object.entries<Read<unknown, unknown>>(READS)) {
    const schema = { summary: read.summary, body: read.shape, response: { 200: z.unknown(), ...refusals } };
    app.post(`/admin/replay/${name}`, { config: { access: 'admin', recorded: false }, schema }, ({ body }) =>
      read.run(database, body),
    );
  }
  done();
};
