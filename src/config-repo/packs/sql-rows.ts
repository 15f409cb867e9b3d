/** SQL files are read by PostgreSQL itself, in a scratch database. */
import { messageOf } from '../../data/errors.ts';
import type { EmbeddedDatabase } from '../../store/connection/database.ts';
import { Mistake, suggest, type Finding } from '../findings.ts';
import { parseRow, unknownColumn } from '../rows/parse-row.ts';
import { columnsOf, keyColumn, keyOf, TABLE_NAMES, type LooseRow, type TableName } from '../rows/tables.ts';
import { readText, shownPath } from './pack-files.ts';
import type { Draft } from './pack.ts';
import { STATEMENT_SETTING } from './sql-scratch.ts';
import { statementsOf, type Statement } from './sql-statements.ts';

type Located = Statement & { file: string };

/** What sets up a database or a session, and leaves no row. The tables here are Turnkeep's own. */
const SET_UP = [
  /^\\(?!i|copy)/,
  /^(set\s+(local\s+|session\s+)?(search_path|schema|role)|grant|revoke|comment|begin|start\s+transaction|commit|end)\b/i,
  /^select\s+(pg_catalog\.)?(setval|set_config)\b/i,
  /^(create|drop|alter)\s+(unique\s+)?(schema|extension|index|sequence)\b/i,
  /^(create|drop|alter)\s+table\s+(if\s+(not\s+)?exists\s+)?(only\s+)?"?ce_/i,
];
const UNSUPPORTED = /^(\\|(copy|rollback|savepoint)\b)/i;
const STATEMENTS_PER_CALL = 200;

/** Runs one pack's files in order, on empty tables, and takes the rows that they leave. */
export async function addSqlFiles(draft: Draft, files: string[], scratch: EmbeddedDatabase): Promise<void> {
  const statements = files
    .flatMap((file) => statementsOf(readText(file)).map((one) => ({ ...one, file: shownPath(file) })))
    .filter(({ text }) => !SET_UP.some((pattern) => pattern.test(text)));
  const unsupported = statements.find(({ text }) => UNSUPPORTED.test(text));
  if (unsupported) {
    const message =
      'A pack cannot use COPY, ROLLBACK or included files. Write plain INSERTs, as pg_dump --column-inserts does, and put each file in the pack.';
    return void draft.findings.push(
      refusal('BAD_SQL', null, message, `${unsupported.file}:${unsupported.line}`),
    );
  }
  await scratch.exec(`reset all; truncate ${TABLE_NAMES.join(', ')} cascade`);
  // One call is one transaction, so after a failure its statements can be run again singly.
  const run = async (from: number, count: number): Promise<void> => {
    const batch = statements.slice(from, from + count);
    try {
      await scratch.exec(batch.map(({ text }, index) => `${marker(from + index)}${text}\n;`).join(''));
    } catch (error) {
      if (count === 1) draft.findings.push(...findingsFor(error, batch[0]!, marker(from).length));
      else for (const index of batch.keys()) await run(from + index, 1);
    }
  };
  for (let from = 0; from < statements.length; from += STATEMENTS_PER_CALL)
    await run(from, STATEMENTS_PER_CALL);
  for (const table of TABLE_NAMES) await takeRows(draft, table, statements, scratch);
}

function marker(index: number): string {
  return `set ${STATEMENT_SETTING} = ${index};`;
}

async function takeRows(
  draft: Draft,
  table: TableName,
  statements: Located[],
  scratch: EmbeddedDatabase,
): Promise<void> {
  const rows = await scratch.query<{ row: LooseRow; statement: number; position: number; count: number }>(
    `select to_jsonb(t) - '{created_at,row_statement,row_order,row_generated}'::text[] as row,
       row_statement as statement, (rank() over (made order by row_order))::int as position,
       (count(*) over made)::int as count
     from ${table} t window made as (partition by row_statement) order by ${keyColumn(table)}`,
  );
  for (const { row, statement, position, count } of rows) {
    const { file, line, rowLines } = statements[statement]!;
    const place = `${file}:${rowLines.length === count ? rowLines[position - 1] : line}`;
    try {
      const given = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
      draft.rows.push({ table, row: parseRow(table, given), place });
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      draft.findings.push({ ...refusal(error.code, table, error.message, place), row: keyOf(table, row) });
    }
  }
}

/** `offset` is where the statement began in what PostgreSQL was sent. */
function findingsFor(error: unknown, { text, file, line }: Located, offset: number): Finding[] {
  const { position, detail = '' } = error as { position?: string; detail?: string };
  const before = [...text.trimEnd()].slice(0, Math.max(0, Number(position ?? 0) - offset));
  const place = `${file}:${line + before.filter((char) => char === '\n').length}`;
  const cause = messageOf(error);
  const [, target = '', list = ''] =
    /^(?:insert\s+into|update|delete\s+from)\s+"?(\w+)"?\s*(?:\(([^)]*)\))?/i.exec(text) ?? [];
  const table = TABLE_NAMES.find((name) => name === target.toLowerCase());

  const [, column] = /^column "(\w+)" of relation "\w+" does not exist/.exec(cause) ?? [];
  if (table && column) {
    // PostgreSQL stops at the first.
    const listed: string[] = list.toLowerCase().match(/\w+/g) ?? [];
    const later = listed.slice(listed.indexOf(column) + 1);
    const tolerated = ['created_at', 'output_format', 'schema_type'];
    return [column, ...later.filter((name) => !columnsOf(table).has(name) && !tolerated.includes(name))]
      .map((name) => unknownColumn(table, name))
      .map(({ code, message }) => refusal(code, table, message, place));
  }
  const [, relation] = /^relation "(\w+)" does not exist/.exec(cause) ?? [];
  const mend = relation
    ? `A pack holds rows for the configuration tables only.${suggest(relation.replace('_agent_', '_mcp_'), TABLE_NAMES)}`
    : table && /^invalid input syntax for type bigint/.test(cause)
      ? `${keyColumn(table)} is a number: leave it out, as rows find each other by intent and state.`
      : detail;
  return [refusal('BAD_SQL', table ?? null, `PostgreSQL says: ${cause}. ${mend}`.trim(), place)];
}

function refusal(code: string, table: TableName | null, message: string, place: string): Finding {
  return { severity: 'error', code, table, row: null, message, place };
}
