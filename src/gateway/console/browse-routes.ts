import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { conversationId, requireStorable } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import {
  listConversations,
  readConversation,
  type ListedConversation,
} from '../../store/records/conversation-list.ts';
import type { Database } from '../../store/connection/database.ts';
import { conversationDetail, conversationList, savedTest } from './console-shapes.ts';
import { refusals } from '../http/errors.ts';
import { wholeNumber } from '../http/query.ts';

const MOST_WORDS = 8;
const params = z.object({ conversationId });
const code = z.string().trim().toUpperCase().max(200).optional();

const querystring = z
  .object({
    q: z
      .string()
      .max(200)
      .default('')
      .refine((text) => wordsOf(text).length <= MOST_WORDS, `has more than ${MOST_WORDS} words`)
      .describe('Words that are each part of the id, the customer or the last message'),
    intent: code,
    state: code,
    attention: z.enum(['any', 'approval', 'handoff', 'unknown']).optional(),
    cursor: z
      .string()
      .regex(/^\d{1,16}~.+$/, 'must be the "next" of an earlier page')
      .optional(),
    limit: wholeNumber(1, 200).optional().describe('Default: 50'),
  })
  .superRefine(requireStorable);

export const browseRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.get(
    '/admin/conversations',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Find conversations, the most recently active first',
        querystring,
        response: { 200: conversationList, ...refusals },
      },
    },
    async ({ query: { q, cursor, limit = 50, ...filter } }) => {
      const [place = '', id = ''] = cursor?.split('~') ?? [];
      const after = cursor ? { place, conversationId: id } : undefined;
      const rows = await listConversations(database, {
        ...filter,
        words: wordsOf(q),
        after,
        limit: limit + 1,
      });
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        conversations: rows.slice(0, limit).map(dated),
        next: last ? `${last.place}~${last.conversationId}` : null,
      };
    },
  );

  app.get(
    '/admin/conversations/:conversationId',
    {
      config: { access: 'admin', recorded: false },
      schema: {
        summary: 'Read where a conversation stands',
        params,
        response: { 200: conversationDetail, ...refusals },
      },
    },
    async ({ params }) => {
      const row = await readConversation(database, params.conversationId);
      if (!row) throw new Refusal('NOT_FOUND', 'There is no conversation with this id.');
      return dated(row);
    },
  );

  app.get(
    '/admin/conversations/:conversationId/test',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Write a conversation as a test file',
        params,
        response: { 200: savedTest, ...refusals },
      },
    },
    async ({ params: { conversationId } }) => {
      const [{ testFileOf }, { readerOf }] = await Promise.all([
        import('../../authoring/replay/test-file.ts'),
        import('../../authoring/replay/reads.ts'),
      ]);
      const { yaml, notes } = await testFileOf(readerOf(database), conversationId);
      return { fileName: `${conversationId.replace(/[^\w-]/g, '_')}.test.yaml`, yaml, notes };
    },
  );
  done();
};

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

function dated<Row extends ListedConversation>(
  row: Row,
): Omit<Row, 'createdAt' | 'updatedAt'> & Record<'createdAt' | 'updatedAt', string> {
  return {
    ...row,
    createdAt: new Date(row.createdAt).toISOString(),
    updatedAt: new Date(row.updatedAt).toISOString(),
  };
}
