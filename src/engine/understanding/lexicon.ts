import { ACT_WORDS } from './english-acts.ts';
import { VALUE_WORDS } from './english-values.ts';
import { Phrases } from './phrases.ts';
import { tokenize } from './tokens.ts';

export type ActList = keyof typeof ACT_WORDS;
export type ValueList = keyof typeof VALUE_WORDS;

/** Every word that the reader knows. */
export interface Lexicon {
  /** For each phrase, the lists that hold it. */
  acts: Phrases<Set<ActList>>;
  /** For each list, its phrases with their meanings. */
  values: Record<ValueList, Phrases<string>>;
  /** The first words of all value phrases, to pass over other words at once. */
  valueStarts: Set<string>;
  /** For a word in a slot's name, the other ways to say it. */
  synonyms: Map<string, string[][]>;
}

export interface LexiconOverrides {
  extend?: Record<string, string[]>;
  replace?: Record<string, string[]>;
}

const ENGLISH: Record<string, string> = { ...ACT_WORDS, ...VALUE_WORDS };
const NUMERIC = new Set(
  'numbers multipliers ordinals months weekdays relativeDays periods namedTimes clockOffsets'.split(' '),
);

/** The word sequences that a phrase stands for, with each `a|b` taken both ways. */
function spellings(phrase: string): string[][] {
  let all: string[][] = [[]];
  for (const part of phrase.trim().split(/\s+/)) {
    const choices = part.split('|').map((word) => tokenize(word).map(({ key }) => key));
    all = all.flatMap((head) => choices.map((keys) => [...head, ...keys]));
  }
  return all
    .map((keys) => keys.filter((key) => key !== '-' || keys.length === 1))
    .filter((keys) => keys.length);
}

function meaningOf(list: ValueList, entry: string): [phrase: string, meaning: string] {
  if (!VALUE_WORDS[list].includes('=')) return [entry, list];
  const [phrase = '', meaning = ''] = entry.split('=').map((part) => part.trim());
  if (!meaning || (NUMERIC.has(list) && !Number.isFinite(Number(meaning)))) {
    const form = NUMERIC.has(list) ? 'phrase=number' : 'phrase=meaning';
    throw new Error(`"${entry}" in the word list ${list} must be written as ${form}.`);
  }
  return [phrase, meaning];
}

function build({ extend = {}, replace = {} }: LexiconOverrides): Lexicon {
  for (const [name, phrases] of [...Object.entries(extend), ...Object.entries(replace)]) {
    if (!Object.hasOwn(ENGLISH, name)) {
      throw new Error(`There is no word list "${name}". The lists are: ${Object.keys(ENGLISH).join(', ')}.`);
    }
    if (!Array.isArray(phrases) || phrases.some((phrase) => typeof phrase !== 'string')) {
      throw new Error(`The word list ${name} must be a list of text phrases.`);
    }
  }
  const entries = (name: string): string[] => [
    ...(extend[name] ?? []),
    ...(replace[name] ?? ENGLISH[name]!.split(',')),
  ];

  const acts = new Phrases<Set<ActList>>();
  for (const list of Object.keys(ACT_WORDS) as ActList[]) {
    for (const keys of entries(list).flatMap(spellings)) acts.entry(keys, () => new Set()).add(list);
  }

  const values = {} as Lexicon['values'];
  const valueStarts = new Set<string>();
  const groups = new Map<string, string[][]>();
  const synonyms = new Map<string, string[][]>();
  for (const list of Object.keys(VALUE_WORDS) as ValueList[]) {
    values[list] = new Phrases();
    for (const [phrase, meaning] of entries(list).map((entry) => meaningOf(list, entry))) {
      for (const keys of spellings(phrase)) {
        values[list].entry(keys, () => meaning);
        if (!list.startsWith('slot')) valueStarts.add(keys[0]!);
        if (list !== 'slotSynonyms') continue;
        if (!groups.has(meaning)) groups.set(meaning, []);
        groups.get(meaning)!.push(keys);
        synonyms.set(keys.join(' '), groups.get(meaning)!);
      }
    }
  }
  return { acts, values, valueStarts, synonyms };
}

let english: Lexicon | undefined;

/** The English word lists, with a pack's own phrases added to them or put in their place. */
export function compileLexicon(overrides?: LexiconOverrides): Lexicon {
  return overrides?.extend || overrides?.replace ? build(overrides) : (english ??= build({}));
}
