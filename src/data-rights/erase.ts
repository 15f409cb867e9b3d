import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal } from '../client/refusal.ts';
import { inLine } from '../client/row-queue.ts';
import { SIGNAL_MS } from '../client/temporal.ts';
import { deleteConversation, type OpenWrite } from '../store/operations/erasure.ts';
import type { Holdings } from './export.ts';

/** How long to wait for Temporal, which deletes in the background. */
const PATIENCE_MS = 20_000;
const POLL_MS = 250;

export const eraseRequest = z.strictObject({
  force: z
    .boolean()
    .optional()
    .describe('Erase it although a write is open. The answer then lists the write.'),
});

export const eraseReceipt = z.object({
  conversationId: z.string(),
  found: z.boolean().describe('False if there was nothing to erase, as after an earlier erase.'),
  runs: z.int().describe('The Temporal runs that were deleted.'),
  pendingRuns: z.int().describe('How many of those Temporal has yet to remove. Repeat the call to see.'),
  abandonedWrites: z.array(z.object({ writeKey: z.string(), tool: z.string(), status: z.string() })),
});

export type EraseReceipt = z.infer<typeof eraseReceipt>;

/**
 * Deletes the rows, and then the runs. A signal that was on its way would start a new run and put its message back,
 * so both are deleted again until no such signal can arrive.
 */
export async function eraseConversation(
  { database, runs }: Holdings,
  conversationId: string,
  { force = false }: z.infer<typeof eraseRequest>,
): Promise<EraseReceipt> {
  const deleted = new Set<string>();
  const abandonedWrites: OpenWrite[] = [];
  const began = Date.now();
  let quietAt = began;
  let found = false;
  for (let first = true; ; first = false) {
    const late = Date.now() >= quietAt;
    // Asked first, so that nothing is changed while Temporal is out of reach.
    const present = await runs.list(conversationId);
    const rows = await inLine(database, conversationId, () =>
      deleteConversation(database, conversationId, force),
    );
    if (!rows.deleted && rows.openWrites.length > 0) throw openWritesRefusal(rows.openWrites);
    found ||= rows.deleted || present.length > 0;
    abandonedWrites.push(...rows.openWrites);
    if (first && rows.lively) quietAt = Date.now() + SIGNAL_MS;
    // Oldest first, as each run leads to the one before it.
    const fresh = present.filter((runId) => !deleted.has(runId));
    for (const runId of fresh) {
      await runs.delete(conversationId, runId);
      deleted.add(runId);
    }
    const settled = late && !rows.deleted && fresh.length === 0;
    const overdue = Date.now() - began > PATIENCE_MS;
    if (settled && (present.length === 0 || overdue))
      return { conversationId, found, runs: deleted.size, pendingRuns: present.length, abandonedWrites };
    if (Date.now() - began > 2 * PATIENCE_MS && !first)
      throw new Refusal(
        'UNAVAILABLE',
        'The conversation keeps getting messages. Stop their sender, and erase it again.',
      );
    await sleep(POLL_MS);
  }
}

function openWritesRefusal(writes: OpenWrite[]): Refusal {
  const listed = writes.map(({ tool, writeKey, status }) => `${tool} ${writeKey} (${status})`).join(', ');
  return new Refusal(
    'WRITES_UNSETTLED',
    `The conversation has a write that is under way or whose outcome is unknown: ${listed}. ` +
      'Wait for its turn to end, settle it, or erase with force.',
  );
}
