import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Database } from '../../store/connection/database.ts';
import { holdAfterRestore, releaseHold } from '../../store/writes/restore.ts';
import { refusals } from '../http/errors.ts';
import { noteAction } from './admin-record.ts';

const config = { access: 'admin' } as const;
const body = z.strictObject({});

export const restoreRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.post(
    '/admin/restore/hold',
    {
      config,
      schema: {
        summary: 'After a restore, hold the writes of open conversations for review',
        body,
        response: { 200: z.object({ conversations: z.int(), openTurns: z.int() }), ...refusals },
      },
    },
    async (request) => {
      const held = await holdAfterRestore(database);
      noteAction(request, { ...held });
      return held;
    },
  );

  app.post(
    '/admin/restore/release',
    {
      config,
      schema: {
        summary: 'End that hold, except where a turn is still open or a write awaits its review',
        body,
        response: { 200: z.object({ released: z.int(), kept: z.int() }), ...refusals },
      },
    },
    async (request) => {
      const released = await releaseHold(database);
      noteAction(request, { ...released });
      return released;
    },
  );
  done();
};
