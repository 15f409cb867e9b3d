import { Phrases } from './grammar/phrases.ts';
import { Grammar, type Rule } from './grammar/rules.ts';
import { DEFAULT_LOCALE, type Locale, type PhraseList, type ValueList } from './locale.ts';
import { tokenize } from './tokens.ts';

/** A locale's lists, compiled together with a pack's own phrases. */
export interface Lexicon {
  rules: Record<PhraseList, Rule>;
  rolesOf: (key: string) => Uint8Array;
  /** Every word that the grammar has. */
  vocabulary: Set<string>;
  /** For each list, its phrases with their meanings. */
  values: Record<ValueList, Phrases<string>>;
  /** The first words of all value phrases, to pass over other words at once. */
  valueStarts: Set<string>;
  /** For a word in a slot's name, the other ways to say it. */
  synonyms: Map<string, string[][]>;
  wordForms: Locale['wordForms'];
}

export interface LexiconOverrides {
  extend?: Record<string, string[]>;
  replace?: Record<string, string[]>;
}

/** Names that a pack may still have, each with the list that now does its job. */
const SUCCESSORS: Record<string, PhraseList> = {
  aroundValues: 'plainVerb',
  challenge: 'misgiving',
  deferral: 'hesitation',
  infinitive: 'request',
  itIs: 'selfFrame',
  whole: 'vague',
  wishful: 'request',
};

export function successorOf(list: string): string | undefined {
  return Object.hasOwn(SUCCESSORS, list) ? SUCCESSORS[list] : undefined;
}

/** Whether the word is by itself a phrase of the list. */
export function isWordOf({ rules }: Lexicon, list: PhraseList, key: string | undefined): boolean {
  return key !== undefined && rules[list].singleWords.has(key);
}

/** Throws, naming the mistake, unless these phrases can go into the list. */
export function checkWordList(list: string, phrases: unknown, locale = DEFAULT_LOCALE): void {
  const lists = { ...locale.phrases, ...locale.values };
  if (!Object.hasOwn(lists, list) && !successorOf(list))
    throw new Error(`There is no word list "${list}". The lists are: ${Object.keys(lists).join(', ')}.`);
  if (!Array.isArray(phrases) || phrases.some((phrase) => typeof phrase !== 'string'))
    throw new Error(`The word list ${list} must be a list of text phrases.`);
  if (Object.hasOwn(locale.values, list))
    for (const phrase of phrases as string[]) meaningOf(locale, list as ValueList, phrase);
}

function meaningOf({ values }: Locale, list: ValueList, entry: string): [phrase: string, meaning: string] {
  if (!values[list].includes('=')) return [entry, list];
  const numeric = /=-?\d/.test(values[list]);
  const [phrase = '', meaning = ''] = entry.split('=').map((part) => part.trim());
  if (!meaning || (numeric && !Number.isFinite(Number(meaning))))
    throw new Error(
      `"${entry}" in the word list ${list} must be written as phrase=${numeric ? 'number' : 'meaning'}.`,
    );
  return [phrase, meaning];
}

function build(locale: Locale, { extend = {}, replace = {} }: LexiconOverrides): Lexicon {
  for (const [list, phrases] of [...Object.entries(extend), ...Object.entries(replace)])
    checkWordList(list, phrases, locale);
  const { wordForms } = locale;
  const keysOf = (word: string): string[] => tokenize(word, Infinity, wordForms.expand).map(({ key }) => key);

  const lists = Object.keys(locale.phrases) as PhraseList[];
  const grammar = new Grammar(lists, keysOf);
  for (const list of lists) {
    if (!replace[list]) grammar.addWritten(list, locale.phrases[list]);
    for (const phrase of [...(extend[list] ?? []), ...(replace[list] ?? [])]) grammar.addPlain(list, phrase);
  }
  grammar.finish();

  const values = {} as Lexicon['values'];
  const valueStarts = new Set<string>();
  const groups = new Map<string, string[][]>();
  const synonyms = new Map<string, string[][]>();
  for (const list of Object.keys(locale.values) as ValueList[]) {
    values[list] = new Phrases();
    for (const entry of [...(extend[list] ?? []), ...(replace[list] ?? locale.values[list].split(','))]) {
      const [phrase, meaning] = meaningOf(locale, list, entry);
      for (const keys of spellings(phrase, keysOf)) {
        values[list].entry(keys, () => meaning);
        if (!/^slot|^nameOwners/.test(list)) valueStarts.add(keys[0]!);
        if (list !== 'slotSynonyms') continue;
        const group = groups.get(meaning) ?? groups.set(meaning, []).get(meaning)!;
        group.push(keys);
        if (!synonyms.has(keys.join('')) || keys.join('') === meaning) synonyms.set(keys.join(''), group);
      }
    }
  }
  return {
    rules: grammar.rules,
    rolesOf: grammar.rolesOf,
    vocabulary: grammar.vocabulary,
    values,
    valueStarts,
    synonyms,
    wordForms,
  };
}

/** The word sequences that a phrase stands for, with each `a|b` taken both ways. */
function spellings(phrase: string, keysOf: (word: string) => string[]): string[][] {
  let all: string[][] = [[]];
  for (const part of phrase.trim().split(/\s+/))
    all = all.flatMap((head) => part.split('|').map((word) => [...head, ...keysOf(word)]));
  return all.filter((keys) => keys.length);
}

let builtIn: Lexicon | undefined;

/** The built-in lists, with a pack's own phrases added to them or put in their place. */
export function compileLexicon(overrides: LexiconOverrides = {}): Lexicon {
  const changes = Object.keys({ ...overrides.extend, ...overrides.replace }).length > 0;
  return changes ? build(DEFAULT_LOCALE, overrides) : (builtIn ??= build(DEFAULT_LOCALE, {}));
}
