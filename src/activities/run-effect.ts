import { ApplicationFailure } from '@temporalio/activity';
import { EffectError, type Outcome, type RetryPolicy } from '../effects/effects.ts';
import { storable, storableText } from '../data/json.ts';
import { loadPendingEffect, type LoadedEffect, type PendingEffect } from '../store/turns/load-turn.ts';
import { throughOutage } from '../store/connection/outages.ts';
import type { EffectCall, HandedBack } from '../workflows/messages.ts';
import { attemptModel } from './call-model.ts';
import { showingProgress } from './call-progress.ts';
import { packed } from './carried.ts';
import { observeAttempt } from './observe.ts';
import type { Services } from './services.ts';
import { takeCall } from './take-call.ts';
import { attemptWrite, writeIn } from './write-once.ts';

/** A user is waiting, so a longer Retry-After than this, or the policy's own longest pause, ends the retries. */
const LONGEST_RETRY_AFTER_MS = 30_000;
const MESSAGE_CHARACTERS = 2000;

/** One attempt at an effect. The request is read from the journal, so a stale workflow has nothing to resend. */
export async function runEffect(
  services: Services,
  { conversationId, messageId, key }: EffectCall,
  cancelled: AbortSignal,
): Promise<Outcome | HandedBack | null> {
  const effect = await throughOutage(cancelled, () =>
    loadPendingEffect(services.database, conversationId, messageId, key),
  );
  if (!effect) return null;
  return await attempt(services, effect, cancelled);
}

export function attempt(
  services: Services,
  effect: LoadedEffect,
  cancelled: AbortSignal,
): Promise<Outcome | HandedBack | null> {
  return takeCall(services, effect, async () => {
    // A write may have to wait out another attempt, which has the same timeout.
    services.allow(effect.request.timeoutMs * (writeIn(effect) ? 2 : 1));
    try {
      return packed(await observeAttempt(services.log, effect, () => call(services, effect, cancelled)));
    } catch (error) {
      throw forTemporal(EffectError.from(error), effect.request.retry);
    }
  });
}

async function call(services: Services, effect: PendingEffect, cancelled: AbortSignal): Promise<Outcome> {
  const { request } = effect;
  if (request.kind === 'model') return await attemptModel(services, effect, request, cancelled);
  const write = writeIn(effect);
  return await showingProgress(services, effect, async (report) =>
    write
      ? await attemptWrite(services, write, cancelled, report)
      : { kind: 'succeeded', result: storable(await services.toolbox.call(request, cancelled, report)) },
  );
}

function forTemporal({ failure, verdict }: EffectError, retry: RetryPolicy): ApplicationFailure {
  const retryAfterMs = Math.ceil(verdict.retryAfterMs ?? 0);
  const message = storableText(failure.message.slice(0, MESSAGE_CHARACTERS));
  return ApplicationFailure.create({
    type: failure.code,
    message,
    details: [packed({ final: !verdict.retryable, ...failure, message })],
    nonRetryable: !verdict.retryable || retryAfterMs > Math.max(retry.maxBackoffMs, LONGEST_RETRY_AFTER_MS),
    nextRetryDelay: retryAfterMs > 0 ? retryAfterMs : undefined,
  });
}
