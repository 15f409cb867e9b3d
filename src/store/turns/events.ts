/** An event ends a long wait. It takes a turn through the inbox, whatever the number of unanswered messages. */
import type { ConversationEvent } from '../../engine/index.ts';
import type { Database, Parameter } from '../connection/database.ts';
import type { MessageContent } from './inbox.ts';
import { jsonText } from '../connection/json-text.ts';
import { isUniqueViolation } from '../connection/outages.ts';

export const WAKE_AT_MS = 'ceil(extract(epoch from wake_at) * 1000)::float8';

/**
 * The part of a statement that adds the event of `eventParameters`, as `added`, if `condition` holds. It is due a
 * signal at once, so the sweeper sends one where the caller cannot.
 */
export const addEvent = (condition: string): string => `
  place as (
    update ce_conversation set accepted = accepted + 1
    where conversation_id = $1 and ${condition}
      and not exists (select from ce_inbox where conversation_id = $1 and message_id = $2)
    returning accepted
  ), added as (
    insert into ce_inbox (conversation_id, message_id, turn, content_hash, message, signal_at)
    select $1, $2, accepted, '', $3::json, now() from place
    returning turn
  )`;

/** `$1` to `$3`. A caller's message id is ASCII, so none can take or name an event's. */
export function eventParameters(
  conversationId: string,
  name: string,
  event: ConversationEvent,
  notBefore?: number,
): Parameter[] {
  const content: MessageContent = { text: '', event, notBefore };
  return [conversationId, `§${event.kind}/${name}`, jsonText(content)];
}

/** A twin that the statement's snapshot missed has taken the key. */
export async function raise(database: Database, condition: string, parameters: Parameter[]): Promise<void> {
  await database
    .query(`with ${addEvent(condition)} select from added`, parameters)
    .catch((error: unknown) => {
      if (!isUniqueViolation(error)) throw error;
    });
}

/** Only the first for each wait counts. */
export function raiseCallback(
  database: Database,
  conversationId: string,
  event: Extract<ConversationEvent, { kind: 'callback' }>,
): Promise<void> {
  return raise(database, 'true', eventParameters(conversationId, event.wait, event));
}

/** Turns a `wake_at` that is due into one event for that instant. Safe to repeat, and to cut short. */
export async function raiseTimer(database: Database, conversationId: string, at: number): Promise<void> {
  const event = eventParameters(conversationId, `${at}`, { kind: 'timer' }, at);
  await raise(database, `${WAKE_AT_MS} = $4::float8`, [...event, at]);
  await database.query(
    `update ce_conversation set wake_at = null where conversation_id = $1 and ${WAKE_AT_MS} = $2::float8
       and exists (select from ce_inbox where conversation_id = $1 and message_id = $3)`,
    [conversationId, at, event[1]!],
  );
}

/** Conversations whose workflow should have woken by now. */
export function overdueTimers(
  database: Database,
  limit: number,
): Promise<{ conversationId: string; at: number }[]> {
  return database.query(
    `select conversation_id as "conversationId", ${WAKE_AT_MS} as at from ce_conversation
     where wake_at <= now() - interval '1 second' order by wake_at limit $1`,
    [limit],
  );
}

export async function readNonce(database: Database, conversationId: string): Promise<string | undefined> {
  const [row] = await database.query<{ nonce: string }>(
    'select nonce from ce_conversation where conversation_id = $1',
    [conversationId],
  );
  return row?.nonce;
}
