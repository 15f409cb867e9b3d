import { z } from 'zod';
import { writeJson } from '../data/json.ts';
import type { InboxEntry } from '../store/turns/inbox.ts';
import { contextForUser, replyForUser } from './views.ts';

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
  responseKey: z.string().optional(),
  variables: z.record(z.string(), z.unknown()).optional().describe('Never for an end user'),
  waitingFor: z.enum(['approval', 'operator']).optional(),
  from: z.literal('operator').optional(),
});

export const pendingReply = z.object({ pending: z.literal(true), ...address, payload });

export type TurnReply = z.infer<typeof turnReply>;
export type PendingReply = z.infer<typeof pendingReply>;
export type Answer = TurnReply | PendingReply;

export function answerFrom(
  conversationId: string,
  messageId: string,
  { turn, reply }: InboxEntry,
  forUser = false,
): Answer {
  if (reply) {
    const { recoverable, modelCalls } = reply;
    const address = { conversationId, messageId, turn };
    if (forUser) {
      const context = writeJson(contextForUser(reply));
      return { ...replyForUser(reply), message: null, recoverable, modelCalls, ...address, context };
    }
    const { slotNames, context, ...shown } = reply;
    return Object.assign(shown, address, { context: writeJson(context) });
  }
  const value = 'I have your message and am still working on it. There is no need to send it again.';
  return { pending: true, conversationId, messageId, turn, payload: { type: 'TEXT', value } };
}
