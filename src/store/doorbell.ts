import type { Database } from './database.ts';

const CHANNEL = 'turnkeep';

/** Says that a conversation has new rows, and which turn is its last. A missed ring costs only a poll's delay. */
export function ring(database: Database, conversationId: string, committedTurn: number): void {
  database.notify(CHANNEL, `${committedTurn} ${conversationId}`).catch(() => {});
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
