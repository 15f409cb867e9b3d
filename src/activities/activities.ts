import { Context } from '@temporalio/activity';
import { driverError } from '../store/connection/outages.ts';
import type { Activities, EffectCall } from '../workflows/messages.ts';
import { advanceTurn } from './advance-turn.ts';
import { runAfterwards } from './run-afterwards.ts';
import { runEffect } from './run-effect.ts';
import type { Services } from './services.ts';

export const HEARTBEAT_MS = 500;

export function createActivities(services: Services): Activities {
  const effect = (call: EffectCall) =>
    heartbeating(() =>
      throughShutdown(services.stopped, (cancelled) => runEffect(services, call, cancelled)),
    );
  return {
    advanceTurn: (input) => heartbeating(() => advanceTurn(services, input)),
    callModel: effect,
    callTool: effect,
    runTask: effect,
    runAfterwards: (call) => heartbeating((cancelled) => runAfterwards(services, call, cancelled)),
  };
}

/** Temporal cancels what a stopping worker still runs after a fixed time. A turn's call has until `stopped`. */
async function throughShutdown<T>(
  stopped: AbortSignal,
  work: (cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const context = Context.current();
  const { cancellationSignal } = context;
  const own = new AbortController();
  const giveUp = (): void => own.abort(cancellationSignal.reason ?? stopped.reason);
  cancellationSignal.addEventListener('abort', () => context.cancellationDetails?.workerShutdown || giveUp());
  stopped.addEventListener('abort', giveUp);
  if (stopped.aborted || cancellationSignal.aborted) giveUp();
  try {
    return await work(own.signal);
  } finally {
    stopped.removeEventListener('abort', giveUp);
  }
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
