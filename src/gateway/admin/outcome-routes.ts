import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { conversationId } from '../../client/message-request.ts';
import {
  dismissRequest,
  dismissStrays,
  listStrays,
  MOST_LISTED,
  settleReceipt,
  settleRequest,
  strayAttempt,
  unknownOutcome,
} from '../../client/outcomes.ts';
import type { Database } from '../../store/connection/database.ts';
import { noteAction } from './admin-record.ts';
import { refusals } from '../http/errors.ts';
import { wholeNumber } from '../http/query.ts';

const listQuery = z.object({
  conversationId: conversationId.optional(),
  limit: wholeNumber(1, MOST_LISTED).optional(),
});

export const outcomeRoutes: FastifyPluginCallbackZod<{ client: ConversationClient; database: Database }> = (
  app,
  { client, database },
  done,
) => {
  app.post(
    '/callback/:conversationId/:wait/:signature',
    {
      config: { access: 'signed' },
      schema: {
        summary: 'Give the result of a tool that answers later',
        security: [],
        params: z.object({ conversationId: z.string(), wait: z.string(), signature: z.string() }),
        body: z.unknown(),
        response: { 202: z.object({ accepted: z.literal(true) }), ...refusals },
      },
    },
    async ({ params, body }, reply) => {
      await client.callback(params, body);
      return reply.code(202).send({ accepted: true });
    },
  );

  app.get(
    '/admin/outcomes',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'List the writes whose outcome is unknown, oldest first',
        querystring: listQuery,
        response: { 200: z.array(unknownOutcome), ...refusals },
      },
    },
    ({ query }) => client.unknownOutcomes(query),
  );

  app.post(
    '/admin/outcomes/settle',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Say what became of an unknown write',
        body: settleRequest,
        response: { 200: settleReceipt, ...refusals },
      },
    },
    async (request) => {
      const receipt = await client.settle(request.body);
      noteAction(request, { writeKey: request.body.writeKey, ...receipt });
      return receipt;
    },
  );

  app.get(
    '/admin/outcomes/strays',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'List the attempts that were sent though written off, oldest first',
        querystring: listQuery,
        response: { 200: z.array(strayAttempt), ...refusals },
      },
    },
    ({ query }) => listStrays(database, query),
  );

  app.post(
    '/admin/outcomes/dismiss',
    {
      config: { access: 'admin' },
      schema: {
        summary: "Take a write's stray attempts off that list",
        body: dismissRequest,
        response: { 200: z.object({ dismissed: z.int() }), ...refusals },
      },
    },
    (request) => {
      noteAction(request, { writeKey: request.body.writeKey });
      return dismissStrays(database, request.body);
    },
  );
  done();
};
