import { eq } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { Config } from '../engine/config.ts';
import { ceConfigVersion } from '../store/config-schema.ts';
import type { Database } from '../store/database.ts';
import { compileConfig } from './compile-config.ts';
import { parseRows } from './parse-rows.ts';
import type { ConfigRows } from './tables.ts';

export async function readVersion({ db }: Database, version: number): Promise<ConfigRows> {
  const [stored] = await db
    .select({ rows: ceConfigVersion.rows })
    .from(ceConfigVersion)
    .where(eq(ceConfigVersion.version, version));
  if (!stored) throw new Error(`There is no configuration version ${version}.`);
  return parseRows(stored.rows);
}

/** A version never changes, so it is compiled once. A failed read is not remembered. */
export class ConfigCache {
  private readonly versions: LRUCache<number, Config>;

  constructor(database: Database) {
    this.versions = new LRUCache({
      max: 16,
      ignoreFetchAbort: true,
      fetchMethod: async (version) => compileConfig(await readVersion(database, version), version),
    });
  }

  get(version: number): Promise<Config> {
    return this.versions.forceFetch(version);
  }
}
