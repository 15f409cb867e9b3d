import { sql } from 'drizzle-orm';
import { index, integer, pgTable, primaryKey, text, timestamp } from 'drizzle-orm/pg-core';
import { conversation } from './runtime-schema.ts';

const instant = () => timestamp({ withTimezone: true });

/** One row for each reply that is owed to the webhook. A turn's commit adds it; the reply is in `ce_inbox`. */
export const ceOutbox = pgTable(
  'ce_outbox',
  {
    conversation_id: conversation(),
    turn: integer().notNull(),
    status: text({ enum: ['owed', 'delivered', 'skipped'] })
      .notNull()
      .default('owed'),
    /** When the next attempt may begin. During an attempt, the end of its lease. */
    due_at: instant().notNull().defaultNow(),
    /** Goes up at each claim, so that an attempt which outlived its lease changes nothing. */
    attempts: integer().notNull().default(0),
    /** The start of the attempt that is under way or succeeded. The user cannot have seen the reply before. */
    sent_at: instant(),
    last_error: text(),
  },
  (table) => [
    primaryKey({ columns: [table.conversation_id, table.turn] }),
    index('ce_outbox_due')
      .on(table.due_at)
      .where(sql`status = 'owed'`),
    index('ce_outbox_owed')
      .on(table.conversation_id, table.turn)
      .where(sql`status = 'owed'`),
  ],
);
