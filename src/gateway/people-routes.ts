import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import type { ConversationClient } from '../client/conversation-client.ts';
import type { Database } from '../store/database.ts';

export const peopleRoutes: FastifyPluginCallbackZod<{ database: Database; client: ConversationClient }> = (
  _app,
  _parts,
  done,
) => {
  done();
};
