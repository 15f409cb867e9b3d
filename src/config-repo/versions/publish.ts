/** Publishing turns the `ce_*` tables into a numbered version, and makes that the active one. */
import { createHash } from 'node:crypto';
import { eq, max, sql } from 'drizzle-orm';
import { canonicalJson, type Json } from '../../data/json.ts';
import { ceConfigActive, ceConfigVersion } from '../../store/schema/config-schema.ts';
import type { Database } from '../../store/connection/database.ts';
import { checkRows } from '../check/check-config.ts';
import { compileConfig } from '../compile/compile-config.ts';
import { throwIfErrors, type Finding, type Origins } from '../findings.ts';
import { parseRows } from '../rows/parse-rows.ts';
import { keyColumn, keyOf, NUMBERED_TABLES, TABLE_NAMES, TABLES, type ConfigRows } from '../rows/tables.ts';
import { ROWS_FORMAT } from './upgrade-rows.ts';
import { listVersions, NoSuchVersion, storedVersion } from './versions.ts';

type Transaction = Database['db'];

export interface Published {
  version: number;
  changed: boolean;
  /** The version under which edits to the tables, never published, were saved before being replaced. */
  keptEdits?: number;
  warnings?: Finding[];
}

/** Under the limit of 65,535 parameters to a statement, for the widest table. */
const ROWS_PER_INSERT = 1000;

const KEPT_EDITS = 'Edits to the tables that were never published';

interface ApplyOptions {
  note?: string;
  origins?: Origins;
  /** The caller has had these very rows pass the checker, and has shown its warnings. */
  checked?: boolean;
}

/** Replaces the tables' contents with these rows and publishes them. All or nothing. */
export async function applyRows(
  database: Database,
  given: unknown,
  { note = '', origins, checked }: ApplyOptions = {},
): Promise<Published> {
  const rows = parseRows(given);
  const warnings = checked ? {} : await warningsOn(rows, origins);
  return { ...(await exclusively(database, (tx) => replace(tx, rows, note))), ...warnings };
}

/** Publishes the tables as they stand. If they are refused, the active version stays. */
export async function publishTables(database: Database, note = ''): Promise<Published> {
  return await exclusively(database, async (tx) => {
    const rows = parseRows(await readTables(tx));
    const warnings = await warningsOn(rows);
    return { ...(await activate(tx, rows, hashOf(rows), note)), ...warnings };
  });
}

/** Publishes an earlier version's rows again: by default, those of the one that was active before this. */
export async function rollBack(database: Database, version?: number): Promise<Published & { from: number }> {
  return await exclusively(database, async (db) => {
    const onceActive = (await listVersions({ db })).filter(({ note }) => note !== KEPT_EDITS);
    const from = version ?? onceActive[1]?.version;
    if (from === undefined) throw new NoSuchVersion('There is no earlier version to go back to.');
    const rows = parseRows((await storedVersion({ db }, from)).rows);
    // A stricter checker must not bar the way back to what has already served users.
    if (onceActive.some((entry) => entry.version === from)) compileConfig(rows, 0);
    else await warningsOn(rows);
    return { ...(await replace(db, rows, `Rollback to version ${from}`)), from };
  });
}

/** Throws a `ConfigError` if the checker finds an error. */
async function warningsOn(rows: ConfigRows, origins?: Origins): Promise<Pick<Published, 'warnings'>> {
  const findings = await checkRows(rows, { origins });
  throwIfErrors(findings);
  return findings.length > 0 ? { warnings: findings } : {};
}

async function replace(tx: Transaction, rows: ConfigRows, note: string): Promise<Published> {
  const held = await readTables(tx);
  const heldHash = hashOf(held);
  const hash = hashOf(rows);
  if (heldHash === hash) return await activate(tx, rows, hash, note);
  const [published] = await tx
    .select({ version: ceConfigVersion.version })
    .from(ceConfigVersion)
    .where(eq(ceConfigVersion.hash, heldHash))
    .limit(1);
  const edited = !published && TABLE_NAMES.some((table) => held[table].length > 0);
  const keptEdits = edited ? await storeVersion(tx, held, heldHash, KEPT_EDITS) : undefined;
  await writeTables(tx, rows);
  return { ...(await activate(tx, rows, hash, note)), ...(keptEdits && { keptEdits }) };
}

/** The lock keeps out other publishers and authors' edits. Workers read versions only, and never wait for it. */
function exclusively<T>({ db }: Database, work: (tx: Transaction) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.execute(sql.raw(`lock table ${TABLE_NAMES.join(', ')} in exclusive mode`));
    return await work(tx);
  });
}

async function activate(tx: Transaction, rows: ConfigRows, hash: string, note: string): Promise<Published> {
  const [active] = await tx
    .select({ version: ceConfigVersion.version, hash: ceConfigVersion.hash, format: ceConfigVersion.format })
    .from(ceConfigActive)
    .innerJoin(ceConfigVersion, eq(ceConfigVersion.version, ceConfigActive.version));
  // The same rows may have meant something else in an earlier format.
  if (active?.hash === hash && active.format === ROWS_FORMAT)
    return { version: active.version, changed: false };
  const version = await storeVersion(tx, rows, hash, note);
  await tx
    .insert(ceConfigActive)
    .values({ version })
    .onConflictDoUpdate({ target: ceConfigActive.only, set: { version, activated_at: sql`now()` } });
  return { version, changed: true };
}

async function storeVersion(tx: Transaction, rows: ConfigRows, hash: string, note: string): Promise<number> {
  const [latest] = await tx.select({ version: max(ceConfigVersion.version) }).from(ceConfigVersion);
  const version = (latest?.version ?? 0) + 1;
  await tx
    .insert(ceConfigVersion)
    .values({ version, hash, rows: rows as unknown as Json, format: ROWS_FORMAT, note });
  return version;
}

async function readTables(tx: Transaction): Promise<ConfigRows> {
  const entries = [];
  for (const name of TABLE_NAMES) {
    const rows: { created_at?: Date }[] = (await tx.select().from(TABLES[name])) as object[];
    for (const row of rows) delete row.created_at;
    entries.push([name, rows]);
  }
  return Object.fromEntries(entries) as ConfigRows;
}

async function writeTables(tx: Transaction, rows: ConfigRows): Promise<void> {
  for (const name of TABLE_NAMES.toReversed()) await tx.delete(TABLES[name]);
  for (const name of TABLE_NAMES) {
    for (let from = 0; from < rows[name].length; from += ROWS_PER_INSERT) {
      await tx.insert(TABLES[name]).values(rows[name].slice(from, from + ROWS_PER_INSERT));
    }
  }
  // So that an author's next INSERT gets a free key.
  for (const name of NUMBERED_TABLES) {
    const key = keyColumn(name);
    await tx.execute(
      sql.raw(
        `select setval(pg_get_serial_sequence('${name}', '${key}'), greatest(max(${key}), 0) + 1, false) from ${name}`,
      ),
    );
  }
}

function hashOf(rows: ConfigRows): string {
  const ordered = TABLE_NAMES.map((name) =>
    (rows[name] as object[]).toSorted((a, b) => (keyOf(name, a) < keyOf(name, b) ? -1 : 1)),
  );
  return createHash('sha256').update(canonicalJson(ordered)).digest('hex');
}
