import type { FastifyRequest } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { conversationId, customer } from '../../client/message-request.ts';
import { requireOwn } from '../../client/ownership.ts';
import { Refusal } from '../../client/refusal.ts';
import { NOBODY } from '../../store/turns/owners.ts';
import { userOf } from '../auth/access.ts';
import { refusals } from '../http/errors.ts';

const body = z.strictObject({
  conversationId,
  customer: customer.nullish().describe('With a key: whose the conversation is, or is going to be'),
  view: z.enum(['user', 'full'], 'must be user or full').default('user').describe('full needs a key'),
});

const schema = {
  summary: "Get a short-lived token for one conversation's stream",
  body,
  response: { 200: z.object({ token: z.string(), expiresAt: z.string() }), ...refusals },
};

export const streamTokenRoute: FastifyPluginCallbackZod<{ client: ConversationClient }> = (
  app,
  { client },
  done,
) => {
  async function ownerFor(
    request: FastifyRequest<{ Body: z.infer<typeof body> }>,
  ): Promise<string | undefined> {
    const { conversationId, customer, view } = request.body;
    const user = userOf(request);
    if (user && (customer || view === 'full'))
      throw new Refusal('FORBIDDEN', `${customer ? 'customer' : 'The full view'} needs an app key.`);
    if (view === 'full') return undefined;
    const actual = await client.owner(conversationId);
    if (user) requireOwn(actual, user.id);
    else if (customer && actual && actual !== customer.id)
      throw new Refusal('FORBIDDEN', 'This conversation belongs to another customer.');
    return (user ?? customer)?.id ?? actual ?? NOBODY;
  }

  app.post('/stream-token', { config: { access: 'user' }, schema }, async (request, reply) => {
    const { principal } = request;
    const owner = await ownerFor(request);
    const latest = principal.role === 'user' ? principal.expiresAt : Infinity;
    const expiresAt = Math.min(Date.now() + app.streamTokens.lifetimeMs, latest);
    const token = await app.streamTokens.mint({
      conversationId: request.body.conversationId,
      owner,
      expiresAt,
    });
    return reply
      .header('cache-control', 'no-store')
      .send({ token, expiresAt: new Date(expiresAt).toISOString() });
  });
  done();
};
