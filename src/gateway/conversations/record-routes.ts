import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { conversationId, MAX_TURN } from '../../client/message-request.ts';
import { historyEntry, PAGE_SIZES } from '../../client/records.ts';
import { auditEntry, trace } from '../../client/trace.ts';
import { userOf } from '../auth/access.ts';
import { refusals } from '../http/errors.ts';
import { linked, paged } from '../http/pages.ts';
import { wholeNumber } from '../http/query.ts';

const params = z.object({ conversationId });
const turn = wholeNumber(1, MAX_TURN).optional().describe('Only this turn');

export const recordRoutes: FastifyPluginCallbackZod<{ client: ConversationClient }> = (
  app,
  { client },
  done,
) => {
  app.get(
    '/audit/:conversationId',
    {
      schema: {
        summary: 'Read a page of the audit trail',
        params,
        querystring: paged('auditId', PAGE_SIZES.audit).extend({ turn }),
        response: { 200: z.array(auditEntry), ...refusals },
      },
    },
    async ({ params, query }, reply) =>
      linked(await client.audit(params.conversationId, query), query, reply),
  );

  app.get(
    '/audit/:conversationId/trace',
    {
      schema: {
        summary: "Read turns' steps, with their timings and audit rows",
        params,
        querystring: paged('turn', PAGE_SIZES.trace).extend({ turn }),
        response: { 200: trace, ...refusals },
      },
    },
    async ({ params, query }, reply) =>
      linked(await client.trace(params.conversationId, query), query, reply),
  );

  app.get(
    '/history/:conversationId',
    {
      config: { access: 'user' },
      schema: {
        summary: 'Read messages and their replies',
        params,
        querystring: paged('turn', PAGE_SIZES.history),
        response: { 200: z.array(historyEntry), ...refusals },
      },
    },
    async (request, reply) => {
      const { params, query } = request;
      return linked(await client.history(params.conversationId, query, userOf(request)?.id), query, reply);
    },
  );
  done();
};
