import { isObject } from '../../data/json.ts';
import { messageOf } from '../../data/errors.ts';
import { ConfigError, Mistake, throwIfErrors, type Finding } from '../findings.ts';
import { parseRow } from './parse-row.ts';
import { emptyRows, keyOf, TABLE_NAMES, type ConfigRows, type LooseRow, type TableName } from './tables.ts';

/** Rows by table, as they come from the database or over HTTP. Each must have its key. */
export function parseRows(given: unknown): ConfigRows {
  const wellFormed =
    isObject(given) &&
    Object.entries(given).every(
      ([name, list]) => TABLE_NAMES.includes(name as TableName) && Array.isArray(list),
    );
  if (!wellFormed) {
    const message = `The rows must be lists by table: ${TABLE_NAMES.join(', ')}.`;
    throw new ConfigError([{ severity: 'error', code: 'BAD_ROW', table: null, row: null, message }]);
  }
  const rows = emptyRows();
  const findings: Finding[] = [];
  for (const table of TABLE_NAMES) {
    const byKey = new Map<string | number, LooseRow>();
    for (const raw of (given[table] ?? []) as unknown[]) {
      try {
        const row = parseRow(table, raw);
        const key = keyOf(table, row);
        if (key === null || byKey.has(key))
          throw new Mistake('DUPLICATE_ROW', 'Each row needs a key of its own.');
        byKey.set(key, row);
      } catch (error) {
        const code = error instanceof Mistake ? error.code : 'BAD_ROW';
        const row = isObject(raw) ? (keyOf(table, raw) ?? null) : null;
        findings.push({ severity: 'error', code, table, row, message: messageOf(error) });
      }
    }
    (rows[table] as object[]) = [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
  }
  throwIfErrors(findings);
  return rows;
}
