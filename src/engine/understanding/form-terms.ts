import { isObject, type Json } from '../../data/json.ts';
import type { Lexicon } from './lexicon.ts';
import { Phrases } from './phrases.ts';
import { stringsAt, type Slot } from './slot.ts';
import { nameWords, tokenize } from './tokens.ts';

/** What a phrase means in one form. */
export interface Term {
  /** Slots that the phrase names in full. */
  names: Slot[];
  /** Slots that have the phrase as part of their name. */
  parts: Slot[];
  choices: [Slot, Json][];
}

const keysOf = (text: string): string[] =>
  tokenize(text)
    .map(({ key }) => key)
    .filter((key) => key !== '-');

/** A name as people say it: with a synonym for any word, and in the singular or plural. */
function variants(words: string[], lexicon: Lexicon): string[][] {
  let all: string[][] = [[]];
  for (const word of words) {
    const ways = (all.length < 50 && lexicon.synonyms.get(word)) || [[word]];
    all = all.flatMap((head) => ways.map((way) => [...head, ...way]));
  }
  return [...all, ...all.flatMap(otherNumber), [words.join('')]];
}

function otherNumber(words: string[]): string[][] {
  const last = words.at(-1) ?? '';
  if (last.length < 4) return [];
  return [[...words.slice(0, -1), last.endsWith('s') ? last.slice(0, -1) : `${last}s`]];
}

/** The names of a form's slots and choices. */
export function compileTerms(slots: Slot[], lexicon: Lexicon): Phrases<Term> {
  const terms = new Phrases<Term>();
  const term = (keys: string[]): Term => terms.entry(keys, () => ({ names: [], parts: [], choices: [] }));
  const add = (list: Slot[], slot: Slot): unknown => list.includes(slot) || list.push(slot);
  // A common word, or the "id" of "customer id", is too little to name a slot, unless it says what kind it is.
  const common = (keys: string[]): boolean =>
    keys.every((key) => {
      const lists = lexicon.acts.word(key);
      return lists && !lists.has('information') && !lists.has('action') && key !== 'id';
    }) || keys.join('') === 'no';

  for (const slot of slots) {
    for (const words of [slot.name, slot.label].map(nameWords)) {
      for (const keys of variants(words, lexicon)) add(term(keys).names, slot);
      for (let from = 0; from < words.length; from++) {
        for (let to = from + 1; to <= Math.min(words.length, from + 3); to++) {
          if (lexicon.acts.word(words[from]!)?.has('of') || lexicon.acts.word(words[to - 1]!)?.has('of'))
            continue;
          for (const keys of variants(words.slice(from, to), lexicon)) {
            if (!common(keys)) add(term(keys).parts, slot);
          }
        }
      }
    }
    for (const alias of stringsAt(slot.schema, 'aliases')) add(term(keysOf(alias)).names, slot);
    for (const unit of stringsAt(slot.schema, 'unit')) add(term(keysOf(unit)).parts, slot);
    if (slot.kind !== 'choice') continue;

    const aliases = slot.schema['x-enum-aliases'] ?? {};
    if (!isObject(aliases))
      throw new Error(`x-enum-aliases of ${slot.name} must map each choice to its phrases`);
    const stray = Object.keys(aliases).find((key) => !slot.choices.map(String).includes(key));
    if (stray)
      throw new Error(`x-enum-aliases of ${slot.name} names "${stray}", which is not one of its choices`);
    for (const choice of slot.choices) {
      const text = String(choice);
      const others = Object.hasOwn(aliases, text) ? [aliases[text]].flat().map(String) : [];
      const ways = [nameWords(text), keysOf(text), ...others.map(keysOf)];
      for (const keys of [...ways, ...ways.flatMap(otherNumber)]) {
        const { choices } = term(keys);
        if (!choices.some(([owner, value]) => owner === slot && value === choice))
          choices.push([slot, choice]);
      }
    }
  }
  return terms;
}
