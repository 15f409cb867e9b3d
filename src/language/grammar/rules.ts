/**
 * Compiles a language's lists of phrases into rules. Commas part a list's phrases, and within one:
 *
 * - `a|b` is either word, and `(a b / c)` is either sequence;
 * - `[a b / c]` is the same, or nothing;
 * - `<list>` is any phrase of that list, `<list>+` one or more, and `<list>*` any number;
 * - `<VALUE>` and the other names in capitals stand for what the reader has found in the message.
 */
import { findEdges } from './edges.ts';

/** What only the message at hand can settle. `Scan.terminal` says what each means. */
export const TERMINALS = [
  'VALUE',
  'TEXT',
  'HELD',
  'LABEL',
  'TOPIC',
  'NOUN',
  'SHOWN',
  'PROPOSED',
  'PAUSE',
] as const;
export type Terminal = (typeof TERMINALS)[number];

/** A point within a rule's phrases, and the ways on from it. */
export interface State {
  words: Map<string, State>;
  /** A number is a terminal, by its place in `TERMINALS`. */
  parts: { part: Rule | number; next: State }[];
  final: boolean;
}

export interface Rule {
  id: number;
  start: State;
  /** The words with which a phrase of the rule can begin, and those with which one can end. */
  firstWords: Set<string>;
  lastWords: Set<string>;
  /** A bit for each terminal with which one can begin. */
  firstTerminals: number;
  endsInTerminal: boolean;
  /** The words that are by themselves a whole phrase. */
  singleWords: Set<string>;
  optional: boolean;
}

/** What a word can be to a rule's phrases. */
export const [BEGINS, ENDS, WHOLE] = [1, 2, 4];

const newState = (): State => ({ words: new Map(), parts: [], final: false });
const PIECE = /[[\]()]|[^\s[\]()]+/g;

export class Grammar<Name extends string> {
  readonly rules = {} as Record<Name, Rule>;
  /** Every word that some phrase has. */
  readonly vocabulary = new Set<string>();
  private readonly all: Rule[] = [];
  private readonly roles = new Map<string, Uint8Array>();
  /** Groups that are written alike are one rule, so that a message is matched against it once. */
  private readonly groups = new Map<string, Rule>();

  /** `keysOf` gives the tokens of a written word, which are several for a contraction. */
  constructor(
    names: Name[],
    private readonly keysOf: (word: string) => string[],
  ) {
    for (const name of names) this.rules[name] = this.newRule();
  }

  /** Adds phrases written in the notation above. */
  addWritten(name: Name, list: string): void {
    for (const phrase of list.split(',')) this.addPhrase(this.rules[name], phrase.match(PIECE) ?? []);
  }

  /** Adds a phrase in which only `a|b` has a meaning. */
  addPlain(name: Name, phrase: string): void {
    let states = [this.rules[name].start];
    for (const part of phrase.trim().split(/\s+/))
      states = states.flatMap((state) => part.split('|').map((word) => this.afterWord(state, word)));
    for (const state of states) state.final ||= state !== this.rules[name].start;
  }

  /** To be called once all phrases are in. */
  finish(): void {
    findEdges(this.all);
    this.roles.set('', new Uint8Array(this.all.length));
  }

  /** For each rule, by its id, whether the word can begin a phrase, end one, or be a whole one. */
  rolesOf = (word: string): Uint8Array => {
    const key = this.vocabulary.has(word) ? word : '';
    let roles = this.roles.get(key);
    if (!roles) {
      const rolesIn = ({ firstWords, lastWords, singleWords }: Rule): number =>
        (firstWords.has(key) ? BEGINS : 0) |
        (lastWords.has(key) ? ENDS : 0) |
        (singleWords.has(key) ? WHOLE : 0);
      this.roles.set(key, (roles = Uint8Array.from(this.all, rolesIn)));
    }
    return roles;
  };

  private newRule(): Rule {
    const words = {
      firstWords: new Set<string>(),
      lastWords: new Set<string>(),
      singleWords: new Set<string>(),
    };
    this.all.push({
      id: this.all.length,
      start: newState(),
      ...words,
      firstTerminals: 0,
      endsInTerminal: false,
      optional: false,
    });
    return this.all.at(-1)!;
  }

  private addPhrase(rule: Rule, pieces: string[]): void {
    let state = rule.start;
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces[at]!;
      if (piece === '[' || piece === '(') {
        const close = closing(pieces, at);
        state = this.afterPart(state, this.group(pieces.slice(at + 1, close), piece === '['));
        at = close;
      } else if (piece.includes('|')) {
        state = this.afterPart(state, this.group(piece.replaceAll('|', ' / ').split(' '), false));
      } else {
        const [, name, repeat] = /^<(\w+)>([*+]?)$/.exec(piece) ?? [];
        if (name && repeat !== '*') state = this.afterPart(state, this.named(name));
        if (repeat) state = this.afterPart(state, this.repeated(name!));
        if (!name) state = this.afterWord(state, piece);
      }
    }
    state.final ||= pieces.length > 0;
  }

  private group(pieces: string[], optional: boolean): Rule {
    const written = `${optional} ${pieces.join(' ')}`;
    if (this.groups.has(written)) return this.groups.get(written)!;
    const rule = this.newRule();
    rule.start.final = optional;
    for (let [first, at] = [0, 0]; at <= pieces.length; at++) {
      if (pieces[at] === '[' || pieces[at] === '(') at = closing(pieces, at);
      else if (at === pieces.length || pieces[at] === '/') {
        const phrase = pieces.slice(first, at);
        const words = phrase.length === 1 ? phrase[0]!.split('|').map((word) => [word]) : [phrase];
        for (const each of words) this.addPhrase(rule, each);
        first = at + 1;
      }
    }
    return this.groups.set(written, rule).get(written)!;
  }

  private repeated(name: string): Rule {
    if (this.groups.has(name)) return this.groups.get(name)!;
    const rule = this.newRule();
    rule.start.final = true;
    this.afterPart(this.afterPart(rule.start, this.named(name)), rule).final = true;
    return this.groups.set(name, rule).get(name)!;
  }

  private named(name: string): Rule | number {
    const terminal = TERMINALS.findIndex((known) => known === name);
    if (terminal < 0 && !Object.hasOwn(this.rules, name))
      throw new Error(`The grammar has no list named ${name}.`);
    return terminal < 0 ? this.rules[name as Name] : terminal;
  }

  private afterPart(state: State, part: Rule | number): State {
    if (!state.parts.some((known) => known.part === part)) state.parts.push({ part, next: newState() });
    return state.parts.find((known) => known.part === part)!.next;
  }

  private afterWord(from: State, word: string): State {
    let state = from;
    for (const key of this.keysOf(word)) {
      this.vocabulary.add(key);
      if (!state.words.has(key)) state.words.set(key, newState());
      state = state.words.get(key)!;
    }
    return state;
  }
}

/** The index of the bracket that closes the one at `open`. */
function closing(pieces: string[], open: number): number {
  for (let [at, depth] = [open, 0]; at < pieces.length; at++) {
    if (pieces[at] === '[' || pieces[at] === '(') depth++;
    if ((pieces[at] === ']' || pieces[at] === ')') && --depth === 0) return at;
  }
  throw new Error(`A bracket is not closed in: ${pieces.join(' ')}`);
}
