import { setMaxListeners } from 'node:events';

/** Time to record an answer that came at the last moment, even through a short database outage. */
const RECORDING_MS = 10_000;

/**
 * Decides when a stopping worker gives up on its calls: only after each has had its whole timeout. A write that is
 * cut short is unknown, and a read that is cut short uses up an attempt, so a deploy must do neither.
 */
export class WorkerDrain {
  private readonly givingUp = new AbortController();
  private busyUntil = 0;
  readonly stopped: AbortSignal = this.givingUp.signal;

  constructor() {
    setMaxListeners(0, this.stopped);
  }

  /** An attempt has begun, which may take this long. */
  readonly allow = (ms: number): void => {
    this.busyUntil = Math.max(this.busyUntil, performance.now() + ms);
  };

  async awaitEnd(ended: Promise<void>): Promise<void> {
    this.allow(0);
    const watch = setInterval(() => {
      if (performance.now() > this.busyUntil + RECORDING_MS) this.givingUp.abort();
    }, 250);
    await ended.finally(() => clearInterval(watch));
  }
}
