import type { FastifyReply } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../client/conversation-client.ts';
import { conversationId, MAX_TURN } from '../client/message-request.ts';
import type { Page } from '../client/paging.ts';
import { historyEntry, PAGE_SIZES } from '../client/records.ts';
import { auditEntry, trace } from '../client/trace.ts';
import { refusals } from './errors.ts';
import { wholeNumber } from './query.ts';

const params = z.object({ conversationId });
const turn = wholeNumber(1, MAX_TURN).optional().describe('Only this turn');

const paged = (cursor: string, size: number) =>
  z.object({
    after: wholeNumber().optional().describe(`The oldest entries after this ${cursor}. Default: the newest.`),
    before: wholeNumber().optional().describe(`Only entries before this ${cursor}`),
    limit: wholeNumber(1, size).optional().describe(`Default: ${size}`),
  });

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
      schema: {
        summary: 'Read messages and their replies',
        params,
        querystring: paged('turn', PAGE_SIZES.history),
        response: { 200: z.array(historyEntry), ...refusals },
      },
    },
    async ({ params, query }, reply) =>
      linked(await client.history(params.conversationId, query), query, reply),
  );
  done();
};

/** The link is a query alone, so that it holds under whatever path a proxy gives the gateway. */
function linked<Content>({ content, more }: Page<Content>, query: object, reply: FastifyReply): Content {
  if (more) {
    const next = new URLSearchParams({ ...query, ...more } as object as Record<string, string>);
    void reply.header('link', `<?${next}>; rel="${'after' in more ? 'next' : 'prev'}"`);
  }
  void reply.header('cache-control', 'no-store');
  return content;
}
