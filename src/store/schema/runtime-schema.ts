/** ConvEngine 2.0.9's four runtime tables, with Turnkeep's columns last, and then Turnkeep's own tables. */
import { sql } from 'drizzle-orm';
import {
  bigserial,
  boolean,
  check,
  customType,
  index,
  integer,
  numeric,
  pgTable,
  primaryKey,
  real,
  text,
  timestamp,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { json, jsonb } from './json-columns.ts';

const id = () => bigserial({ mode: 'number' }).primaryKey();
const tsvector = customType<{ data: string }>({ dataType: () => 'tsvector' });
const instant = () => timestamp({ withTimezone: true });
const now = () => instant().notNull().defaultNow();
const counter = () => integer().notNull().default(0);
const scope = () => ({
  intent_code: text().notNull().default('UNKNOWN'),
  state_code: text().notNull().default('UNKNOWN'),
});
export const conversation = () =>
  text()
    .notNull()
    .references(() => ceConversation.conversation_id, { onDelete: 'cascade' });

export const ceConversation = pgTable(
  'ce_conversation',
  {
    conversation_id: text().primaryKey(),
    status: text().notNull().default('RUNNING'),
    ...scope(),
    context_json: jsonb().notNull().default({}),
    input_params_json: jsonb().notNull().default({}),
    last_user_text: text(),
    last_assistant_json: jsonb(),
    created_at: now(),
    updated_at: now(),
    nonce: uuid().notNull().defaultRandom(),
    /** How many messages were accepted. The nth becomes turn n. */
    accepted: counter(),
    /** The last committed turn. */
    turn: counter(),
    /** The last of those that answered a caller's message, and the last that had anything to say. */
    answered_turn: counter(),
    spoken_turn: counter(),
    /** Goes up at each suspension and commit. A save that began from an older one changes nothing. */
    revision: counter(),
    /** The engine's state. The columns above show parts of it, and are never read back. */
    state_json: json(),
    /** The model's summary of earlier turns, which arrives between turns. */
    digest: json(),
    /** The last reply asked for a secret, so the next message is signalled without its text. */
    expects_secret: boolean().notNull().default(false),
    /** When a timer event is due. It is cleared once that is in the inbox. */
    wake_at: instant(),
    /** The end user whose conversation it is. */
    owner: text(),
    /** What it waits for an operator to do: a list of `{kind: 'approval' | 'handoff', since, ...}`, or null. */
    attention: jsonb(),
    /** Set after a restore, to the last message that the backup had. Until it is cleared, writes wait for review. */
    restored_turn: integer(),
  },
  (table) => [
    index('ce_conversation_wake')
      .on(table.wake_at)
      .where(sql`wake_at is not null`),
    index('ce_conversation_activity').on(table.updated_at, table.conversation_id),
    index('ce_conversation_attention')
      .on(table.conversation_id)
      .where(sql`attention is not null`),
  ],
);

export const ceConversationHistory = pgTable(
  'ce_conversation_history',
  {
    history_id: id(),
    conversation_id: conversation(),
    user_input: text().notNull(),
    assistant_output: jsonb(),
    created_at: now(),
    modified_at: now(),
    turn: integer().notNull(),
    /** For recall. A search stays within one conversation, so it needs no index of its own. */
    words: tsvector().generatedAlwaysAs(
      sql`to_tsvector('english', left(user_input || ' ' || coalesce(assistant_output ->> 'value', ''), 40000))`,
    ),
  },
  (table) => [uniqueIndex('ce_conversation_history_turn').on(table.conversation_id, table.turn)],
);

export const ceAudit = pgTable(
  'ce_audit',
  {
    /** Taken under the conversation's row lock, so a reader's cursor never passes a row still to come. */
    audit_id: id(),
    conversation_id: conversation(),
    stage: text().notNull(),
    payload_json: jsonb().notNull(),
    created_at: now(),
    turn: integer(),
    step: text(),
    /** Keeps an event that belongs to no turn from being stored twice. */
    event_key: text(),
  },
  (table) => [
    index('ce_audit_conversation').on(table.conversation_id, table.audit_id),
    uniqueIndex('ce_audit_event_key')
      .on(table.conversation_id, table.event_key)
      .where(sql`event_key is not null`),
  ],
);

export const ceLlmCallLog = pgTable(
  'ce_llm_call_log',
  {
    llm_call_id: id(),
    conversation_id: conversation(),
    ...scope(),
    provider: text().notNull(),
    model: text().notNull(),
    temperature: numeric({ precision: 3, scale: 2, mode: 'number' }),
    prompt_text: text().notNull(),
    user_context: text().notNull().default(''),
    response_text: text(),
    success: boolean().notNull(),
    error_message: text(),
    created_at: now(),
    turn: integer(),
    purpose: text(),
    prompt_tokens: integer(),
    completion_tokens: integer(),
    latency_ms: integer(),
  },
  (table) => [index('ce_llm_call_log_conversation').on(table.conversation_id)],
);

/** One row for each accepted message or event, which goes on to hold its turn's journal and reply. */
export const ceInbox = pgTable(
  'ce_inbox',
  {
    conversation_id: conversation(),
    message_id: text().notNull(),
    turn: integer().notNull(),
    seen_turn: integer(),
    content_hash: text().notNull(),
    message: json().notNull(),
    /** The caller's. At the commit, those that the engine did not keep are dropped. */
    input_params: json(),
    accepted_at: now(),
    /** The W3C trace context of the request that brought it. */
    traceparent: text(),
    /** When to signal the workflow again, and how often that was done. */
    signal_at: instant()
      .notNull()
      .default(sql`now() + interval '2 seconds'`),
    signals: counter(),
    /** What a re-run of the turn must not see change: version, clock, and whether there is a model. */
    pin: json(),
    journal: json(),
    /** How many of the turn's events are in `ce_audit`. */
    audited: counter(),
    timings: json(),
    save_ms: real(),
    reply: json(),
    answered_at: instant(),
  },
  (table) => [
    primaryKey({ columns: [table.conversation_id, table.message_id] }),
    uniqueIndex('ce_inbox_turn').on(table.conversation_id, table.turn),
    index('ce_inbox_unanswered')
      .on(table.signal_at)
      .where(sql`answered_at is null`),
  ],
);

/** One row for each write, claimed before it is sent. */
export const ceEffect = pgTable(
  'ce_effect',
  {
    conversation_id: conversation(),
    write_key: text().notNull(),
    tool: text().notNull(),
    safety: text().notNull(),
    args: json().notNull(),
    status: text().notNull(),
    /** The latest attempt, the turn it ran in, and when its call must have ended. */
    claim_id: uuid(),
    turn: integer().notNull(),
    lease_until: instant(),
    /** Until when an attempt before the latest, which has not reported, could still send. */
    earlier_lease_until: instant(),
    /** An attempt before the latest may have been sent. */
    maybe_sent: boolean().notNull().default(false),
    /** Turns up to this one have been told the outcome, and may no longer claim. */
    closed_turn: counter(),
    /** An operator has settled it, since the last restore if there was one. */
    reviewed: boolean().notNull().default(false),
    result: json(),
    error: json(),
    created_at: now(),
    updated_at: now(),
  },
  (table) => [
    primaryKey({ columns: [table.conversation_id, table.write_key] }),
    uniqueIndex('ce_effect_one_unsettled')
      .on(table.conversation_id, table.tool)
      .where(sql`status in ('started', 'unknown')`),
    check('ce_effect_status', sql`status in ('started', 'succeeded', 'failed', 'unknown')`),
  ],
);

/** An attempt that was written off and then reported that it had sent, so that the write may have been made twice. */
export const ceStrayAttempt = pgTable(
  'ce_stray_attempt',
  {
    conversation_id: conversation(),
    claim_id: uuid().notNull(),
    write_key: text().notNull(),
    /** Its success, or else why it has no answer. */
    result: json(),
    error: json(),
    created_at: now(),
    dismissed_at: instant(),
  },
  (table) => [primaryKey({ columns: [table.conversation_id, table.claim_id] })],
);

/** The workers of the last day. */
export const ceWorker = pgTable('ce_worker', {
  worker_id: uuid().primaryKey(),
  seen_at: now(),
  stopped: boolean().notNull().default(false),
  /** The names of its packs' code and connections, and those without which it cannot run the active version. */
  provides: jsonb().notNull().default([]),
  lacks: jsonb().notNull().default([]),
});
