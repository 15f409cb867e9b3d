import type { Token } from '../tokens.ts';
import { BEGINS, ENDS, TERMINALS, WHOLE, type Rule, type State, type Terminal } from './rules.ts';

const NONE: readonly number[] = [];

/** Matches rules against one message. Each rule is tried once at each place. */
export class Chart {
  private known: Map<number, readonly number[]>[] = [];
  /** For each place, where each terminal that starts there ends, and then a bit for each that does. */
  private terminals: number[][] = [];

  /** `roles` has the grammar's `rolesOf` each token. `terminal` gives the index after the terminal that starts at `at`, or 0. */
  constructor(
    private readonly tokens: Token[],
    private readonly roles: Uint8Array[],
    private readonly terminal: (name: Terminal, at: number) => number,
  ) {}

  forget(): void {
    [this.known, this.terminals] = [[], []];
  }

  /** Whether the token is by itself a phrase of the rule. */
  is(rule: Rule, at: number): boolean {
    return at >= 0 && at < this.roles.length && (this.roles[at]![rule.id]! & WHOLE) !== 0;
  }

  /** False where no phrase of the rule can end at `next`, which spares a search for its start. */
  mayEnd(rule: Rule, next: number): boolean {
    return (
      next > 0 &&
      next <= this.roles.length &&
      (rule.endsInTerminal || (this.roles[next - 1]![rule.id]! & ENDS) !== 0)
    );
  }

  /** The indexes at which a phrase of the rule that starts at `at` can end. */
  ends(rule: Rule, at: number): readonly number[] {
    if (!this.canStart(rule, at)) return rule.optional ? [at] : NONE;
    const known = (this.known[at] ??= new Map());
    let ends = known.get(rule.id);
    if (!ends) known.set(rule.id, (ends = this.walk(rule.start, at, [])));
    return ends;
  }

  private terminalsAt(at: number): number[] {
    let ends = this.terminals[at];
    if (!ends) {
      this.terminals[at] = ends = TERMINALS.map((name) => this.terminal(name, at));
      ends.push(ends.reduce((bits, end, index) => (end ? bits | (1 << index) : bits), 0));
    }
    return ends;
  }

  private canStart({ id, firstTerminals }: Rule, at: number): boolean {
    if (at < 0 || at >= this.roles.length) return false;
    if (this.roles[at]![id]! & BEGINS) return true;
    return firstTerminals !== 0 && (firstTerminals & this.terminalsAt(at)[TERMINALS.length]!) !== 0;
  }

  private walk(state: State, at: number, ends: number[]): number[] {
    if (state.final && !ends.includes(at)) ends.push(at);
    const within = at < this.tokens.length;
    const afterWord = within && state.words.size > 0 && state.words.get(this.tokens[at]!.key);
    if (afterWord) this.walk(afterWord, at + 1, ends);
    for (const { part, next } of state.parts) {
      if (typeof part === 'number') {
        const end = within && this.terminalsAt(at)[part];
        if (end) this.walk(next, end, ends);
      } else if (this.canStart(part, at)) for (const end of this.ends(part, at)) this.walk(next, end, ends);
      else if (part.optional) this.walk(next, at, ends);
    }
    return ends;
  }
}
