/** Rows are matched by what they say, since one new row renumbers all that follow it in a pack. */
import { canonicalJson, sameJson, writeJson } from '../../data/json.ts';
import { statedColumns } from './export-rows.ts';
import {
  columnsOf,
  numberColumn,
  TABLE_NAMES,
  type ConfigRows,
  type LooseRow,
  type TableName,
} from './tables.ts';

const NAMING = /^(intent_code|state_code|tool_code|action_key|config_type|config_key|phase|action)$/;

/** One line for each row that was added, removed or changed, and an indented one for each column. */
export function diffRows(before: ConfigRows, after: ConfigRows): string[] {
  return TABLE_NAMES.flatMap((table) => diffTable(table, before[table], after[table]));
}

function diffTable(table: TableName, before: LooseRow[], after: LooseRow[]): string[] {
  const number = numberColumn(table);
  const columns = [...columnsOf(table).keys()].filter((name) => name !== number);
  const naming = columns.filter((name) => NAMING.test(name));
  const earlier = new Map<LooseRow, LooseRow>();
  const removed = new Set(before);
  for (const compared of [columns, naming]) {
    const identity = (row: LooseRow): string => canonicalJson(compared.map((name) => row[name] ?? null));
    const waiting = new Map<string, LooseRow[]>();
    for (const row of [...removed].reverse()) {
      const key = identity(row);
      (waiting.get(key) ?? waiting.set(key, []).get(key)!).push(row);
    }
    for (const row of after) {
      const match = earlier.has(row) ? undefined : waiting.get(identity(row))?.pop();
      if (match && removed.delete(match)) earlier.set(row, match);
    }
  }

  const title = (sign: string, row: LooseRow): string =>
    [sign, table, ...[number, ...naming].map((name) => name && row[name])].filter(Boolean).join(' ');
  const whole = (sign: string, row: LooseRow): string[] => [
    title(sign, row),
    ...statedColumns(table, row)
      .filter(([name]) => name !== number && !naming.includes(name))
      .map(([name, value]) => `    ${name}: ${writeJson(value)}`),
  ];
  const lines = [...removed].flatMap((row) => whole('-', row));
  for (const row of after) {
    const was = earlier.get(row);
    const changes = columns
      .filter((name) => was && !sameJson(was[name] ?? null, row[name] ?? null))
      .map((name) => `    ${name}: ${writeJson(was![name])} -> ${writeJson(row[name])}`);
    if (!was) lines.push(...whole('+', row));
    else if (changes.length > 0) lines.push(title('~', row), ...changes);
  }
  const kept = before.filter((row) => !removed.has(row));
  const moved = after.filter((row) => earlier.has(row)).some((row, at) => earlier.get(row) !== kept[at]);
  if (number && moved) lines.push(`~ ${table} has its rows in another order, which decides ties`);
  return lines;
}
