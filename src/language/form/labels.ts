/** The phrases by which a message can name a form's slots. */
import { Phrases } from '../grammar/phrases.ts';
import { isWordOf, type Lexicon } from '../lexicon.ts';
import { nameWords, tokenize } from '../tokens.ts';
import { stringsAt } from './slot-kind.ts';
import type { Slot } from './slot.ts';

export interface Label {
  /** Slots that the phrase names in full. */
  names: Slot[];
  /** Slots that have the phrase as part of their name. */
  parts: Slot[];
}

const MAX_PART_WORDS = 3;
const MAX_VARIANTS = 50;

/** A name as people say it: with a synonym for any word or pair of words, and in the singular or plural. */
function variants(words: string[], { synonyms, wordForms }: Lexicon): string[][] {
  let all: string[][] = [[]];
  for (let at = 0; at < words.length; at++) {
    const paired = at + 1 < words.length ? synonyms.get(words[at]! + words[at + 1]!) : undefined;
    const own = words.slice(at, paired ? ++at + 1 : at + 1);
    const ways = (all.length < MAX_VARIANTS && (paired ?? synonyms.get(own[0]!))) || [own];
    all = all.flatMap((head) => ways.map((way) => [...head, ...way]));
  }
  const inflected = all
    .filter((keys) => (keys.at(-1)?.length ?? 0) > 3)
    .map((keys) => [...keys.slice(0, -1), wordForms.otherNumber(keys.at(-1)!)]);
  return [words, ...all, ...inflected, [words.join('')]];
}

export function compileLabels(slots: Slot[], lexicon: Lexicon): Phrases<Label> {
  const labels = new Phrases<Label>();
  const add = (keys: string[], as: keyof Label, slot: Slot): void => {
    const list = labels.entry(keys, () => ({ names: [], parts: [] }))[as];
    if (!list.includes(slot)) list.push(slot);
  };
  const keysOf = (text: string): string[] =>
    tokenize(text, Infinity, lexicon.wordForms.expand).map(({ key }) => key);
  const isSmall = (key: string): boolean => isWordOf(lexicon, 'functionWord', key);

  for (const slot of slots) {
    for (const words of [slot.name, slot.label].map(nameWords)) {
      for (const keys of variants(words, lexicon)) if (!keys.every(isSmall)) add(keys, 'names', slot);
      for (let from = 0; from < words.length; from++) {
        for (let to = from + 1; to <= Math.min(words.length, from + MAX_PART_WORDS); to++) {
          if ([words[from], words[to - 1]].some((word) => isWordOf(lexicon, 'of', word))) continue;
          for (const keys of variants(words.slice(from, to), lexicon))
            if (!keys.every(isSmall)) add(keys, 'parts', slot);
        }
      }
    }
    for (const alias of stringsAt(slot.schema, 'aliases')) add(keysOf(alias), 'names', slot);
    for (const unit of stringsAt(slot.schema, 'unit')) add(keysOf(unit), 'parts', slot);
  }
  return labels;
}
