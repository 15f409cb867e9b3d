export const ANY = 'ANY';
export const UNKNOWN = 'UNKNOWN';

const NONE: readonly never[] = [];
const STATES_REMEMBERED = 200;

export interface Scoped {
  intent: string;
  state: string;
}

/** A table's rows by scope, so that a turn's cost does not grow with the rows of other intents. */
export class ScopeIndex<Row extends Scoped> {
  private readonly byIntent = new Map<string, Map<string, Row[]>>();

  /** A pack's code can name any number of states, so only so many are remembered. */
  private readonly merged = new Map<string, Map<string, readonly Row[]>>();

  /** Rows of one scope keep the order given. */
  constructor(readonly rows: Row[]) {
    for (const row of rows) {
      const states = this.byIntent.get(row.intent) ?? new Map<string, Row[]>();
      const same = states.get(row.state) ?? [];
      same.push(row);
      this.byIntent.set(row.intent, states.set(row.state, same));
    }
  }

  /** The rows written for exactly this scope. */
  at(intent: string, state: string): readonly Row[] {
    return this.byIntent.get(intent)?.get(state) ?? NONE;
  }

  /** Every row in force, most specific first: intent and state, intent alone, state alone, neither. */
  inForce({ intent, state }: Scoped): readonly Row[] {
    if (this.rows.length === 0) return NONE;
    const known = this.merged.get(intent)?.get(state);
    if (known) return known;
    const rows = this.at(intent, state).concat(this.at(intent, ANY), this.at(ANY, state), this.at(ANY, ANY));
    const states = this.merged.get(intent) ?? new Map<string, readonly Row[]>();
    if (states.size < STATES_REMEMBERED) this.merged.set(intent, states.set(state, rows));
    return rows;
  }
}

export function covers(row: Scoped, { intent, state }: Scoped): boolean {
  return (row.intent === ANY || row.intent === intent) && (row.state === ANY || row.state === state);
}
