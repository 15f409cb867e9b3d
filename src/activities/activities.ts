import { ApplicationFailure, Context } from '@temporalio/activity';
import { driverError } from '../store/connection/outages.ts';
import type { Activities, EffectCall } from '../workflows/messages.ts';
import { advanceTurn } from './advance-turn.ts';
import { LeftToAnother } from './fitness.ts';
import { runAfterwards } from './run-afterwards.ts';
import { runEffect } from './run-effect.ts';
import type { Services } from './services.ts';

export const HEARTBEAT_MS = 500;
/** Each heartbeat is a write in Temporal. With many activities they slow down, or they would time one another out. */
const HEARTBEAT_MS_EACH = 20;
const SLOWEST_HEARTBEAT_MS = 2000;

let beating = 0;

export function createActivities(services: Services): Activities {
  const effect = (call: EffectCall) =>
    heartbeating(() =>
      throughShutdown(services.stopped, (cancelled) => runEffect(services, call, cancelled)),
    );
  return {
    advanceTurn: (input) => heartbeating(() => advanceTurn(services, input).catch(leaveTurn)),
    callModel: effect,
    callTool: effect,
    runTask: effect,
    runAfterwards: (call) => heartbeating((cancelled) => runAfterwards(services, call, cancelled)),
  };
}

/** A local activity would be retried on this same worker. Failing it makes the workflow offer the turn to all. */
function leaveTurn(error: unknown): never {
  if (!(error instanceof LeftToAnother)) throw error;
  throw ApplicationFailure.create({
    type: 'LEFT_TO_ANOTHER_WORKER',
    message: error.message,
    category: 'BENIGN',
    nonRetryable: Context.current().info.isLocal,
    nextRetryDelay: error.verdict.leaveTo === 'running' ? 50 : undefined,
  });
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
  const stopBeating = context.info.isLocal ? undefined : keepBeating(context);
  try {
    return await work(context.cancellationSignal);
  } catch (error) {
    throw driverError(error);
  } finally {
    stopBeating?.();
  }
}

function keepBeating(context: Context): () => void {
  const pauseMs = (): number =>
    Math.min(Math.max(beating * HEARTBEAT_MS_EACH, HEARTBEAT_MS), SLOWEST_HEARTBEAT_MS);
  const beat = (): void => {
    context.heartbeat();
    timer = setTimeout(beat, pauseMs());
  };
  let timer = setTimeout(beat, HEARTBEAT_MS);
  beating++;
  return () => {
    beating--;
    clearTimeout(timer);
  };
}
