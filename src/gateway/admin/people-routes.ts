import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { conversationId } from '../../client/message-request.ts';
import { MOST_LISTED } from '../../client/outcomes.ts';
import {
  approval,
  decisionRequest,
  eventReceipt,
  handBackRequest,
  handoff,
  operatorReply,
  Operators,
} from '../../client/people.ts';
import type { Database } from '../../store/connection/database.ts';
import { actorOf } from '../auth/access.ts';
import { noteAction } from './admin-record.ts';
import { refusals } from '../http/errors.ts';
import { wholeNumber } from '../http/query.ts';

const config = { access: 'admin' } as const;
const querystring = z.object({
  conversationId: conversationId.optional(),
  limit: wholeNumber(1, MOST_LISTED).optional(),
});
const response = { 200: eventReceipt, ...refusals };

export const peopleRoutes: FastifyPluginCallbackZod<{ database: Database; client: ConversationClient }> = (
  app,
  { database, client },
  done,
) => {
  const operators = new Operators(database, (id) => client.wake(id));

  app.get(
    '/admin/approvals',
    {
      config,
      schema: {
        summary: 'List the writes that wait for approval, oldest first',
        querystring,
        response: { 200: z.array(approval), ...refusals },
      },
    },
    ({ query }) => operators.approvals(query),
  );
  app.post(
    '/admin/approvals/decide',
    { config, schema: { summary: 'Approve or refuse a write', body: decisionRequest, response } },
    (request) => {
      const { approvalId, decision } = request.body;
      noteAction(request, { approvalId, decision });
      return operators.decide(request.body, actorOf(request));
    },
  );
  app.get(
    '/admin/handoffs',
    {
      config,
      schema: {
        summary: 'List the conversations that are with a person, oldest first',
        querystring,
        response: { 200: z.array(handoff), ...refusals },
      },
    },
    ({ query }) => operators.handoffs(query),
  );
  app.post(
    '/admin/handoffs/reply',
    { config, schema: { summary: 'Speak to the user as an operator', body: operatorReply, response } },
    (request) => operators.reply(request.body, actorOf(request)),
  );
  app.post(
    '/admin/handoffs/hand-back',
    {
      config,
      schema: { summary: 'Give the conversation back to its flow', body: handBackRequest, response },
    },
    (request) => operators.handBack(request.body, actorOf(request)),
  );
  done();
};
