import { isDeepStrictEqual } from 'node:util';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { checkRows } from '../../config-repo/check/check-config.ts';
import { readVersion } from '../../config-repo/versions/config-cache.ts';
import { ConfigError, type Finding } from '../../config-repo/findings.ts';
import { parseRows } from '../../config-repo/rows/parse-rows.ts';
import { columnsOf, keyOf, TABLE_NAMES, TABLES, type TableName } from '../../config-repo/rows/tables.ts';
import { ceConfigActive } from '../../store/schema/config-schema.ts';
import type { Database } from '../../store/connection/database.ts';
import type { CacheAnalysis } from './admin-shapes.ts';

type Rows = Record<TableName, object[]>;

/** What is active, what has been edited since, and whether a refresh would take it. It changes nothing. */
export async function analyzeTables(database: Database): Promise<CacheAnalysis> {
  const [active] = await database.db.select().from(ceConfigActive);
  const inForce = active && (await readVersion(database, active.version));
  const { rows, findings } = await checked(await heldRows(database));
  const tables = TABLE_NAMES.map((name) => {
    const activeRows = inForce?.[name] ?? [];
    const edited = !isDeepStrictEqual(byKey(name, activeRows), byKey(name, rows[name]));
    const sizes = { listSize: activeRows.length, tableSize: rows[name].length };
    return [name, { exists: !!active, hasSimpleKeyEntry: !!active, ...sizes, edited }] as const;
  });
  return {
    cacheProvider: 'Published versions, which each worker compiles once',
    activeVersion: active?.version ?? null,
    warmupAndTimingEnabled: false,
    staticCaches: Object.fromEntries(tables),
    runtimeCaches: {
      ce_conversation_cache: { exists: false },
      ce_conversation_history_cache: { exists: false },
    },
    findings,
  };
}

async function heldRows({ db }: Database): Promise<Rows> {
  const read = async (name: TableName) => {
    const columns = Object.fromEntries(columnsOf(name)) as Record<string, PgColumn>;
    return [name, await db.select(columns).from(TABLES[name])];
  };
  return Object.fromEntries(await Promise.all(TABLE_NAMES.map(read))) as Rows;
}

async function checked(held: Rows): Promise<{ rows: Rows; findings: Finding[] }> {
  try {
    const rows = parseRows(held);
    return { rows, findings: await checkRows(rows) };
  } catch (error) {
    if (error instanceof ConfigError) return { rows: held, findings: error.findings };
    throw error;
  }
}

function byKey(name: TableName, rows: object[]): Map<string | number, object> {
  return new Map(rows.map((row) => [keyOf(name, row), row]));
}
