import { ANY, UNKNOWN, type Scoped } from '../../engine/index.ts';
import { messageOf } from '../../data/errors.ts';
import { Mistake, suggest, type Finding, type Origins } from '../findings.ts';
import { keyOf, type ConfigRows, type RowOf, type TableName } from '../rows/tables.ts';

/** Compiles rows one by one, so that a bad row gives a finding and the others are still looked at. */
export class Compiler {
  readonly findings: Finding[] = [];
  private readonly intents: Set<string>;

  constructor(
    readonly rows: ConfigRows,
    private readonly origins: Origins,
  ) {
    this.intents = new Set([ANY, UNKNOWN, ...rows.ce_intent.map((row) => row.intent_code)]);
  }

  /** The enabled rows, by priority and then by key. A disabled intent takes its rows with it. */
  each<Name extends TableName, T>(table: Name, compile: (row: RowOf<Name>) => T): T[] {
    const off = new Set(this.rows.ce_intent.filter((row) => !row.enabled).map((row) => row.intent_code));
    const rows = (
      this.rows[table] as (RowOf<Name> & { enabled?: boolean; priority?: number; intent_code?: string })[]
    )
      .filter((row) => row.enabled !== false && !off.has(row.intent_code ?? ''))
      .sort(
        (a, b) =>
          (a.priority ?? 0) - (b.priority ?? 0) || Number(keyOf(table, a)) - Number(keyOf(table, b)) || 0,
      );
    return rows.flatMap((row) => {
      try {
        return [compile(row)];
      } catch (error) {
        this.report(
          table,
          keyOf(table, row),
          error instanceof Mistake ? error.code : 'BAD_VALUE',
          messageOf(error),
        );
        return [];
      }
    });
  }

  report(
    table: TableName,
    row: string | number,
    code: string,
    message: string,
    severity: Finding['severity'] = 'error',
  ): void {
    const place = this.origins[`${table}:${row}`];
    this.findings.push({ severity, code, table, row, message, ...(place && { place }) });
  }

  scope(row: { intent_code: string; state_code: string }): Scoped {
    return { intent: this.intent(row.intent_code), state: row.state_code };
  }

  intent(code: string): string {
    if (this.intents.has(code)) return code;
    throw new Mistake('UNKNOWN_INTENT', `${code} is not in ce_intent.${suggest(code, [...this.intents])}`);
  }
}

/** Gives what `work` throws the code and the column that its finding needs. */
export function inColumn<T>(column: string, code: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Mistake ? error : new Mistake(code, `${column}: ${messageOf(error)}`);
  }
}

export function oneOf<const T extends string>(column: string, value: string, options: readonly T[]): T {
  if (options.includes(value as T)) return value as T;
  throw new Mistake('BAD_VALUE', `${column} cannot be ${value}.${suggest(value, options)}`);
}
