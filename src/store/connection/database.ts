import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';

export type Parameter = string | number | boolean | null;

export interface QueryOptions {
  /** After so long a wait for a lock, the statement fails with 55P03. The embedded database has no such waits. */
  lockWaitMs: number;
}

export interface Database {
  /** The drivers disagree on what `db.execute` returns: read rows with the query builder, or with `query`. */
  db: PgDatabase<PgQueryResultHKT>;
  /** Runs one statement, prepared once for each connection. JSON is passed as text. */
  query<Row>(statement: string, parameters?: Parameter[], options?: QueryOptions): Promise<Row[]>;
  /** Resolves, once listening, to the function that stops it. What is sent during a reconnection is lost. */
  listen(channel: string, onPayload: (payload: string) => void): Promise<() => Promise<void>>;
  notify(channel: string, payload: string): Promise<void>;
  close(): Promise<void>;
}

export interface EmbeddedDatabase extends Database {
  /** Runs a script of any number of statements. */
  exec(script: string): Promise<void>;
  /** Resolves if it crashes, as on a full disk. Every later statement fails with the same error. */
  crashed: Promise<Error>;
}

export interface DatabaseOptions {
  /** Another way to the same database, for LISTEN, which cannot pass through a transaction pooler. */
  listenUrl?: string;
  /** No limit on a statement's time. Default: false, which allows 20 s. */
  patient?: boolean;
}

/** A PostgreSQL server. No connection is made until the first statement. */
export async function openDatabase(url: string, options: DatabaseOptions = {}): Promise<Database> {
  return (await import('./server-database.ts')).openServer(url, options);
}

/** PostgreSQL inside this process: in `folder`, which no other process may have open, or else in memory. */
export async function openEmbeddedDatabase(folder?: string): Promise<EmbeddedDatabase> {
  return await (await import('./embedded-database.ts')).openEmbedded(folder);
}
