import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../client/conversation-client.ts';

const config = { access: 'anyone' } as const;
const readiness = z.object({
  status: z.enum(['ready', 'not ready']),
  checks: z.object({
    database: z.boolean(),
    temporal: z.boolean(),
    worker: z.boolean(),
    config: z.boolean(),
  }),
});

export const healthRoutes: FastifyPluginCallbackZod<{ client: ConversationClient }> = (
  app,
  { client },
  done,
) => {
  app.get(
    '/healthz',
    {
      config,
      schema: {
        summary: 'Is the process alive?',
        security: [],
        response: { 200: z.object({ status: z.literal('alive') }) },
      },
    },
    () => ({
      status: 'alive' as const,
    }),
  );

  app.get(
    '/readyz',
    {
      config,
      schema: { summary: 'Can a turn run now?', security: [], response: { 200: readiness, 503: readiness } },
    },
    async (_, reply) => {
      const checks = await client.readiness();
      const ready = Object.values(checks).every(Boolean);
      return reply.code(ready ? 200 : 503).send({ status: ready ? 'ready' : 'not ready', checks });
    },
  );
  done();
};
