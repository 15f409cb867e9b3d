import { printed } from '../expressions/scope.ts';
import { saveDigest } from '../store/records/history.ts';
import { loadAfterwards } from '../store/turns/load-turn.ts';
import { throughOutage } from '../store/connection/outages.ts';
import type { EffectCall, HandedBack } from '../workflows/messages.ts';
import { attempt } from './run-effect.ts';
import type { Services } from './services.ts';

/** One attempt at an effect of a committed turn, for which no reply waits. */
export async function runAfterwards(
  services: Services,
  call: EffectCall,
  cancelled: AbortSignal,
): Promise<HandedBack | null> {
  const { database } = services;
  const { conversationId, messageId, key } = call;
  const effect = await throughOutage(cancelled, () =>
    loadAfterwards(database, conversationId, messageId, Number(key)),
  );
  if (!effect) return null;
  const outcome = await attempt(services, effect, cancelled);
  if (outcome?.kind === 'handedBack') return outcome;
  if (effect.request.kind === 'model' && outcome?.kind === 'succeeded') {
    const digest = { through: effect.turn, text: printed(outcome.result) };
    await throughOutage(cancelled, () => saveDigest(database, conversationId, digest));
  }
  return null;
}
