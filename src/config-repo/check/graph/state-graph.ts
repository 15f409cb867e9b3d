/** What exploring every intent has found: the states, the moves between them, and what went wrong on the way. */
import type { Scoped } from '../../../engine/index.ts';
import type { TableName } from '../../rows/tables.ts';
import type { Judged } from './rule-judge.ts';

export interface RowRef {
  table: TableName;
  id: number | string;
}

/** How a run came to a state, from its last move backwards. */
export interface Trail extends Scoped {
  by: RowRef;
  before: Trail | undefined;
}

/** One way in which a turn ends with its state's own response. */
export interface Rest {
  trail: Trail;
  /** What was supposed of the turn's rules. */
  guesses: Judged[];
  /** A slot is still to be asked for. */
  lacks: boolean;
  /** The user has just given the last value, and no move or call has come of it. */
  isStuck: boolean;
}

export interface StateNode extends Scoped {
  /** The first way to it that was found. */
  trail: Trail;
  moves: Map<string, Move>;
  rests: Rest[];
  /** The tools and tasks that can be called here. */
  calls: Set<string>;
  isEntry: boolean;
  /** A plan asks its question here, and so decides what follows. */
  isLed: boolean;
  hasSchema: boolean;
  /** A turn can end here with a failed call to retry. */
  stalls: boolean;
  /** A "yes" given here makes a call or a move. */
  takesYes: boolean;
}

export interface Move {
  to: StateNode;
  label: string;
  by: RowRef;
}

export interface Mishap {
  code: string;
  row: RowRef;
  message: string;
  /** Whether it follows from the rows alone, whatever the facts turn out to be. */
  certain: boolean;
}

export class StateGraph {
  /** The nodes, by intent and then by state. */
  readonly intents = new Map<string, Map<string, StateNode>>();
  /** By id, for each rule whose condition was ever judged, whether it can hold. */
  readonly canFire = new Map<number, boolean>();
  readonly mishaps = new Map<string, Mishap>();

  nodes(): StateNode[] {
    return [...this.intents.values()].flatMap((states) => [...states.values()]);
  }

  find({ intent, state }: Scoped): StateNode | undefined {
    return this.intents.get(intent)?.get(state);
  }

  nodeAt(trail: Trail): StateNode {
    const known = this.find(trail);
    if (known) return known;
    const { intent, state } = trail;
    const flags = { isEntry: false, isLed: false, hasSchema: false, stalls: false, takesYes: false };
    const node = { intent, state, trail, moves: new Map(), rests: [], calls: new Set<string>(), ...flags };
    this.intents.set(intent, (this.intents.get(intent) ?? new Map<string, StateNode>()).set(state, node));
    return node;
  }

  move(from: Trail, to: StateNode, by: RowRef, label: string): void {
    this.nodeAt(from).moves.set(`${scopeName(to)} ${label}`, { to, label, by });
  }

  /** One of each kind is kept for a row, and a certain one before any other. */
  note(mishap: Mishap | undefined): void {
    if (!mishap) return;
    const key = `${mishap.code} ${mishap.row.table} ${mishap.row.id}`;
    const known = this.mishaps.get(key);
    if (!known || (mishap.certain && !known.certain)) this.mishaps.set(key, mishap);
  }
}

export const scopeName = ({ intent, state }: Scoped): string => `${intent}/${state}`;

/** Such as `IDLE -> ASKING (ce_rule 4)`. */
export function describeTrail(last: Trail): string {
  const steps: string[] = [];
  for (let trail: Trail | undefined = last; trail; trail = trail.before) {
    const { intent, state, by, before } = trail;
    steps.unshift(`${intent === before?.intent ? '' : `${intent}/`}${state} (${by.table} ${by.id})`);
  }
  return steps.join(' -> ');
}
