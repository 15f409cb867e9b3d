/** What ends a long wait from outside: a tool's callback, or an operator's word on an unknown write. */
import { timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { callbackSignature } from '../engine/index.ts';
import { nestsTooDeep, RESULT_LIMIT_LEVELS } from '../effects/effects.ts';
import { writeJson, type Json } from '../data/json.ts';
import type { Database } from '../store/connection/database.ts';
import { raiseCallback, readNonce } from '../store/turns/events.ts';
import { dismissStrayAttempts, listStrayAttempts } from '../store/writes/stray-attempts.ts';
import { findWrite, listUnknownWrites, settleWrite } from '../store/writes/unknown-writes.ts';
import { conversationId, parse, requireWithinSize } from './message-request.ts';
import { Refusal } from './refusal.ts';

export const MOST_LISTED = 1000;

const toolResult = z
  .unknown()
  .refine((result) => !nestsTooDeep(result), `is nested more than ${RESULT_LIMIT_LEVELS} deep`);

export const unknownOutcome = z.object({
  conversationId: z.string(),
  writeKey: z.string().describe('Sent to the other side as its idempotency key'),
  tool: z.string(),
  safety: z.string(),
  args: z.unknown(),
  turn: z.int(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  sentAt: z.string(),
});

export const strayAttempt = z.object({
  conversationId: z.string(),
  writeKey: z.string(),
  tool: z.string(),
  args: z.unknown(),
  result: z.unknown().describe('Its answer, if it succeeded'),
  error: z.object({ code: z.string(), message: z.string() }).nullable().describe('Why it has no answer'),
  recordedResult: z.unknown().describe('What the conversation went on with. It may be the same answer.'),
  reportedAt: z.string(),
});

const writeKey = z.string().regex(/^[\w-]{1,128}$/, 'must be a key from the list of outcomes');

export const dismissRequest = z.object({ conversationId, writeKey });

export const settleRequest = z
  .object({
    conversationId,
    writeKey,
    outcome: z.enum(['succeeded', 'failed'], 'must be succeeded or failed'),
    result: toolResult.optional().describe('What the tool would have given, after its result_mapping'),
    note: z.string().max(1000).optional(),
  })
  .refine(({ outcome, result }) => (outcome === 'succeeded') === (result !== undefined), {
    path: ['result'],
    error: 'is needed for a write that succeeded, and not allowed for one that failed',
  });

export const settleReceipt = z.object({
  tool: z.string(),
  outcome: z.enum(['succeeded', 'failed']),
  turn: z.int().describe('The turn in which the flow goes on'),
});

export type UnknownOutcome = z.infer<typeof unknownOutcome>;
export type StrayAttempt = z.infer<typeof strayAttempt>;
export type SettleRequest = z.infer<typeof settleRequest>;
export type SettleReceipt = z.infer<typeof settleReceipt>;

export interface OutcomeQuery {
  conversationId?: string;
  limit?: number;
}

export interface CallbackAddress {
  conversationId: string;
  wait: string;
  signature: string;
}

export async function listOutcomes(database: Database, query: OutcomeQuery): Promise<UnknownOutcome[]> {
  const writes = await listUnknownWrites(database, { ...query, limit: query.limit ?? MOST_LISTED });
  return writes.map((write) =>
    unknownOutcome.parse({ ...write, sentAt: new Date(write.sentAt).toISOString() }),
  );
}

export async function settleOutcome(database: Database, request: SettleRequest): Promise<SettleReceipt> {
  const { conversationId, writeKey, outcome, result = null, note = null } = parse(settleRequest, request);
  requireWithinSize(writeJson(result));
  const write = await findWrite(database, conversationId, writeKey);
  if (!write) throw new Refusal('NOT_FOUND', 'This conversation has no write with this key.');
  const { tool } = write;
  const turn = await settleWrite(
    database,
    { conversationId, writeKey, tool, outcome },
    { result: result as Json, note },
  );
  if (turn !== undefined) return { tool, outcome, turn };
  const { status, leasedSeconds } = (await findWrite(database, conversationId, writeKey)) ?? write;
  if (status === 'unknown') {
    throw new Refusal(
      'MAY_STILL_BE_SENT',
      `A worker that has not reported could still send this write. Wait ${Math.max(leasedSeconds, 1)} s, ` +
        'then look at the other side again.',
    );
  }
  throw new Refusal(
    'OUTCOME_NOT_UNKNOWN',
    status === 'succeeded' || status === 'failed'
      ? `This write is already settled: it ${status}.`
      : 'This write is being sent now. Wait for its timeout, then look again.',
  );
}

export async function listStrays(database: Database, query: OutcomeQuery): Promise<StrayAttempt[]> {
  const strays = await listStrayAttempts(database, { ...query, limit: query.limit ?? MOST_LISTED });
  return strays.map((stray) =>
    strayAttempt.parse({ ...stray, reportedAt: new Date(stray.reportedAt).toISOString() }),
  );
}

export async function dismissStrays(
  database: Database,
  request: z.infer<typeof dismissRequest>,
): Promise<{ dismissed: number }> {
  const dismissed = await dismissStrayAttempts(database, request.conversationId, request.writeKey);
  if (dismissed > 0) return { dismissed };
  throw new Refusal('NOT_FOUND', 'This conversation has no stray attempt with this key.');
}

/** An unknown conversation takes the same work and gets the same answer as a wrong signature. */
export async function acceptCallback(
  database: Database,
  address: CallbackAddress,
  body: unknown,
): Promise<void> {
  const { wait, signature } = address;
  const id = conversationId.safeParse(address.conversationId).data;
  const nonce = id && (await readNonce(database, id));
  const [given, expected] = [Buffer.from(signature), Buffer.from(callbackSignature(nonce ?? '', wait))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected) || !id || !nonce) {
    throw new Refusal('NOT_FOUND', 'This is not a callback address that Turnkeep gave out.');
  }
  const { result } = parse(z.object({ result: toolResult }), { result: body ?? {} });
  await raiseCallback(database, id, { kind: 'callback', wait, result: result as Json });
}
