export const ANY = 'ANY';
export const UNKNOWN = 'UNKNOWN';

export interface Scoped {
  intent: string;
  state: string;
}

/** A table's rows by scope, so that a turn's cost does not grow with the rows of other intents. */
export class ScopeIndex<Row extends Scoped> {
  private readonly byIntent = new Map<string, Map<string, Row[]>>();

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
  at(intent: string, state: string): Row[] {
    return this.byIntent.get(intent)?.get(state) ?? [];
  }

  /** Every row in force, most specific first: intent and state, intent alone, state alone, neither. */
  inForce({ intent, state }: Scoped): Row[] {
    return [...this.at(intent, state), ...this.at(intent, ANY), ...this.at(ANY, state), ...this.at(ANY, ANY)];
  }
}

export function covers(row: Scoped, { intent, state }: Scoped): boolean {
  return (row.intent === ANY || row.intent === intent) && (row.state === ANY || row.state === state);
}
