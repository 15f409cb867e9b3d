/** Gives each tool, each task and the model its own share of a worker, so that a slow one holds up no other. */
import { bulkhead, isBulkheadRejectedError, type BulkheadPolicy } from 'cockatiel';
import type { EffectRequest } from '../effects/effects.ts';
import { bounded, metrics } from '../telemetry/metrics.ts';

const DEFAULT_LIMIT = 100;
/** A call that waits here costs heartbeats. Beyond this many, they wait in Temporal instead. */
const QUEUE_LENGTH = 25;
export const MOST_CALLS = 1000;
/** The key of the limit for all that have none of their own. */
export const ANY_CALL = '*';

/** The most calls at once, by a tool's code, a task's name or `model`, in lower case. */
export type CallLimits = ReadonlyMap<string, number>;

export const NO_PLACE = Symbol('no place');

export class CallQueues {
  private readonly queues = new Map<string, BulkheadPolicy>();

  constructor(private readonly limits: CallLimits = new Map()) {}

  /** Makes the call in its turn. It is not made if the queue is full, or if `leaving` aborts while it waits. */
  run<T>(request: EffectRequest, leaving: AbortSignal, call: () => Promise<T>): Promise<T | typeof NO_PLACE> {
    if (leaving.aborted) return Promise.resolve(NO_PLACE);
    const name = request.kind === 'model' ? 'model' : request.name.toLowerCase();
    const gauge = metrics.callsQueued.labels(bounded(name));
    return new Promise((resolve, reject) => {
      let waiting = true;
      const stopWaiting = (): boolean => {
        if (!waiting) return false;
        waiting = false;
        gauge.dec();
        leaving.removeEventListener('abort', leave);
        return true;
      };
      const leave = (): void => void (stopWaiting() && resolve(NO_PLACE));
      gauge.inc();
      leaving.addEventListener('abort', leave);
      // The bulkhead is not given the signal: it would look at it only when the call's turn came, and then stall.
      this.queueOf(name)
        .execute(async () => stopWaiting() && resolve(await call()))
        .catch((error: Error) => (isBulkheadRejectedError(error) ? leave() : reject(error)));
    });
  }

  private queueOf(name: string): BulkheadPolicy {
    const { limits, queues } = this;
    const limit = limits.get(name) ?? limits.get(ANY_CALL) ?? DEFAULT_LIMIT;
    return queues.get(name) ?? queues.set(name, bulkhead(limit, QUEUE_LENGTH)).get(name)!;
  }
}
