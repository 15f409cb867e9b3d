import type { Json, JsonObject } from '../data/json.ts';

export interface Choice {
  id: string;
  label: string;
  /** What the user may answer to pick it. */
  number: number;
}

/** The webhook's body. It has what a user may see, and no tool results. */
export interface DeliveredReply {
  type: 'reply';
  /** The same at each attempt, and also the `webhook-id` header. */
  id: string;
  /** When the turn was committed. */
  timestamp: string;
  conversationId: string;
  turn: number;
  /** The conversation's owner. */
  customer: { id: string } | null;
  /** The message that it answers, or else the kind of event that brought it. */
  messageId: string | null;
  event: string | null;
  success: boolean;
  errorCode: string | null;
  intent: string;
  state: string;
  /** With `JSON`, the text is a JSON document. */
  format: 'TEXT' | 'JSON' | 'ERROR';
  text: string;
  choices: Choice[];
  expects: JsonObject | null;
  responseKey: string | null;
  variables: Record<string, Json>;
  waitingFor: 'approval' | 'operator' | null;
  /** Who wrote the text. */
  from: 'assistant' | 'operator';
}
