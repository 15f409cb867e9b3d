/** What changes a conversation takes the lock on its row. Waiting for that must not use up the pool. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../store/connection/database.ts';
import { driverError, isLockTimeout, isOutage, wentSilent, within } from '../store/connection/outages.ts';
import { Refusal } from './refusal.ts';

/** Turnkeep's own statements hold the lock for a few milliseconds. */
const BRIEFLY = { lockWaitMs: 20 };
const PATIENCE_MS = 20_000;
/** Long enough to replace a connection that was lost, and short enough to report an outage promptly. */
const OUTAGE_MS = 1000;

/** By database and conversation, the end of the last work in line. */
const lines = new WeakMap<Database, Map<string, Promise<unknown>>>();

/**
 * Runs `work` after this process's earlier work on the conversation, so that all of it needs one connection. A
 * `query` on the database that it is given lets go of that one too if the row is locked, and `work` then runs again
 * after a pause. Throws a `Refusal` when it has waited 20 s.
 */
export function inLine<T>(
  database: Database,
  conversationId: string,
  work: (database: Database) => Promise<T>,
  isPassing: (error: unknown) => boolean = () => false,
): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  const brief: Database = { ...database, query: (text, values) => database.query(text, values, BRIEFLY) };
  async function run(): Promise<T> {
    for (let pauseMs = 50; performance.now() < deadline; pauseMs = Math.min(pauseMs * 2, 1000)) {
      try {
        return await work(brief);
      } catch (error) {
        if (!isLockTimeout(error) && !isPassing(error)) throw driverError(error);
      }
      await sleep(pauseMs);
    }
    throw new Refusal(
      'UNAVAILABLE',
      'This conversation is locked in the database, or the database is too slow. Send the same request again shortly.',
    );
  }

  const ends = lines.get(database) ?? new Map<string, Promise<unknown>>();
  const result = ends.get(conversationId)?.then(run) ?? run();
  const leave = (): void => void (ends.get(conversationId) === end && ends.delete(conversationId));
  const end = result.then(leave, leave);
  lines.set(database, ends.set(conversationId, end));
  return result;
}

/** For work that is safe to run twice, and so is also repeated after a connection was lost. */
export function acceptInLine<T>(
  database: Database,
  conversationId: string,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const patience = within(OUTAGE_MS);
  const isPassing = (error: unknown): boolean => wentSilent(error) || (isOutage(error) && !patience.aborted);
  return inLine(database, conversationId, work, isPassing);
}
