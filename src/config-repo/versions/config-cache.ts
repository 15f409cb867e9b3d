import { LRUCache } from 'lru-cache';
import type { Config } from '../../engine/index.ts';
import type { Database } from '../../store/connection/database.ts';
import { compileConfig } from '../compile/compile-config.ts';
import { parseRows } from '../rows/parse-rows.ts';
import type { ConfigRows } from '../rows/tables.ts';
import { storedVersion } from './versions.ts';

export async function readVersion(database: Database, version: number): Promise<ConfigRows> {
  return parseRows((await storedVersion(database, version)).rows);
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
