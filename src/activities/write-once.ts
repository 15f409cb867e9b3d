import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EffectError, type Outcome } from '../effects/effects.ts';
import type { Json } from '../data/json.ts';
import type { Database } from '../store/connection/database.ts';
import type { PendingEffect } from '../store/turns/load-turn.ts';
import { throughOutage } from '../store/connection/outages.ts';
import { claimWrite, closeWrite, recordFailure, recordSuccess, type Write } from '../store/writes/writes.ts';
import type { CallOptions } from '../connectors/tools/toolbox.ts';
import type { Services } from './services.ts';

const LEASE_POLL_MS = 200;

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
    const claim = await throughOutage(cancelled, () => claimWrite(services.database, write, claimId));
    if (claim.kind === 'claimed') return await send(services, write, claimId, report);
    if (claim.kind === 'withheld') return { kind: 'unknown' };
    if (claim.kind !== 'busy') return claim;
    await sleep(LEASE_POLL_MS, undefined, { signal: cancelled });
  }
}

/** Cancellation does not reach this far: an answer that comes late is still the only proof of what happened. */
async function send(
  { database, toolbox, stopped }: Services,
  write: Write,
  claimId: string,
  report: CallOptions['onProgress'] | undefined,
): Promise<Outcome> {
  let result: Json;
  try {
    result = await toolbox.call(write.request, stopped, report);
  } catch (thrown) {
    const { failure: cause, verdict } = EffectError.from(thrown);
    const failure = { ...cause, final: !verdict.retryable };
    await throughOutage(stopped, () => recordFailure(database, write, claimId, failure, verdict.impact));
    const repeatable = write.request.safety === 'idempotent' || verdict.impact !== 'unknown';
    throw new EffectError(failure, { ...verdict, retryable: verdict.retryable && repeatable });
  }
  await throughOutage(stopped, () => recordSuccess(database, write, result));
  return { kind: 'succeeded', result };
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
