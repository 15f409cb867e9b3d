import type { FastifyReply } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { pendingReply, turnReply, type Answer } from '../client/answers.ts';
import type { ConversationClient } from '../client/conversation-client.ts';
import { feedbackReceipt, feedbackRequest } from '../client/feedback.ts';
import { conversationId, messageId, messageRequest } from '../client/message-request.ts';
import { Refusal } from '../client/refusal.ts';
import { refusals } from './errors.ts';

const answers = { 200: turnReply, 202: pendingReply, ...refusals };
const params = z.object({ conversationId });
const headers = z.looseObject({ 'idempotency-key': messageId.optional(), prefer: z.string().optional() });

export const conversationRoutes: FastifyPluginCallbackZod<{ client: ConversationClient }> = (
  app,
  { client },
  done,
) => {
  const located = (answer: Answer, reply: FastifyReply): Answer => {
    if ('pending' in answer) {
      const path = `${answer.conversationId}/message/${encodeURIComponent(answer.messageId)}`;
      void reply.code(202).header('location', `${app.prefix}/${path}`);
    }
    return answer;
  };

  app.post(
    '/message',
    { schema: { summary: 'Send a message', headers, body: messageRequest, response: answers } },
    async ({ body, headers }, reply) => {
      const key = headers['idempotency-key'];
      if (key && body.messageId && key !== body.messageId) {
        throw new Refusal(
          'INVALID_REQUEST',
          'messageId and the Idempotency-Key header differ. Send only one.',
        );
      }
      const waitMs = /\brespond-async\b/i.test(headers.prefer ?? '') ? 0 : undefined;
      return located(await client.send({ ...body, messageId: body.messageId ?? key }, waitMs), reply);
    },
  );

  app.get(
    '/:conversationId/message/:messageId',
    {
      schema: { summary: "Read a message's reply", params: params.extend({ messageId }), response: answers },
    },
    async ({ params }, reply) => {
      const answer = await client.find(params.conversationId, params.messageId);
      if (!answer) throw new Refusal('NOT_FOUND', 'This conversation has accepted no message with this id.');
      return located(answer, reply);
    },
  );

  app.post(
    '/feedback',
    {
      schema: {
        summary: 'Rate a reply',
        body: feedbackRequest,
        response: { 200: feedbackReceipt, ...refusals },
      },
    },
    ({ body }) => client.feedback(body),
  );
  done();
};
