import type { Reply } from '../engine/turn-contract.ts';
import { epochMs, rangeReader } from './ranges.ts';

export interface Exchange {
  turn: number;
  messageId: string;
  message: string;
  acceptedAt: number;
  /** These two are null until the turn commits. */
  answeredAt: number | null;
  reply: Reply | null;
}

/** From the inbox, which unlike `ce_conversation_history` also has the turns that failed or still wait. */
export const readTranscript = rangeReader<Exchange>(
  'ce_inbox',
  'turn',
  `turn, message_id as "messageId", message ->> 'text' as message, reply,
   ${epochMs('accepted_at')} as "acceptedAt", ${epochMs('answered_at')} as "answeredAt"`,
);
