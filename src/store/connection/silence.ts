/**
 * Finds half-open connections, as a failover or a firewall leaves them. From here, a statement on one looks like
 * one that is merely slow, so the server is asked on a new connection whether it is working on it.
 */
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from 'postgres';
import { isOutage, SILENT } from './outages.ts';
import type { Sockets } from './sockets.ts';

/** Waits are counted in ticks, so that a process which was paused does not blame its connections. */
const TICK_MS = 500;
const SUSPECT_TICKS = 4;
/** For an answer that left the server just before it was asked. */
const GRACE_MS = 500;
const PULSE_MS = 1000;
const MISSED_PULSES = 4;
const PULSE = 'turnkeep_pulse';

/** The driver's query. It is `active` while it is the next that its connection must answer. */
interface Sent {
  active?: boolean;
  state?: { pid: number } | null;
}

interface Watched {
  /** More than one for a batch. */
  parts: Sent[];
  ticks: number;
}

const AT_WORK = `
  select pg_backend_pid() as own, array(
    select pid from pg_stat_activity
    where datname = current_database() and application_name = current_setting('application_name')
      and state not like 'idle%' and pid <> pg_backend_pid()
      and coalesce(query_start < now() - interval '1 second', true)
  ) as pids`;

export class SilenceWatch {
  private readonly watched = new Set<Watched>();
  private readonly timer = setInterval(() => void this.tick(), TICK_MS).unref();
  private asking = false;
  /** While the sockets close. It gives whether the server could be reached. */
  private dropping?: Promise<boolean>;

  /** `connectAnew` gives a client that shares no connection with the pool. */
  constructor(
    private readonly sockets: Sockets,
    private readonly connectAnew: () => Sql,
  ) {}

  /** Runs the query. It fails with the code `SILENT` if its connection was dropped and a new one would work. */
  async run<T>(query: PromiseLike<T>, parts: object[] = [query]): Promise<T> {
    const entry: Watched = { parts, ticks: 0 };
    this.watched.add(entry);
    try {
      const result = await query;
      this.sockets.answered(entry.parts[0]!.state?.pid);
      return result;
    } catch (cause) {
      // Until all have closed, a repeat could be given another of them.
      if (!isOutage(cause) || !(await this.dropping)) throw cause;
      throw Object.assign(new Error('The connection to the database went silent.', { cause }), {
        code: SILENT,
      });
    } finally {
      this.watched.delete(entry);
    }
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async tick(): Promise<void> {
    for (const entry of this.watched) if (entry.parts.some(({ active }) => active)) entry.ticks++;
    const suspects = [...this.watched].filter(({ ticks }) => ticks >= SUSPECT_TICKS);
    if (this.asking || suspects.length === 0) return;
    this.asking = true;
    const answer = await this.ask();
    await sleep(GRACE_MS, undefined, { ref: false });
    this.asking = false;
    const waiting = suspects.filter((entry) => this.watched.has(entry));
    for (const entry of waiting) entry.ticks = 0;
    if (waiting.every(({ parts }) => answer.isAtWork(parts[0]!.state?.pid))) return;
    // What silenced one has most likely silenced the idle ones too, and each would cost the same wait.
    this.dropping = this.sockets.drop().then(() => setImmediate(answer.reachable));
    await this.dropping;
    this.dropping = undefined;
  }

  private async ask(): Promise<{ reachable: boolean; isAtWork(pid?: number): boolean }> {
    const client = this.connectAnew();
    try {
      const rows = await client.unsafe<{ own: number; pids: number[] }[]>(AT_WORK);
      const { own, pids } = rows[0]!;
      // A pooler makes up the ids that it tells its clients. Behind one, any slow statement may be ours.
      const pooled = own !== rows.state.pid;
      return { reachable: true, isAtWork: (pid) => (pooled ? pids.length > 0 : pids.includes(pid!)) };
    } catch (error) {
      // A server that refuses, as with too many connections, is alive. The statement's own limit still holds.
      const refused = error instanceof client.PostgresError;
      return { reachable: false, isAtWork: () => refused };
    } finally {
      void client.end({ timeout: 0 });
    }
  }
}

/**
 * A connection that only listens sends nothing, and so would never find that it is half-open. This makes it answer
 * once a second. Gives the function that stops it.
 */
export function keepListening(listener: Sql, sockets: Sockets): () => void {
  let unanswered = 0;
  async function pulse(): Promise<void> {
    const subscription = await listener.listen(PULSE, () => {});
    sockets.answered(subscription.state.pid);
    await subscription.unlisten();
  }
  const timer = setInterval(() => {
    if (unanswered++ === 0) {
      void pulse()
        .catch(() => {})
        .then(() => (unanswered = 0));
    } else if (unanswered % (MISSED_PULSES + 1) === 0) void sockets.drop();
  }, PULSE_MS).unref();
  return () => clearInterval(timer);
}
