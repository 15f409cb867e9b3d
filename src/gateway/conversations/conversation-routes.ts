import type { FastifyReply } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { pendingReply, turnReply, type Answer } from '../../client/answers.ts';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { feedbackReceipt, feedbackRequest } from '../../client/feedback.ts';
import { conversationId, messageId, messageRequest } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import { userOf } from '../auth/access.ts';
import { refusals } from '../http/errors.ts';

const config = { access: 'user' } as const;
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
    { config, schema: { summary: 'Send a message', headers, body: messageRequest, response: answers } },
    async (request, reply) => {
      const { body, headers } = request;
      const key = headers['idempotency-key'];
      if (key && body.messageId && key !== body.messageId) {
        throw new Refusal(
          'INVALID_REQUEST',
          'messageId and the Idempotency-Key header differ. Send only one.',
        );
      }
      const waitMs = /\brespond-async\b/i.test(headers.prefer ?? '') ? 0 : undefined;
      return located(
        await client.send(
          { ...body, messageId: body.messageId ?? key },
          waitMs,
          userOf(request),
          'origin' in headers,
        ),
        reply,
      );
    },
  );

  app.get(
    '/:conversationId/message/:messageId',
    {
      config,
      schema: { summary: "Read a message's reply", params: params.extend({ messageId }), response: answers },
    },
    async (request, reply) => {
      const { params } = request;
      const answer = await client.find(params.conversationId, params.messageId, userOf(request)?.id);
      if (!answer) throw new Refusal('NOT_FOUND', 'This conversation has accepted no message with this id.');
      return located(answer, reply);
    },
  );

  app.post(
    '/feedback',
    {
      config,
      schema: {
        summary: 'Rate a reply',
        body: feedbackRequest,
        response: { 200: feedbackReceipt, ...refusals },
      },
    },
    (request) => client.feedback(request.body, userOf(request)?.id),
  );
  done();
};
