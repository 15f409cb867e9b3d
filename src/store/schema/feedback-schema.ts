/** ConvEngine 2.0.20's feedback table, with Turnkeep's column last. */
import { bigserial, index, integer, pgTable, text, timestamp, varchar } from 'drizzle-orm/pg-core';
import { jsonb } from './json-columns.ts';
import { ceConversation } from './runtime-schema.ts';

export const ceMcpUserFeedback = pgTable(
  'ce_mcp_user_feedback',
  {
    feedback_id: bigserial({ mode: 'number' }).primaryKey(),
    conversation_id: text()
      .notNull()
      .references(() => ceConversation.conversation_id, { onDelete: 'cascade' }),
    feedback_type: varchar({ length: 32 }).notNull(),
    message_id: text(),
    intent_code: text(),
    state_code: text(),
    user_query: text(),
    assistant_response: text(),
    mcp_tool_code: text(),
    captured_query_knowledge_count: integer().notNull().default(0),
    applied_query_knowledge_json: jsonb(),
    metadata_json: jsonb(),
    created_at: timestamp({ withTimezone: true }).notNull().defaultNow(),
    turn: integer().notNull(),
  },
  (table) => [index('ce_mcp_user_feedback_conversation').on(table.conversation_id)],
);
