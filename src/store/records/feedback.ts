import type { Database } from '../connection/database.ts';
import { ring } from '../connection/doorbell.ts';
import { jsonText } from '../connection/json-text.ts';
import { ownedBy } from '../turns/owners.ts';

export interface Feedback {
  conversationId: string;
  feedbackType: string;
  turn?: number | null;
  messageId?: string | null;
  assistantResponse?: string | null;
  metadata?: object | null;
}

// The rated turn is the one named, else the one with this message id, else a recent one with this reply, else
// the last. The lock is the one under which every audit id of the conversation is taken.
const SAVE = `
  with locked as (
    select spoken_turn as turn from ce_conversation where conversation_id = $1 and ${ownedBy('$7')}
    for no key update
  ), chosen as materialized (
    select coalesce(
      $3::int,
      (select turn from ce_inbox where conversation_id = $1 and message_id = $4),
      (select max(turn) from ce_inbox where conversation_id = $1 and turn between locked.turn - 50 and locked.turn
        and reply -> 'payload' ->> 'value' = $5),
      locked.turn
    ) as turn from locked
  ), saved as (
    insert into ce_mcp_user_feedback (conversation_id, feedback_type, turn, message_id, intent_code, state_code,
      user_query, assistant_response, mcp_tool_code, metadata_json)
    select $1, $2::text, turn, $4, reply ->> 'intent', reply ->> 'state', message ->> 'text',
      coalesce($5, reply -> 'payload' ->> 'value'), reply #>> '{context,mcp,observations,-1,toolCode}', $6::jsonb
    from ce_inbox where conversation_id = $1 and turn = (select turn from chosen) and reply is not null
    returning *
  ), audit as (
    insert into ce_audit (conversation_id, stage, payload_json)
    select $1, 'MCP_USER_FEEDBACK', jsonb_build_object('feedbackId', feedback_id, 'feedbackType', feedback_type,
      'turn', turn, 'messageId', message_id, 'intent', intent_code, 'state', state_code)
    from saved
  )
  select feedback_id::float8 as "feedbackId", turn from saved`;

/** Undefined if there is no such reply to rate. */
export async function saveFeedback(
  database: Database,
  { conversationId, feedbackType, turn, messageId, assistantResponse, metadata }: Feedback,
  owner?: string,
): Promise<{ feedbackId: number; turn: number } | undefined> {
  const [saved] = await database.query<{ feedbackId: number; turn: number }>(SAVE, [
    conversationId,
    feedbackType,
    turn ?? null,
    messageId ?? null,
    assistantResponse ?? null,
    metadata ? jsonText(metadata) : null,
    owner ?? null,
  ]);
  if (saved) void ring(database, conversationId, saved.turn);
  return saved;
}
