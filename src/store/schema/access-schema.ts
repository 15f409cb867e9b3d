import { sql } from 'drizzle-orm';
import { bigserial, index, pgTable, text, timestamp } from 'drizzle-orm/pg-core';
import { jsonb } from './json-columns.ts';

/** What admins did. It holds no request body. */
export const ceAdminAction = pgTable(
  'ce_admin_action',
  {
    action_id: bigserial({ mode: 'number' }).primaryKey(),
    action: text().notNull(),
    credential: text().notNull(),
    operator: text(),
    /** A conversation's id. An erase clears every table with a `conversation_id`, and must leave its own record. */
    target: text(),
    outcome: text().notNull().default('started'),
    detail: jsonb(),
    created_at: timestamp({ withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [
    index('ce_admin_action_target')
      .on(table.target, table.action_id)
      .where(sql`target is not null`),
  ],
);

/** Random keys that all gateways share. */
export const ceSharedKey = pgTable('ce_shared_key', {
  purpose: text().primaryKey(),
  key: text().notNull(),
});
