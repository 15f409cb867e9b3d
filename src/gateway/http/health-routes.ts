import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { ConversationClient } from '../../client/conversation-client.ts';
import type { Drain } from './drain.ts';

const config = { access: 'anyone' } as const;
const report = z.object({
  status: z.enum(['ready', 'not ready', 'draining']),
  checks: z.object({
    database: z.boolean(),
    temporal: z.boolean(),
    worker: z.boolean(),
    config: z.boolean(),
  }),
});

export async function readiness(client: ConversationClient, drain: Drain): Promise<z.infer<typeof report>> {
  const checks = await client.readiness();
  if (drain.hasBegun()) return { status: 'draining', checks };
  return { status: Object.values(checks).every(Boolean) ? 'ready' : 'not ready', checks };
}

export const healthRoutes: FastifyPluginCallbackZod<{ client: ConversationClient; drain: Drain }> = (
  app,
  { client, drain },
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
      schema: { summary: 'Can a turn run now?', security: [], response: { 200: report, 503: report } },
    },
    async (_, reply) => {
      const found = await readiness(client, drain);
      return reply.code(found.status === 'ready' ? 200 : 503).send(found);
    },
  );
  done();
};
