import { setTimeout as sleep } from 'node:timers/promises';
import type { UnknownOutcome } from '../../src/client/outcomes.ts';
import { hasValues, userOf, type Values } from './evidence.ts';
import type { Faults } from './faults.ts';
import type { Gateways } from './gateways.ts';
import type { Service } from './scenario.ts';

const ROUND_MS = 1500;
/** It is settled already, or could still be sent. */
const NOT_NOW = 409;

/** Settles unknown writes from the service's own log, through the admin API, until `playing` ends. */
export async function operate(
  gateways: Gateways,
  service: Service,
  faults: Faults,
  playing: Promise<unknown>,
  isTheirs: (conversationId: string) => boolean = () => true,
) {
  const settled = { succeeded: 0, failed: 0, ofThoseHeld: 0 };
  const over = playing.then(() => true);
  let listedBefore = new Set<string>();
  while (!(await Promise.race([over, sleep(ROUND_MS, false)]))) {
    const listing = await gateways.tryOnce<UnknownOutcome[]>('/admin/outcomes');
    if (!listing) continue;
    if (listing.status !== 200) throw new Error(`Outcomes were not listed: ${JSON.stringify(listing)}`);
    for (const { conversationId, writeKey, args, error } of listing.body) {
      const user = userOf(conversationId);
      // A write that is missing from the log has failed only if it can no longer arrive.
      if (!isTheirs(conversationId) || !listedBefore.has(writeKey) || faults.isWorkingFor(user)) continue;
      const write = service.writes.find(
        (made) => made.user === user && hasValues(args as Values, made.values),
      );
      // A call that only sends or checks a code is not in the log. Settled as failed, it is made again.
      const outcome = write ? 'succeeded' : 'failed';
      // Never repeated blindly: by then the user may have had it sent again.
      const answer = await gateways.tryOnce('/admin/outcomes/settle', {
        conversationId,
        writeKey,
        outcome,
        result: write?.result,
      });
      if (answer?.status === 200) {
        settled[outcome]++;
        settled.ofThoseHeld += Number(error?.code === 'HELD_AFTER_RESTORE');
      } else if (answer && answer.status !== NOT_NOW)
        throw new Error(`A write was not settled: ${JSON.stringify(answer)}`);
    }
    listedBefore = new Set(listing.body.map(({ writeKey }) => writeKey));
  }
  return settled;
}
