/** What an operator does about replies that the webhook does not take. */
import { z } from 'zod';
import { conversationId, MAX_TURN, requireStorable } from '../client/message-request.ts';
import { Refusal } from '../client/refusal.ts';
import type { Database } from '../store/connection/database.ts';
import { failingReplies, retryNow, skipReply } from '../store/operations/outbox.ts';

export const MOST_LISTED = 1000;

export const failingDelivery = z.object({
  conversationId: z.string(),
  turn: z.int(),
  attempts: z.int(),
  error: z.string(),
  behind: z.int().describe('How many later replies wait behind it'),
  answeredAt: z.string(),
  nextAttemptAt: z.string(),
});

export const retryRequest = z.object({ conversationId: conversationId.optional() });

export const skipRequest = z
  .object({
    conversationId,
    turn: z.int('must be a turn number').min(1).max(MAX_TURN),
    note: z.string().max(2000).optional(),
  })
  .superRefine(requireStorable);

export async function listFailing(
  database: Database,
  { conversationId, limit = MOST_LISTED }: { conversationId?: string; limit?: number },
): Promise<z.infer<typeof failingDelivery>[]> {
  const rows = await failingReplies(database, conversationId, limit);
  return rows.map(({ answeredAt, dueAt, ...rest }) => ({
    ...rest,
    answeredAt: new Date(answeredAt).toISOString(),
    nextAttemptAt: new Date(dueAt).toISOString(),
  }));
}

export async function retryFailing(
  database: Database,
  { conversationId }: z.infer<typeof retryRequest>,
): Promise<{ retried: number }> {
  return { retried: await retryNow(database, conversationId) };
}

export async function skipDelivery(
  database: Database,
  request: z.infer<typeof skipRequest>,
  by: string,
): Promise<{ skipped: true }> {
  if (await skipReply(database, { ...request, by })) return { skipped: true };
  throw new Refusal('NOT_FOUND', "This turn's reply is not the conversation's next to be delivered.");
}
