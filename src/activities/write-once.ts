import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EffectError, type Outcome } from '../effects/effects.ts';
import type { Json } from '../data/json.ts';
import { stopwatch } from '../data/stopwatch.ts';
import type { Database } from '../store/connection/database.ts';
import type { PendingEffect } from '../store/turns/load-turn.ts';
import { throughOutage } from '../store/connection/outages.ts';
import {
  claimWrite,
  closeWrite,
  LEASE_MARGIN_MS,
  recordFailure,
  recordSuccess,
  type Recorded,
  type Write,
} from '../store/writes/writes.ts';
import type { CallOptions } from '../connectors/tools/toolbox.ts';
import type { Services } from './services.ts';

const LEASE_POLL_MS = 200;
/** Node's timers can fire a little early. */
const TIMER_SLACK_MS = 20;

interface Lease {
  claimId: string;
  /** Counted from before the claim was asked for, so it is never less than the database's count. */
  ageMs(this: void): number;
  /** When the lease of any earlier attempt ends, on this process's monotonic clock. */
  earlierEndsAt: number;
}

export function writeIn({ conversationId, turn, request }: PendingEffect): Write | undefined {
  if (request.kind === 'model' || !request.writeKey) return undefined;
  return { conversationId, turn, request, key: request.writeKey };
}

/** One attempt at a write: claim, call, record. `cancelled` aborts when Temporal has given up on the attempt. */
export async function attemptWrite(
  services: Services,
  write: Write,
  cancelled: AbortSignal,
  report?: CallOptions['onProgress'],
): Promise<Outcome> {
  const claimId = randomUUID();
  for (;;) {
    const [ageMs, claim] = await throughOutage(
      cancelled,
      async () => [stopwatch(), await claimWrite(services.database, write, claimId)] as const,
    );
    if (claim.kind === 'claimed') {
      const earlierEndsAt = performance.now() + claim.earlierMs;
      return await send(services, write, { claimId, ageMs, earlierEndsAt }, report);
    }
    if (claim.kind === 'withheld') return { kind: 'unknown' };
    if (claim.kind !== 'busy') return claim;
    await sleep(LEASE_POLL_MS, undefined, { signal: cancelled });
  }
}

/** Cancellation does not reach this far: an answer that comes late is still the only proof of what happened. */
async function send(
  { database, toolbox, stopped, log }: Services,
  write: Write,
  lease: Lease,
  report: CallOptions['onProgress'] | undefined,
): Promise<Outcome> {
  const { conversationId, key, request } = write;
  const record = async (statement: () => Promise<Recorded>): Promise<void> => {
    if ((await throughOutage(stopped, statement)).stray)
      log.error({ conversationId, effect: request.name, writeKey: key }, 'A write may have been made twice');
  };
  let result: Json;
  try {
    result = await toolbox.call(
      { ...request, timeoutMs: timeLeft(lease, request.timeoutMs) },
      stopped,
      report,
    );
  } catch (thrown) {
    const { failure: cause, verdict } = EffectError.from(thrown);
    const failure = { ...cause, final: !verdict.retryable };
    // The ledger takes a refusal as the write's fate only once no earlier attempt could still send.
    const earlierMs = lease.earlierEndsAt - performance.now();
    if (verdict.impact === 'refused' && earlierMs > 0)
      await sleep(earlierMs + TIMER_SLACK_MS, undefined, { signal: stopped }).catch(() => {});
    await record(() => recordFailure(database, write, lease.claimId, failure, verdict.impact));
    const repeatable = request.safety === 'idempotent' || verdict.impact !== 'unknown';
    throw new EffectError(failure, { ...verdict, retryable: verdict.retryable && repeatable });
  }
  await record(() => recordSuccess(database, write, lease.claimId, result));
  return { kind: 'succeeded', result };
}

/** The call's timeout, shortened so that it ends within the lease. With under half of it left, nothing is sent. */
function timeLeft({ ageMs }: Lease, timeoutMs: number): number {
  const leftMs = Math.floor(timeoutMs + LEASE_MARGIN_MS / 2 - ageMs());
  if (leftMs >= timeoutMs / 2) return Math.min(leftMs, timeoutMs);
  const message = 'The call was not sent, because its worker was held up for too long after claiming it.';
  throw new EffectError({ code: 'LEASE_OVER', message }, { retryable: true, impact: 'none' });
}

/** What goes in the journal. An activity that did not succeed knows only its last attempt; the ledger knows all. */
export async function finalOutcome(
  database: Database,
  effect: PendingEffect,
  reported: Outcome,
): Promise<Outcome> {
  const write = writeIn(effect);
  if (!write || reported.kind === 'succeeded') return reported;
  const { status, result, error } = await closeWrite(database, write);
  if (status === 'succeeded') return { kind: 'succeeded', result };
  if (status !== 'failed') return { kind: 'unknown' };
  if (reported.kind !== 'unknown') return reported;
  return {
    kind: 'failed',
    error: error ?? { code: 'NOT_SENT', message: 'The call was not sent.', final: false },
  };
}
