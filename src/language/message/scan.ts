import type { Json } from '../../data/json.ts';
import type { Form } from '../form/form.ts';
import type { Slot } from '../form/slot.ts';
import { Chart } from '../grammar/chart.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Terminal } from '../grammar/rules.ts';
import type { Lexicon } from '../lexicon.ts';
import type { PhraseList, ValueList } from '../locale.ts';
import type { Situation } from '../reading.ts';
import { tokenize, type Token } from '../tokens.ts';
import { isDuration } from '../values/units.ts';
import type { Mark } from './marks.ts';
import { OpenQuestion } from './open-question.ts';

/** A message of more tokens than this is prose, which is left unread. This also bounds the work on one. */
export const MAX_TOKENS = 200;
/** The most words of a phrase that is looked for backwards. */
const REACH = 6;
const PAUSES = new Set(['(', ')', '{', '}', '-', '–', '—', ':']);

const VALUE_TERMINALS: Partial<Record<Terminal, (mark: Mark) => unknown>> = {
  VALUE: () => true,
  TEXT: ({ isText }) => isText,
  HELD: ({ isHeld }) => isHeld,
};

let latest: { text: string; lexicon: Lexicon; tokens: Token[]; roles: Uint8Array[] } | undefined;

/** A turn looks at its message several times in a row: for a person, for a flow, and for an answer. */
function tokensOf(text: string, lexicon: Lexicon): { tokens: Token[]; roles: Uint8Array[] } {
  if (latest?.text === text && latest.lexicon === lexicon) return latest;
  const tokens = tokenize(text, MAX_TOKENS, lexicon.wordForms.expand);
  latest = { text, lexicon, tokens, roles: tokens.map(({ key }) => lexicon.rolesOf(key)) };
  return latest;
}

/** One message, with all that is needed to read it. Places in it are indexes of tokens. */
export class Scan {
  readonly tokens: Token[];
  /** For each token, the value that it is part of. `findMarks` fills this, before any phrase with a value is matched. */
  readonly markAt: (Mark | undefined)[] = [];
  readonly question: OpenQuestion;
  /** The slots that the open question asks for. */
  readonly asked: Slot[];
  private readonly chart: Chart;
  private readonly labels: (Found<Slot[]> | null | undefined)[] = [];

  constructor(
    readonly text: string,
    readonly form: Form | undefined,
    readonly situation: Situation,
    readonly lexicon: Lexicon,
  ) {
    const { tokens, roles } = tokensOf(text, lexicon);
    this.tokens = tokens;
    this.question = new OpenQuestion(situation, lexicon);
    this.asked = situation.asked.flatMap((name) => form?.slot(name) ?? []);
    this.chart = new Chart(tokens, roles, (name, at) => this.terminal(name, at));
  }

  /** What was matched before the values were known may have taken one for an ordinary word. */
  forgetMatches(): void {
    this.chart.forget();
  }

  key(at: number): string {
    return this.tokens[at]?.key ?? '';
  }

  /** The text of the tokens from `from` up to `next`, as typed. */
  typed(from: number, next: number): string {
    return this.text.slice(this.tokens[from]!.start, this.tokens[next - 1]!.end);
  }

  held({ name }: Slot): Json | undefined {
    return Object.hasOwn(this.situation.values, name)
      ? (this.situation.values[name] ?? undefined)
      : undefined;
  }

  /** Whether a phrase of the list starts anywhere in the message. */
  has(list: PhraseList): boolean {
    const rule = this.lexicon.rules[list];
    for (let at = 0; at < this.tokens.length; at++) if (this.chart.ends(rule, at).length > 0) return true;
    return false;
  }

  /** Where the phrases of the list that start at `at` end. */
  ends(list: PhraseList, at: number): readonly number[] {
    return this.chart.ends(this.lexicon.rules[list], at);
  }

  /** Where the longest phrase of the list that starts at `at` ends, or 0 if there is none. */
  after(list: PhraseList, at: number): number {
    let longest = 0;
    for (const end of this.ends(list, at)) if (end > at && end > longest) longest = end;
    return longest;
  }

  /** Where the longest phrase of the list that ends at `next` starts, or -1. It starts within no value. */
  before(list: PhraseList, next: number): number {
    if (!this.chart.mayEnd(this.lexicon.rules[list], next)) return -1;
    for (let at = Math.max(0, next - REACH); at < next; at++)
      if (!this.markAt[at] && this.ends(list, at).includes(next)) return at;
    return -1;
  }

  starts(at: number, ...lists: PhraseList[]): boolean {
    for (const list of lists) if (this.after(list, at) > 0) return true;
    return false;
  }

  follows(next: number, ...lists: PhraseList[]): boolean {
    for (const list of lists) if (this.before(list, next) >= 0) return true;
    return false;
  }

  /** Whether the token is by itself a phrase of one of the lists. */
  is(at: number, ...lists: PhraseList[]): boolean {
    for (const list of lists) if (this.chart.is(this.lexicon.rules[list], at)) return true;
    return false;
  }

  meaning(list: ValueList, at: number): Found<string> | undefined {
    return this.lexicon.values[list].match(this.tokens, at);
  }

  number(list: ValueList, at: number): Found<number> | undefined {
    const found = this.meaning(list, at);
    return found && { entry: Number(found.entry), next: found.next };
  }

  /** The slots that the words at `at` may name. */
  label(at: number): Found<Slot[]> | undefined {
    if (this.labels[at] === undefined) {
      const found = this.form?.labels.match(this.tokens, at);
      const { names = [], parts = [] } = found?.entry ?? {};
      this.labels[at] = found ? { entry: names.length ? names : parts, next: found.next } : null;
    }
    return this.labels[at] ?? undefined;
  }

  /** The longest label that ends at `next`, and where it starts. */
  labelBefore(next: number): { slots: Slot[]; from: number } | undefined {
    for (let from = Math.max(0, next - REACH); from < next; from++) {
      const found = this.markAt[from] ? undefined : this.label(from);
      if (found?.next === next) return { slots: found.entry, from };
    }
    return undefined;
  }

  /** Whether the token is a word with a meaning of its own: no word of grammar, and none that refuses or bounds. */
  isContent(at: number): boolean {
    return this.tokens[at]?.kind === 'word' && !this.is(at, 'noContent');
  }

  isTopic(at: number): boolean {
    return this.isContent(at) && this.question.isAbout(this.key(at));
  }

  /** Whether the token is a word that the flow does not have, and that is no word of grammar. */
  isNew(at: number): boolean {
    return (
      this.isContent(at) &&
      (!this.lexicon.vocabulary.has(this.key(at)) || this.is(at, 'bookable')) &&
      !this.question.isAbout(this.key(at))
    );
  }

  isPause(at: number): boolean {
    return this.tokens[at]?.kind === 'comma' || PAUSES.has(this.key(at));
  }

  /** Whether a clause ends before `at`, by a mark or by the end of the message. */
  isBreak(at: number): boolean {
    return !this.tokens[at] || this.tokens[at].kind === 'stop' || this.isPause(at);
  }

  /** The index after the terminal that starts at `at`, or 0. */
  private terminal(name: Terminal, at: number): number {
    const mark = this.markAt[at];
    if (Object.hasOwn(VALUE_TERMINALS, name))
      return mark?.from === at && VALUE_TERMINALS[name]!(mark) ? mark.next : 0;
    // The question may have shown a number that no slot holds, such as a fee.
    if (name === 'SHOWN') return !mark?.fits.size && this.isShown(at) ? at + 1 : 0;
    if (mark) return 0;
    if (name === 'LABEL') return this.label(at)?.next ?? 0;
    if (name === 'PAUSE') return this.isPause(at) ? at + 1 : 0;
    if (name === 'PROPOSED') return this.isContent(at) && this.question.proposes(this.key(at)) ? at + 1 : 0;
    const found =
      name === 'TOPIC'
        ? this.isTopic(at)
        : this.isContent(at) && !isDuration(this.meaning('units', at)?.entry);
    return found ? at + 1 : 0;
  }

  private isShown(at: number): boolean {
    const { kind, key } = this.tokens[at]!;
    return (
      (kind === 'word' ? this.isContent(at) : kind !== 'stop' && !this.isPause(at)) &&
      this.question.shows(key)
    );
  }
}
