import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from './database.ts';

const CHANNEL = 'turnkeep';
const TRIAL_MS = 3000;

/** A payload may have 8,000 bytes, and a ring has at most 140. */
const RINGS_AT_ONCE = 50;
/** By database, the NOTIFY that is under way or next, and the rings that it still has room for. */
const batches = new WeakMap<Database, { lines: string[]; open: boolean; sent: Promise<void> }>();

/**
 * Says that a conversation has new rows, and which turn is its last. It never fails, since a missed ring costs only
 * a poll's delay. Rings that come while a NOTIFY is under way share the next: PostgreSQL commits those one at a time.
 */
export function ring(database: Database, conversationId: string, committedTurn: number): Promise<void> {
  const line = `${committedTurn} ${conversationId}`;
  const last = batches.get(database);
  if (last?.open && last.lines.length < RINGS_AT_ONCE) {
    last.lines.push(line);
    return last.sent;
  }
  const send = async (): Promise<void> => {
    batch.open = false;
    await database.notify(CHANNEL, batch.lines.join('\n')).catch(() => {});
  };
  const batch = { lines: [line], open: true, sent: (last?.sent ?? Promise.resolve()).then(send) };
  batches.set(database, batch);
  return batch.sent;
}

/** False only if a trial ring was sent and never came, as behind a transaction pooler, where LISTEN seems to work. */
export async function canHearRings(database: Database): Promise<boolean> {
  const channel = `turnkeep_${randomUUID().replaceAll('-', '')}`;
  let heard = false;
  try {
    const unlisten = await database.listen(channel, () => (heard = true));
    await database.notify(channel, '');
    await sleep(TRIAL_MS, undefined, { ref: false });
    await unlisten();
    return heard;
  } catch {
    return true;
  }
}

type Listener = (committedTurn: number) => void;

/** Shares one LISTEN among all of a process's waiting readers. */
export class Doorbell {
  private readonly listeners = new Map<string, Set<Listener>>();
  private listening?: Promise<unknown>;

  constructor(private readonly database: Database) {}

  /** Resolves, once rings can be heard, to the function that stops them. */
  async watch(conversationId: string, listener: Listener): Promise<() => void> {
    this.listening ??= this.database
      .listen(CHANNEL, (payload) => this.hear(payload))
      .catch(() => (this.listening = undefined));
    await this.listening;
    const listeners = this.listeners.get(conversationId) ?? new Set();
    this.listeners.set(conversationId, listeners.add(listener));
    return () => {
      listeners.delete(listener);
      if (listeners.size === 0) this.listeners.delete(conversationId);
    };
  }

  private hear(payload: string): void {
    for (const line of payload.split('\n')) {
      const [turn, conversationId = ''] = line.split(' ');
      for (const listener of this.listeners.get(conversationId) ?? []) listener(Number(turn));
    }
  }
}
