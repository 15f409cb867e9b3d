/** Whether a rule matches in a situation, and whether two rules can match together. */
import { ANY, PHASES, type Config, type Rule } from '../../../engine/index.ts';
import { regexSource } from '../../compile/parts.ts';
import { keysSetBy } from '../../compile/rules.ts';
import { specimenOf, type Specimen } from '../../compile/specimen.ts';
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
    'yep',
    'yeah',
    'i agree',
    'accept',
    'correct',
    'do it',
    'looks good',
    'submit',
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
  private readonly texts = new Map<Rule, Specimen & { kind: TextKind }>();
  private readonly followed = new Map<string, string[]>();

  constructor(private readonly config: Config) {
    this.rules = PHASES.flatMap((phase) => config.rules[phase].rows);
    this.facts = new FactTable(config, (at, key) => this.follows(at.intent, key));
    for (const rule of this.rules) {
      const { condition } = rule;
      if (condition.on === 'text') {
        const specimen = specimenOf(regexSource(rule.type, rule.pattern), condition.matches);
        this.texts.set(rule, { ...specimen, kind: kindOf(specimen) });
      }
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
      const { kind } = this.texts.get(rule)!;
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
    const [x, y] = [this.texts.get(a), this.texts.get(b)];
    if (x && y)
      return (
        x.examples.some((text) => y.matches(text) && x.matches(text)) ||
        y.examples.some((text) => x.matches(text) && y.matches(text))
      );
    const open = ({ rule, at }: Guess): string[] =>
      this.pathsOf(rule)
        .filter((path) => this.facts.read(at, path).length !== 1)
        .map(String);
    const shared = open(first).some((path) => open(second).includes(path));
    return (shared || a.pattern === b.pattern) && this.allow([first, second]);
  }
}

function kindOf({ matches }: Specimen): TextKind {
  if (UNRELATED.every(matches)) return 'all';
  return (['yes', 'no'] as const).find((answer) => ANSWERS[answer].some(matches)) ?? 'other';
}
