import { Worker, type WorkerOptions } from '@temporalio/worker';
import type { Presence } from './presence.ts';

export interface Polling {
  /** Settles after `stop`, once the work in hand is over, and rejects if Temporal's worker fails. */
  ended: Promise<void>;
  /** It polls, or stands aside for workers that have more. */
  isSound(): boolean;
  activities(): number;
  stop(): void;
}

/**
 * Takes work from Temporal for as long as this worker is fit for the active version. One that only handed work back
 * would keep its conversations, and delay each of their turns. Temporal's worker cannot pause, so it is made anew.
 */
export async function startPolling(options: WorkerOptions, presence: Presence): Promise<Polling> {
  const stopping = new AbortController();
  let worker = presence.takesWork ? await Worker.create(options) : undefined;

  async function runWhileFit(own: Worker): Promise<void> {
    const running = own.run();
    await Promise.race([running, presence.until(false, stopping.signal)]);
    // It also stops by itself, at a signal that a host's runtime listens for, and must then stay stopped.
    if (own.getState() === 'RUNNING') own.shutdown();
    else stopping.abort();
    await running;
  }

  async function poll(): Promise<void> {
    for (;;) {
      if (worker) await runWhileFit(worker);
      worker = undefined;
      await presence.until(true, stopping.signal);
      if (stopping.signal.aborted) return;
      worker = await Worker.create(options);
    }
  }

  return {
    ended: poll(),
    isSound: () => !stopping.signal.aborted && (!presence.takesWork || worker?.getState() === 'RUNNING'),
    activities: () => worker?.getStatus().numInFlightActivities ?? 0,
    stop: () => stopping.abort(),
  };
}
