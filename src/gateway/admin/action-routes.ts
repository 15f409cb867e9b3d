import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { conversationId } from '../../client/message-request.ts';
import { readPage } from '../../client/paging.ts';
import { readActions } from '../../store/operations/admin-actions.ts';
import type { Database } from '../../store/connection/database.ts';
import { refusals } from '../http/errors.ts';
import { linked, paged } from '../http/pages.ts';

const PAGE_SIZE = 500;

const recordedAction = z.object({
  actionId: z.int(),
  createdAt: z.string(),
  action: z.string(),
  credential: z.string().describe("key: and the start of the key's SHA-256; cli: and an account; or local"),
  operator: z.string().nullable(),
  conversationId: z.string().nullable(),
  outcome: z.enum(['started', 'succeeded', 'refused', 'failed']),
  detail: z.record(z.string(), z.unknown()).nullable(),
});

export const actionRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.get(
    '/admin/actions',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Read a page of what admins did',
        querystring: paged('actionId', PAGE_SIZE).extend({ conversationId: conversationId.optional() }),
        response: { 200: z.array(recordedAction), ...refusals },
      },
    },
    async ({ query }, reply) => {
      const page = await readPage(
        { limit: PAGE_SIZE, ...query },
        (range) => readActions(database, query.conversationId, range),
        ({ actionId }) => actionId,
      );
      return linked(page, query, reply).map((row) => ({
        ...row,
        createdAt: new Date(row.createdAt).toISOString(),
      }));
    },
  );
  done();
};
