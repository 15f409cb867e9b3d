import { z } from 'zod';
import type { InboxEntry } from '../store/inbox.ts';

const address = { conversationId: z.string(), messageId: z.string(), turn: z.int() };
const payload = z.object({ type: z.enum(['TEXT', 'JSON', 'ERROR']), value: z.string() });

export const turnReply = z.object({
  success: z.boolean(),
  ...address,
  intent: z.string(),
  state: z.string(),
  payload,
  context: z.string().describe('A JSON object, as text'),
  errorCode: z.string().nullable(),
  message: z.string().nullable(),
  recoverable: z.boolean(),
  modelCalls: z.int(),
  choices: z.array(z.unknown()).optional(),
  expects: z.record(z.string(), z.unknown()).optional(),
});

export const pendingReply = z.object({ pending: z.literal(true), ...address, payload });

export type TurnReply = z.infer<typeof turnReply>;
export type PendingReply = z.infer<typeof pendingReply>;
export type Answer = TurnReply | PendingReply;

export function answerFrom(conversationId: string, messageId: string, { turn, reply }: InboxEntry): Answer {
  if (reply) return { ...reply, conversationId, messageId, turn, context: JSON.stringify(reply.context) };
  const value = 'I have your message and am still working on it. There is no need to send it again.';
  return { pending: true, conversationId, messageId, turn, payload: { type: 'TEXT', value } };
}
