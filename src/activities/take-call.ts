import { Context } from '@temporalio/activity';
import { throughOutage } from '../store/connection/outages.ts';
import type { LoadedEffect } from '../store/turns/load-turn.ts';
import type { HandedBack } from '../workflows/messages.ts';
import { NO_PLACE } from './call-queues.ts';
import { LeftToAnother } from './fitness.ts';
import type { Services } from './services.ts';

/** Makes the call if this worker has its code and a place for it. Otherwise it goes back to the workflow untried. */
export async function takeCall<T>(
  { fitness, queues }: Services,
  { request, activeVersion, versions }: LoadedEffect,
  call: () => Promise<T>,
): Promise<T | HandedBack | null> {
  const { info, cancellationSignal } = Context.current();
  const handedBack: HandedBack = { kind: 'handedBack', attempts: info.attempt - 1 };
  try {
    await throughOutage(cancellationSignal, () => fitness.require(activeVersion, versions));
  } catch (error) {
    if (!(error instanceof LeftToAnother)) throw error;
    // With nobody to take it, the turn waits in `advanceTurn`, whose retries do not grow the history.
    return error.verdict.leaveTo === 'running' ? handedBack : null;
  }
  const made = await queues.run(request, cancellationSignal, call);
  return made === NO_PLACE ? handedBack : made;
}
