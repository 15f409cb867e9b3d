import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Logger } from 'pino';
import type { Fitness, Verdict } from '../activities/fitness.ts';
import type { Database } from '../store/connection/database.ts';
import { reportAlive, reportGone, SILENCE_MS } from '../store/operations/workers.ts';

/** Tells the deployment that this worker is alive and what it has, and learns whether it should take work. */
export class Presence {
  /** Of the active version. */
  verdict: Verdict = { lacks: [], barring: [] };
  private readonly workerId = randomUUID();
  private readonly reports = new EventEmitter();
  private reportedAt = -Infinity;
  private said = '';

  constructor(
    private readonly database: Database,
    private readonly fitness: Fitness,
    private readonly log: Logger,
  ) {}

  get takesWork(): boolean {
    return this.verdict.leaveTo === undefined;
  }

  /** Whether gateways count this worker as one that can take turns. */
  get isCounted(): boolean {
    return this.verdict.barring.length === 0 && performance.now() - this.reportedAt < SILENCE_MS;
  }

  async report(): Promise<void> {
    const { database, fitness, workerId } = this;
    this.verdict = await fitness.refresh();
    this.sayIfChanged();
    this.reports.emit('verdict');
    await reportAlive(database, workerId, { provides: fitness.provides, lacks: this.verdict.barring });
    this.reportedAt = performance.now();
  }

  leave(): Promise<void> {
    return reportGone(this.database, this.workerId);
  }

  /** Resolves when `takesWork` is as given, or when the signal aborts. */
  async until(takesWork: boolean, signal: AbortSignal): Promise<void> {
    while (this.takesWork !== takesWork && !signal.aborted)
      await once(this.reports, 'verdict', { signal }).catch(() => {});
  }

  private sayIfChanged(): void {
    const { lacks } = this.verdict;
    const state = lacks.length > 0 ? `${this.takesWork} ${lacks.join()}` : '';
    if (state === this.said) return;
    this.said = state;
    if (lacks.length === 0) this.log.info('The worker has all that the active version needs');
    else if (this.takesWork)
      this.log.warn({ lacks }, 'The worker takes turns, though calls that need what it lacks will fail');
    else this.log.warn({ lacks }, 'The worker leaves all turns to one that has what it lacks');
  }
}
