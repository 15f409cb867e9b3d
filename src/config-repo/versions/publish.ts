/** Publishing turns the `ce_*` tables into a numbered version, and makes that the active one. */
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { eq, max, sql } from 'drizzle-orm';
import { canonicalJson, type Json } from '../../data/json.ts';
import { ceConfigActive, ceConfigVersion } from '../../store/schema/config-schema.ts';
import type { Database } from '../../store/connection/database.ts';
import { lackedByAll } from '../../store/operations/workers.ts';
import { checkRows } from '../check/check-config.ts';
import { compileConfig } from '../compile/compile-config.ts';
import { throwIfErrors, type Finding, type Origins } from '../findings.ts';
import { parseRows } from '../rows/parse-rows.ts';
import { keyColumn, keyOf, NUMBERED_TABLES, TABLE_NAMES, TABLES, type ConfigRows } from '../rows/tables.ts';
import { ROWS_FORMAT } from './upgrade-rows.ts';
import { listVersions, NoSuchVersion, storedNeeds, storedVersion, type Needs } from './versions.ts';

type Transaction = Database['db'];

export interface Published {
  version: number;
  changed: boolean;
  /** The version under which edits to the tables, never published, were saved before being replaced. */
  keptEdits?: number;
  /** Set where workers are running and none can run the version: what the nearest of them lacks. */
  lacking?: string[];
  warnings?: Finding[];
}

interface Content {
  rows: ConfigRows;
  note: string;
  /** Undefined where the publisher has not seen the packs' code. */
  needs: Needs | undefined;
}

/** Under the limit of 65,535 parameters to a statement, for the widest table. */
const ROWS_PER_INSERT = 1000;

const KEPT_EDITS = 'Edits to the tables that were never published';

interface ApplyOptions {
  note?: string;
  origins?: Origins;
  /** The code and connections of the packs that the rows came from. */
  needs?: string[];
  /** The caller has had these very rows pass the checker, and has shown its warnings. */
  checked?: boolean;
}

/** Replaces the tables' contents with these rows and publishes them. All or nothing. */
export async function applyRows(
  database: Database,
  given: unknown,
  { note = '', origins, checked, needs: names }: ApplyOptions = {},
): Promise<Published> {
  const rows = parseRows(given);
  const warnings = checked ? {} : await warningsOn(rows, origins);
  const needs = names && { names: names.toSorted(), complete: true };
  return { ...(await exclusively(database, (tx) => replace(tx, { rows, note, needs }))), ...warnings };
}

/** Publishes the tables as they stand. If they are refused, the active version stays. */
export async function publishTables(database: Database, note = ''): Promise<Published> {
  return await exclusively(database, async (tx) => {
    const rows = parseRows(await readTables(tx));
    const warnings = await warningsOn(rows);
    return { ...(await activate(tx, { rows, note, needs: undefined }, hashOf(rows))), ...warnings };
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
    const needs = await storedNeeds({ db }, from);
    return { ...(await replace(db, { rows, note: `Rollback to version ${from}`, needs })), from };
  });
}

/** Throws a `ConfigError` if the checker finds an error. */
async function warningsOn(rows: ConfigRows, origins?: Origins): Promise<Pick<Published, 'warnings'>> {
  const findings = await checkRows(rows, { origins });
  throwIfErrors(findings);
  return findings.length > 0 ? { warnings: findings } : {};
}

async function replace(tx: Transaction, content: Content): Promise<Published> {
  const { rows } = content;
  const held = await readTables(tx);
  const heldHash = hashOf(held);
  const hash = hashOf(rows);
  if (heldHash === hash) return await activate(tx, content, hash);
  const [published] = await tx
    .select({ version: ceConfigVersion.version })
    .from(ceConfigVersion)
    .where(eq(ceConfigVersion.hash, heldHash))
    .limit(1);
  const edited = !published && TABLE_NAMES.some((table) => held[table].length > 0);
  const keptEdits = edited
    ? await storeVersion(tx, { rows: held, note: KEPT_EDITS, needs: undefined }, heldHash)
    : undefined;
  await writeTables(tx, rows);
  return { ...(await activate(tx, content, hash)), ...(keptEdits && { keptEdits }) };
}

/** The lock keeps out other publishers and authors' edits. Workers read versions only, and never wait for it. */
async function exclusively<T extends Published>(
  database: Database,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const published = await database.db.transaction(async (tx) => {
    await tx.execute(sql.raw(`lock table ${TABLE_NAMES.join(', ')} in exclusive mode`));
    return await work(tx);
  });
  // The version is published by now, so a failure here must not look like a refusal.
  const lacking = await lackedByAll(database, published.version).catch(() => []);
  return lacking.length > 0 ? { ...published, lacking } : published;
}

async function activate(tx: Transaction, content: Content, hash: string): Promise<Published> {
  const [active] = await tx
    .select({ version: ceConfigVersion.version, hash: ceConfigVersion.hash, format: ceConfigVersion.format })
    .from(ceConfigActive)
    .innerJoin(ceConfigVersion, eq(ceConfigVersion.version, ceConfigActive.version));
  const sameNeeds =
    !content.needs || isDeepStrictEqual(content.needs, await storedNeeds({ db: tx }, 'active'));
  // The same rows may have meant something else in an earlier format.
  if (active?.hash === hash && active.format === ROWS_FORMAT && sameNeeds)
    return { version: active.version, changed: false };
  const version = await storeVersion(tx, content, hash);
  await tx
    .insert(ceConfigActive)
    .values({ version })
    .onConflictDoUpdate({ target: ceConfigActive.only, set: { version, activated_at: sql`now()` } });
  return { version, changed: true };
}

/** Rows that come without their code still need that of the version they replace. */
async function storeVersion(tx: Transaction, { rows, note, needs }: Content, hash: string): Promise<number> {
  const { names, complete } = needs ?? { ...(await storedNeeds({ db: tx }, 'active')), complete: false };
  const [latest] = await tx.select({ version: max(ceConfigVersion.version) }).from(ceConfigVersion);
  const version = (latest?.version ?? 0) + 1;
  await tx.insert(ceConfigVersion).values({
    version,
    hash,
    rows: rows as unknown as Json,
    format: ROWS_FORMAT,
    note,
    needs: names,
    needs_complete: complete,
  });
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
