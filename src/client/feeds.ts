/** Follows conversations' audit rows. Nothing is queued for a reader: each has a cursor, and pulls. */
import { writeJson } from '../data/json.ts';
import { lastAuditIds, readAudit, type AuditRow } from '../store/records/audit.ts';
import type { Database } from '../store/connection/database.ts';
import type { Doorbell } from '../store/connection/doorbell.ts';
import { throughOutage } from '../store/connection/outages.ts';

/** All that is held for a reader that has stopped reading. */
const BATCH_ROWS = 100;
const POLL_MS = 2000;

interface Subscriber {
  cursor: number;
  /** Rows may have been stored since its last read began. */
  behind: boolean;
  wake(): void;
  stop(): void;
}

interface Feed {
  readers: Set<Subscriber>;
  /** By cursor and owner, the reads under way that began after the last ring. Readers at the same place share one. */
  reads: Map<string, Promise<AuditRow[]>>;
  unwatch: Promise<() => void>;
}

export class Feeds {
  private readonly feeds = new Map<string, Feed>();
  private readonly poller = setInterval(() => void this.poll(), POLL_MS).unref();
  private polling = false;
  private closed = false;

  constructor(
    private readonly database: Database,
    private readonly doorbell: Doorbell,
  ) {}

  /** Gives the cursor at which it starts (by default the newest row's), then each later row. Outages are waited out. */
  async *follow(
    conversationId: string,
    after: number | undefined,
    signal: AbortSignal | undefined,
    owner: string | undefined,
  ): AsyncGenerator<number | AuditRow, void> {
    if (this.closed || signal?.aborted) return;
    const stopping = new AbortController();
    const stopped = stopping.signal;
    const reader: Subscriber = {
      cursor: Infinity,
      behind: true,
      wake() {},
      stop() {
        stopping.abort();
        reader.wake();
      },
    };
    const feed = this.join(conversationId, reader);
    signal?.addEventListener('abort', reader.stop);
    try {
      await feed.unwatch;
      const newest = { from: 'newest', limit: 1, owner } as const;
      const [last] = await throughOutage(stopped, () => readAudit(this.database, conversationId, newest));
      // A cursor from another database, or from before a restore, would hide rows still to come.
      yield (reader.cursor = Math.min(after ?? Infinity, last?.auditId ?? 0));
      while (!stopped.aborted) {
        if (!reader.behind) {
          await new Promise<void>((resolve) => (reader.wake = resolve));
          continue;
        }
        reader.behind = false;
        const rows = await throughOutage(stopped, () =>
          this.read(conversationId, feed, reader.cursor, owner),
        );
        reader.behind ||= rows.length === BATCH_ROWS;
        reader.cursor = rows.at(-1)?.auditId ?? reader.cursor;
        for (const row of rows) if (!stopped.aborted) yield row;
      }
    } catch (error) {
      if (!stopped.aborted) throw error;
    } finally {
      signal?.removeEventListener('abort', reader.stop);
      this.leave(conversationId, feed, reader);
    }
  }

  close(): void {
    this.closed = true;
    clearInterval(this.poller);
    for (const { readers } of this.feeds.values()) for (const reader of readers) reader.stop();
  }

  private join(conversationId: string, reader: Subscriber): Feed {
    const feed: Feed = this.feeds.get(conversationId) ?? {
      readers: new Set(),
      reads: new Map(),
      unwatch: this.doorbell.watch(conversationId, () => rouse(feed, Infinity)),
    };
    this.feeds.set(conversationId, feed);
    feed.readers.add(reader);
    return feed;
  }

  private leave(conversationId: string, feed: Feed, reader: Subscriber): void {
    feed.readers.delete(reader);
    if (feed.readers.size > 0) return;
    this.feeds.delete(conversationId);
    void feed.unwatch.then((unwatch) => unwatch());
  }

  private read(
    conversationId: string,
    { reads }: Feed,
    after: number,
    owner: string | undefined,
  ): Promise<AuditRow[]> {
    const key = writeJson([after, owner]);
    const read: Promise<AuditRow[]> =
      reads.get(key) ??
      readAudit(this.database, conversationId, { after, limit: BATCH_ROWS, owner }).finally(() => {
        if (reads.get(key) === read) reads.delete(key);
      });
    reads.set(key, read);
    return read;
  }

  /** In case a ring was missed. One statement serves every conversation, and a failed one waits for the next. */
  private async poll(): Promise<void> {
    if (this.polling || this.feeds.size === 0) return;
    this.polling = true;
    const newest = await lastAuditIds(this.database, [...this.feeds.keys()]).catch(() => []);
    this.polling = false;
    for (const { conversationId, auditId } of newest) {
      const feed = this.feeds.get(conversationId);
      if (feed) rouse(feed, auditId);
    }
  }
}

function rouse({ readers, reads }: Feed, newestId: number): void {
  reads.clear();
  for (const reader of readers) {
    if (newestId !== Infinity && reader.cursor >= newestId) continue;
    reader.behind = true;
    reader.wake();
  }
}
