import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from './database.ts';

const CHANNEL = 'turnkeep';
const TRIAL_MS = 3000;

/** Says that a conversation has new rows, and which turn is its last. A missed ring costs only a poll's delay. */
export function ring(database: Database, conversationId: string, committedTurn: number): void {
  database.notify(CHANNEL, `${committedTurn} ${conversationId}`).catch(() => {});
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
    const [turn, conversationId = ''] = payload.split(' ');
    for (const listener of this.listeners.get(conversationId) ?? []) listener(Number(turn));
  }
}
