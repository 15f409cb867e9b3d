/** Whether a rule matches in a situation, and whether two rules can match together. */
import { PHASES, type Config, type Rule } from '../../../engine/config.ts';
import { ANY } from '../../../engine/scope-index.ts';
import { textPattern } from '../../compile/parts.ts';
import { keysSetBy } from '../../compile/rules.ts';
import { examplesOf } from '../regex-examples.ts';
import { agreed, canAllHold, conditionOf, type Claim, type Condition, type Truth } from './conditions.ts';
import { FactTable } from './facts.ts';
import { lackingAt, type Guess, type Situation } from './situation.ts';

const ANSWERS = {
  yes: [
    'yes',
    'y',
    'ok',
    'okay',
    'sure',
    'confirm',
    'confirmed',
    'proceed',
    'go ahead',
    'yes please',
    'approve',
  ],
  no: ['no', 'n', 'nope', 'no thanks', "don't"],
};
const UNRELATED = ['zq', '7 zq, xv.'];
/** Each key that is followed can double an intent's situations. */
const KEYS_FOLLOWED = 5;

type TextKind = 'yes' | 'no' | 'all' | 'other';

export class RuleJudge {
  readonly facts: FactTable;
  readonly rules: Rule[];
  private readonly conditions = new Map<Rule, Condition>();
  private readonly kinds = new Map<string, TextKind>();
  private readonly examples = new Map<Rule, string[]>();
  private readonly followed = new Map<string, string[]>();

  constructor(private readonly config: Config) {
    this.rules = PHASES.flatMap((phase) => config.rules[phase].rows);
    this.facts = new FactTable(config, (at, key) => this.follows(at.intent, key));
    for (const rule of this.rules) {
      const { condition } = rule;
      if ('path' in condition)
        this.conditions.set(rule, conditionOf(condition.path, condition.on === 'context' ? ['context'] : []));
    }
    const read = new Set(this.rules.flatMap((rule) => this.pathsOf(rule).flat()));
    for (const { intent, action } of this.rules) {
      const keys = [
        ...(this.followed.get(intent) ?? []),
        ...keysSetBy(action).filter((key) => read.has(key)),
      ];
      this.followed.set(intent, [...new Set(keys)].slice(0, KEYS_FOLLOWED));
    }
  }

  follows(intent: string, key: string): boolean {
    return [intent, ANY].some((own) => this.followed.get(own)?.includes(key));
  }

  pathsOf(rule: Rule): string[][] {
    return this.conditions.get(rule)?.paths ?? [];
  }

  truthOf(rule: Rule, at: Situation): Truth {
    if (rule.condition.on === 'nothing') return true;
    if (rule.condition.on === 'text') {
      const kind = this.kindOf(rule, rule.condition.matches);
      if (kind === 'all') return true;
      const answering = ['yes', 'no', 'aside'].includes(at.message);
      if (!answering) return kind === 'yes' && at.message === 'opening' ? false : 'maybe';
      return kind === at.message || (kind === 'other' && at.message === 'aside') ? 'maybe' : false;
    }
    const { judge } = this.conditions.get(rule)!;
    const truth = judge((path) => this.facts.read(at, path));
    const lacking = truth === 'maybe' ? lackingAt(this.config, at) : [];
    if (lacking.length === 0) return truth;
    return agreed(
      lacking.map((slot) => judge((path) => (path.at(-1) === slot ? [null] : this.facts.read(at, path)))),
    );
  }

  /** Whether the guesses about facts can all be right. */
  allow(guesses: Guess[]): boolean {
    return canAllHold(
      guesses.flatMap(({ rule, fired, at }): Claim[] => {
        const condition = this.conditions.get(rule);
        return condition ? [{ condition, holds: fired, facts: (path) => this.facts.read(at, path) }] : [];
      }),
    );
  }

  /** Whether one message, or one value of a fact that both read, satisfies both. Coincidences do not count. */
  overlap(first: Guess, second: Guess): boolean {
    const [a, b] = [first.rule, second.rule];
    if (a.condition.on === 'text' && b.condition.on === 'text')
      return this.examplesOf(a).some(b.condition.matches) || this.examplesOf(b).some(a.condition.matches);
    const open = ({ rule, at }: Guess): string[] =>
      this.pathsOf(rule)
        .filter((path) => this.facts.read(at, path).length !== 1)
        .map(String);
    const shared = open(first).some((path) => open(second).includes(path));
    return (shared || a.pattern === b.pattern) && this.allow([first, second]);
  }

  private examplesOf(rule: Rule): string[] {
    if (!this.examples.has(rule))
      this.examples.set(rule, examplesOf(textPattern('', rule.type, rule.pattern)));
    return this.examples.get(rule)!;
  }

  private kindOf({ type, pattern }: Rule, matches: (text: string) => boolean): TextKind {
    const name = `${type} ${pattern}`;
    if (!this.kinds.has(name)) {
      const answer = (['yes', 'no'] as const).find((one) => ANSWERS[one].some(matches));
      this.kinds.set(name, UNRELATED.every(matches) ? 'all' : (answer ?? 'other'));
    }
    return this.kinds.get(name)!;
  }
}
