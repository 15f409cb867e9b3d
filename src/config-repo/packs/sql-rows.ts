/** SQL files are read by PostgreSQL itself, in a scratch database that lives in memory. */
import { canonicalJson } from '../../engine/json.ts';
import { messageOf } from '../../engine/turn-error.ts';
import { openEmbeddedDatabase, type EmbeddedDatabase } from '../../store/database.ts';
import { migrate } from '../../store/migrate.ts';
import { Mistake, type Finding } from '../findings.ts';
import { parseRow, unknownColumn } from '../parse-row.ts';
import {
  columnsOf,
  keyColumn,
  keyOf,
  NUMBERED_TABLES,
  TABLE_NAMES,
  type LooseRow,
  type TableName,
} from '../tables.ts';
import { readText, shownPath } from './pack-files.ts';
import type { Draft } from './pack.ts';

export async function openScratch(): Promise<EmbeddedDatabase> {
  const scratch = await openEmbeddedDatabase();
  await migrate(scratch);
  // A generated key follows the explicit ones, which seeds insert without advancing the sequence.
  const keys = NUMBERED_TABLES.map((table) => {
    const key = keyColumn(table);
    return `create function public.next_${table}() returns bigint language sql volatile
        as 'select coalesce(max(${key}), 0) + 1 from public.${table}';
      alter table ${table} alter ${key} set default public.next_${table}();`;
  });
  // Blank and missing values are let in, to be reported row by row.
  const loosened = TABLE_NAMES.flatMap((table) => [
    `alter table ${table} drop constraint if exists ${table}_scope_not_blank;`,
    ...[...columnsOf(table).keys()]
      .slice(1)
      .map((column) => `alter table ${table} alter ${column} drop not null;`),
  ]);
  await scratch.exec(
    [...keys, ...loosened, 'alter table ce_prompt_template add output_format text;'].join('\n'),
  );
  return scratch;
}

/** Runs one pack's files in order, on empty tables, and takes the rows that they leave. */
export async function addSqlFiles(draft: Draft, files: string[], scratch: EmbeddedDatabase): Promise<void> {
  await scratch.exec(`truncate ${TABLE_NAMES.map((table) => `public.${table}`).join(', ')} cascade`);
  let known = new Map<string, { table: TableName; row: LooseRow; place: string }>();
  for (const file of files) {
    const script = readText(file);
    try {
      // The tables are always in `public` here, whichever schema the script was written for.
      await scratch.exec(
        script.replace(
          /^(\s*set\s+(?:local\s+|session\s+)?search_path\s*(?:to|=)\s*)([^;]+);/gim,
          '$1public, $2;',
        ),
      );
    } catch (error) {
      await scratch.exec('rollback');
      draft.findings.push(findingFor(error, file, script));
      return;
    }
    const before = known;
    known = new Map();
    for (const table of TABLE_NAMES) {
      const rows = await scratch.query<{ row: LooseRow }>(
        `select to_jsonb(t) - 'created_at' as row from public.${table} t order by ${keyColumn(table)}`,
      );
      for (const { row } of rows) {
        const identity = table + canonicalJson(row);
        known.set(identity, before.get(identity) ?? { table, row, place: shownPath(file) });
      }
    }
  }
  for (const { table, row, place } of known.values()) {
    try {
      const given = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
      draft.rows.push({ table, row: parseRow(table, given), place });
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      draft.findings.push({
        severity: 'error',
        code: error.code,
        table,
        row: keyOf(table, row),
        message: error.message,
        place,
      });
    }
  }
}

function findingFor(error: unknown, file: string, script: string): Finding {
  const { position, detail } = error as { position?: string; detail?: string };
  const line = position ? `:${[...script].slice(0, Number(position)).join('').split('\n').length}` : '';
  const found = { severity: 'error' as const, row: null, place: shownPath(file) + line };
  const [, column, table] = /^column "(\w+)" of relation "(\w+)" does not exist/.exec(messageOf(error)) ?? [];
  if (column && TABLE_NAMES.includes(table as TableName)) {
    const { code, message } = unknownColumn(table as TableName, column);
    return { ...found, code, table: table!, message };
  }
  return {
    ...found,
    code: 'BAD_SQL',
    table: null,
    message: `PostgreSQL says: ${messageOf(error)}. ${detail ?? ''}`.trim(),
  };
}
