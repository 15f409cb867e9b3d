import type { ConversationEvent, Reply } from '../../engine/index.ts';
import { epochMs, rangeReader } from './ranges.ts';

export interface Exchange {
  turn: number;
  messageId: string;
  message: string;
  event: ConversationEvent['kind'] | null;
  acceptedAt: number;
  /** These two are null until the turn commits. */
  answeredAt: number | null;
  reply: Reply | null;
}

/**
 * From the inbox, which unlike `ce_conversation_history` also has the turns that failed or still wait. An event
 * shows only once it has had something to say.
 */
export const readTranscript = rangeReader<Exchange>(
  'ce_inbox',
  'turn',
  `turn, message_id as "messageId", message ->> 'text' as message, message -> 'event' ->> 'kind' as event, reply,
   ${epochMs('accepted_at')} as "acceptedAt", ${epochMs('answered_at')} as "answeredAt"`,
  `(message -> 'event' is null or reply -> 'payload' ->> 'value' <> '')`,
);
