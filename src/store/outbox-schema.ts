import { integer, pgTable, primaryKey } from 'drizzle-orm/pg-core';
import { conversation } from './runtime-schema.ts';

/** Replies that the webhook has yet to take. A turn's commit adds its row. */
export const ceOutbox = pgTable(
  'ce_outbox',
  { conversation_id: conversation(), turn: integer().notNull() },
  (table) => [primaryKey({ columns: [table.conversation_id, table.turn] })],
);
