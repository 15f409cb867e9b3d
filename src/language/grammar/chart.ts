import type { Token } from '../tokens.ts';
import type { Rule, State, Terminal } from './rules.ts';

const NONE: readonly number[] = [];

/** Matches rules against one message. Each rule is tried once at each place. */
export class Chart {
  private readonly known = new Map<number, readonly number[]>();

  /** `terminal` gives the index after the terminal that starts at `at`, or 0. */
  constructor(
    private readonly tokens: Token[],
    private readonly terminal: (name: Terminal, at: number) => number,
  ) {}

  /** The indexes at which a phrase of the rule that starts at `at` can end. */
  ends(rule: Rule, at: number): readonly number[] {
    if (!this.canStart(rule, at)) return rule.optional ? [at] : NONE;
    const place = rule.id * (this.tokens.length + 1) + at;
    let ends = this.known.get(place);
    if (!ends) this.known.set(place, (ends = this.walk(rule.start, at, [])));
    return ends;
  }

  forget(): void {
    this.known.clear();
  }

  private canStart({ firstWords, firstTerminals }: Rule, at: number): boolean {
    const token = this.tokens[at];
    if (!token) return false;
    if (firstWords.has(token.key)) return true;
    for (const name of firstTerminals) if (this.terminal(name, at)) return true;
    return false;
  }

  private walk(state: State, at: number, ends: number[]): number[] {
    if (state.final && !ends.includes(at)) ends.push(at);
    const token = this.tokens[at];
    const afterWord = token && state.words.get(token.key);
    if (afterWord) this.walk(afterWord, at + 1, ends);
    for (const [part, next] of state.parts) {
      if (typeof part !== 'string') for (const end of this.ends(part, at)) this.walk(next, end, ends);
      else {
        const end = token && this.terminal(part, at);
        if (end) this.walk(next, end, ends);
      }
    }
    return ends;
  }
}
