/** Whether a rule matches in a supposed turn, and whether two rules can match together. */
import { ANY, PHASES, type Config, type Rule } from '../../../engine/index.ts';
import { regexSource } from '../../compile/parts.ts';
import { keysSetBy } from '../../compile/rules.ts';
import { specimenOf, type Specimen } from '../../compile/specimen.ts';
import { agreed, canAllHold, conditionOf, type Condition, type Facts, type Truth } from './conditions.ts';
import { possibleAt, type MessageKind, type View } from './facts.ts';

const ANSWERS = {
  yes: `yes,y,ok,okay,sure,confirm,confirmed,proceed,go ahead,yes please,approve,yep,yeah,i agree,accept,correct,do it,looks good,submit`,
  no: `no,n,nope,no thanks,don't`,
};
const UNRELATED = ['zq', '7 zq, xv.'];
/** Each key that is followed can double the ways through an intent. */
const KEYS_FOLLOWED = 5;

type TextKind = 'yes' | 'no' | 'all' | 'other';

/** A rule as it was judged at one point of a turn. Where its `truth` is open, `fired` is what was supposed. */
export interface Judged {
  rule: Rule;
  truth: Truth;
  fired: boolean;
  facts: Facts;
}

export class RuleJudge {
  readonly rules: Rule[];
  private readonly conditions = new Map<number, Condition>();
  private readonly texts = new Map<number, Specimen & { kind: TextKind }>();
  private readonly followed = new Map<string, string[]>();

  constructor(config: Config) {
    this.rules = PHASES.flatMap((phase) => config.rules[phase].rows);
    for (const { id, type, pattern, condition } of this.rules) {
      if (condition.on === 'text') {
        const specimen = specimenOf(regexSource(type, pattern), condition.matches);
        this.texts.set(id, { ...specimen, kind: kindOf(specimen) });
      }
      if ('path' in condition)
        this.conditions.set(id, conditionOf(condition.path, condition.on === 'context' ? ['context'] : []));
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

  /** The keys of `inputParams` that rules of the intent set, and that some rule reads. */
  followedIn(intent: string): string[] {
    return (this.followed.get(intent) ?? []).concat(this.followed.get(ANY) ?? []);
  }

  pathsOf({ id }: Rule): string[][] {
    return this.conditions.get(id)?.paths ?? [];
  }

  judge(rule: Rule, message: MessageKind, viewOf: () => View): Judged {
    const [text, condition] = [this.texts.get(rule.id), this.conditions.get(rule.id)];
    if (!condition)
      return { rule, truth: !text || textTruth(text.kind, message), fired: false, facts: () => 'any' };
    const view = viewOf();
    // Read at once, as the turn moves on.
    const known = new Map(condition.paths.map((path) => [path, possibleAt(view, path)]));
    const facts: Facts = (path) => known.get(path)!;
    let truth = condition.judge(facts);
    // Any of the required slots may have a value, but not all of them.
    const without = (slot: string): Truth =>
      condition.judge((path) => (path.at(-1) === slot ? [null] : facts(path)));
    if (truth === 'maybe') truth = agreed(view.turn.required.map(without));
    return { rule, truth, fired: false, facts };
  }

  /** Whether what was supposed of these rules can all be so. */
  allow(guesses: Judged[]): boolean {
    const claims = guesses.map(({ rule, fired, facts }) => ({
      condition: this.conditions.get(rule.id)!,
      holds: fired,
      facts,
    }));
    return canAllHold(claims.filter(({ condition }) => condition));
  }

  /** Whether one message, or one value of a fact that both read, satisfies both. Coincidences do not count. */
  overlap(first: Judged, second: Judged): boolean {
    const [x, y] = [this.texts.get(first.rule.id), this.texts.get(second.rule.id)];
    if (x && y)
      return (
        x.examples.some((text) => y.matches(text) && x.matches(text)) ||
        y.examples.some((text) => x.matches(text) && y.matches(text))
      );
    const open = ({ rule, facts }: Judged): string[] =>
      this.pathsOf(rule)
        .filter((path) => facts(path).length !== 1)
        .map(String);
    const shared = open(first).some((path) => open(second).includes(path));
    const both = [first, second].map((one) => ({ ...one, fired: true }));
    return (shared || first.rule.pattern === second.rule.pattern) && this.allow(both);
  }
}

function kindOf({ matches }: Specimen): TextKind {
  if (UNRELATED.every(matches)) return 'all';
  return (['yes', 'no'] as const).find((answer) => ANSWERS[answer].split(',').some(matches)) ?? 'other';
}

function textTruth(kind: TextKind, message: MessageKind): Truth {
  if (kind === 'all') return true;
  if (message === 'yes' || message === 'no') return kind === message && 'maybe';
  if (message === 'aside') return kind === 'other' && 'maybe';
  return message !== 'event' && !(kind === 'yes' && message === 'opening') && 'maybe';
}
