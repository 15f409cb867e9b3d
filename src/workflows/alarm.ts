import { sleep } from '@temporalio/workflow';

/**
 * Rings at the conversation's next deadline. A timer costs events and so does cancelling it, so one is started only
 * where none would fire in time, and one that fires early starts the next.
 */
export class Alarm {
  /** In epoch milliseconds. */
  at: number | null = null;
  private readonly timers = new Set<number>();
  /** A deadline rings once. If the database's clock is behind, the sweeper raises its event. */
  private rungFor: number | null = null;

  constructor(private readonly ring: () => void) {}

  set(at: number | null): void {
    this.at = at;
    if (at === null || at === this.rungFor || [...this.timers].some((timer) => timer <= at)) return;
    this.timers.add(at);
    void sleep(Math.max(at - Date.now(), 1), { summary: 'reminder, expiry or deadline' }).then(
      () => this.fired(at),
      () => {},
    );
  }

  private fired(timer: number): void {
    this.timers.delete(timer);
    if (this.at === null || this.at > timer) return this.set(this.at);
    if (this.at === this.rungFor) return;
    this.rungFor = this.at;
    this.ring();
  }
}
