import { z } from 'zod';
import type { Database } from '../store/connection/database.ts';
import { saveFeedback } from '../store/records/feedback.ts';
import { conversationId, MAX_TURN, messageId, parse, requireStorable } from './message-request.ts';
import { refuseStranger } from './ownership.ts';
import { Refusal } from './refusal.ts';

const TYPE_PROBLEM = 'must be THUMBS_UP or THUMBS_DOWN';

export const feedbackRequest = z
  .object(
    {
      conversationId,
      feedbackType: z
        .string(TYPE_PROBLEM)
        .trim()
        .toUpperCase()
        .refine((type) => type === 'THUMBS_UP' || type === 'THUMBS_DOWN', TYPE_PROBLEM)
        .describe('THUMBS_UP or THUMBS_DOWN, in any letter case'),
      turn: z.int('must be a turn number').min(1).max(MAX_TURN).nullish(),
      messageId: messageId.nullish(),
      assistantResponse: z.string('must be a string').nullish(),
      metadata: z.record(z.string(), z.unknown(), 'must be an object').nullish(),
    },
    'The request must be a JSON object',
  )
  .superRefine(requireStorable);

export const feedbackReceipt = z.object({
  success: z.literal(true),
  feedbackId: z.int(),
  turn: z.int().describe('The turn that was rated'),
  capturedQueryKnowledgeCount: z.literal(0),
  capturedUserQueryKnowledgeCount: z.literal(0),
  embeddedUserQueryKnowledgeCount: z.literal(0),
  message: z.string(),
});

export type FeedbackRequest = z.infer<typeof feedbackRequest>;
export type FeedbackReceipt = z.infer<typeof feedbackReceipt>;

export async function giveFeedback(
  database: Database,
  request: FeedbackRequest,
  owner?: string,
): Promise<FeedbackReceipt> {
  const saved = await saveFeedback(database, parse(feedbackRequest, request), owner);
  if (!saved) {
    await refuseStranger(database, request.conversationId, owner);
    throw new Refusal('NOT_FOUND', 'This conversation has no such reply to rate.');
  }
  return {
    success: true,
    ...saved,
    capturedQueryKnowledgeCount: 0,
    capturedUserQueryKnowledgeCount: 0,
    embeddedUserQueryKnowledgeCount: 0,
    message: 'The feedback is saved.',
  };
}
