import { Context } from '@temporalio/activity';
import { driverError } from '../store/outages.ts';
import type { Activities, EffectCall } from '../workflows/messages.ts';
import { advanceTurn } from './advance-turn.ts';
import { runAfterwards } from './run-afterwards.ts';
import { runEffect } from './run-effect.ts';
import type { Services } from './services.ts';

export const HEARTBEAT_MS = 500;

export function createActivities(services: Services): Activities {
  const effect = (call: EffectCall) => heartbeating((cancelled) => runEffect(services, call, cancelled));
  return {
    advanceTurn: (input) => heartbeating(() => advanceTurn(services, input)),
    callModel: effect,
    callTool: effect,
    runTask: effect,
    runAfterwards: (call) => heartbeating((cancelled) => runAfterwards(services, call, cancelled)),
  };
}

async function heartbeating<T>(work: (cancelled: AbortSignal) => Promise<T>): Promise<T> {
  const context = Context.current();
  const beat = context.info.isLocal ? undefined : setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  try {
    return await work(context.cancellationSignal);
  } catch (error) {
    throw driverError(error);
  } finally {
    clearInterval(beat);
  }
}
