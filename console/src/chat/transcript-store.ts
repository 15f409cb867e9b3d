/** A conversation's newest turns, kept up to date from its stream. */
import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { conversations } from '../api.ts';
import type { HistoryEntry } from '../shapes.ts';

const PAGE = 40;
/** Those that come with a new message or a reply, and progress. */
const STAGES = [
  'VERBOSE',
  'EVENT_REPLY',
  'USER_INPUT',
  'POLICY_BLOCK',
  'HANDOFF_MESSAGE',
  'ENGINE_RETURN',
  'ENGINE_KNOWN_FAILURE',
  'ENGINE_UNKNOWN_FAILURE',
];

export interface Transcript {
  /** Oldest first. Undefined until the first page is read. */
  entries?: HistoryEntry[];
  hasEarlier: boolean;
  progress?: { turn: number; text: string };
  error?: Error;
}

export const lastAnswered = ({ entries }: Transcript): HistoryEntry | undefined =>
  entries?.findLast(({ reply }) => reply);

export class TranscriptStore {
  private state: Transcript = { hasEarlier: false };
  private readonly listeners = new Set<() => void>();
  /** Reads run one after another, so that an older answer never replaces a newer. */
  private queue = Promise.resolve();
  private waiting?: Promise<void>;

  constructor(private readonly id: string) {}

  readonly snapshot = (): Transcript => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  refresh(): Promise<void> {
    return (this.waiting ??= this.enqueue(() => {
      this.waiting = undefined;
      return this.readNewer();
    }));
  }

  readEarlier(): Promise<void> {
    return this.enqueue(async () => {
      const { entries = [] } = this.state;
      const page = await conversations.history(this.id, { before: entries[0]?.turn, limit: PAGE + 1 });
      this.set({ entries: [...page.slice(-PAGE), ...entries], hasEarlier: page.length > PAGE });
    });
  }

  async follow(signal: AbortSignal): Promise<void> {
    void this.refresh();
    try {
      for await (const { data } of conversations.stream(this.id, { stages: STAGES, signal })) {
        if ('verbose' in data && data.verbose)
          this.set({ progress: { turn: data.turn ?? 0, text: data.verbose.text } });
        else void this.refresh();
      }
    } catch (error) {
      if (!signal.aborted) this.set({ error: error as Error });
    }
  }

  private async readNewer(): Promise<void> {
    if (!this.state.entries) return await this.readNewest();
    // Turns are committed in order, so nothing up to the last reply can change.
    const after = lastAnswered(this.state)?.turn ?? 0;
    const page = await conversations.history(this.id, { after, limit: PAGE });
    if (page.length === PAGE) return await this.readNewest();
    this.set({ entries: [...this.state.entries.filter(({ turn }) => turn <= after), ...page] });
  }

  private async readNewest(): Promise<void> {
    const page = await conversations.history(this.id, { limit: PAGE + 1 });
    this.set({ entries: page.slice(-PAGE), hasEarlier: page.length > PAGE });
  }

  private enqueue(read: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(read).catch((error: Error) => this.set({ error })));
  }

  private set(change: Partial<Transcript>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  /** After an error: reads and connects again. */
  recover(): void {
    this.set({ error: undefined });
  }
}

export function useTranscript(id: string): [Transcript, TranscriptStore] {
  const store = useMemo(() => new TranscriptStore(id), [id]);
  const transcript = useSyncExternalStore(store.subscribe, store.snapshot);
  const visible = useSyncExternalStore(onVisibility, () => !document.hidden);
  // A browser has six connections to a host, so a tab that is out of sight gives its stream up.
  const following = visible && !transcript.error;
  useEffect(() => {
    if (!following) return;
    const leaving = new AbortController();
    void store.follow(leaving.signal);
    return () => leaving.abort();
  }, [store, following]);
  return [transcript, store];
}

function onVisibility(changed: () => void): () => void {
  document.addEventListener('visibilitychange', changed);
  return () => document.removeEventListener('visibilitychange', changed);
}
