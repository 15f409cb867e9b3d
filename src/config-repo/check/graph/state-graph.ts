/** What a walk through every intent has found: the states, the moves between them, and what went wrong on the way. */
import type { Phase, Rule, Scoped } from '../../../engine/index.ts';
import type { RowRef, Situation, Trail } from './situation.ts';

export interface StateNode extends Scoped {
  /** The first way to it that was found. */
  trail: Trail;
  moves: Map<string, Move>;
  /** The ways in which a turn can end here with the state's own response. */
  rests: Situation[];
  /** The phases that can run here. */
  phases: Set<Phase>;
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
  /** By intent, and then by state. */
  readonly intents = new Map<string, Map<string, StateNode>>();
  readonly fired = new Set<Rule>();
  readonly mishaps = new Map<string, Mishap>();

  nodes(): StateNode[] {
    return [...this.intents.values()].flatMap((states) => [...states.values()]);
  }

  find({ intent, state }: Scoped): StateNode | undefined {
    return this.intents.get(intent)?.get(state);
  }

  nodeAt({ intent, state, trail }: Scoped & { trail: Trail }): StateNode {
    const known = this.intents.get(intent)?.get(state);
    if (known) return known;
    const sets = { moves: new Map(), rests: [], phases: new Set<Phase>(), calls: new Set<string>() };
    const flags = { isEntry: false, isLed: false, hasSchema: false, stalls: false, takesYes: false };
    const node = { intent, state, trail, ...sets, ...flags };
    this.intents.set(intent, (this.intents.get(intent) ?? new Map<string, StateNode>()).set(state, node));
    return node;
  }

  /** Records the move, and gives the situation after it. */
  move(at: Situation, to: Scoped, by: RowRef, label: string): Situation {
    if (to.intent === at.intent && to.state === at.state) return at;
    const { intent, state } = to;
    const moved = { ...at, intent, state, trail: { intent, state, by, before: at.trail } };
    this.nodeAt(at).moves.set(`${intent} ${state} ${label}`, { to: this.nodeAt(moved), label, by });
    this.noteYes(at);
    return moved;
  }

  call(at: Situation, name: string): void {
    this.nodeAt(at).calls.add(name);
    this.noteYes(at);
  }

  /** One of each kind is kept for a row, and a certain one before any other. */
  note(mishap: Mishap): void {
    const key = `${mishap.code} ${mishap.row.table} ${mishap.row.id}`;
    const known = this.mishaps.get(key);
    if (!known || (mishap.certain && !known.certain)) this.mishaps.set(key, mishap);
  }

  private noteYes({ message, intent, startState }: Situation): void {
    const asking = message === 'yes' && this.find({ intent, state: startState });
    if (asking) asking.takesYes = true;
  }
}
