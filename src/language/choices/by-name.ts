/** Picks options by the words of their labels. */
import { distance } from 'fastest-levenshtein';
import type { Slot } from '../form/slot.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { isSolid, touches } from '../tokens.ts';
import type { Fit } from '../values/fit.ts';
import { indexOf, type OfferedList, type OptionIndex } from './options.ts';

/** Misspellings are looked for only in a message as short as an answer. */
const MAX_MISSPELT_TOKENS = 12;

/** The key as the labels have it, which may be in the other number. */
function keyIn(scan: Scan, { having }: OptionIndex, at: number): string | undefined {
  const key = scan.key(at);
  if (having.has(key)) return key;
  const other = key.length > 3 ? scan.lexicon.wordForms.otherNumber(key) : '';
  return having.has(other) ? other : undefined;
}

/** The one word of the labels that the token may be a misspelling of. */
function respelt(scan: Scan, { having }: OptionIndex, at: number): string | undefined {
  const key = scan.key(at);
  const unknown =
    scan.isContent(at) && !scan.lexicon.vocabulary.has(key) && !scan.lexicon.valueStarts.has(key);
  if (!unknown || key.length < 3 || scan.tokens.length > MAX_MISSPELT_TOKENS || scan.label(at))
    return undefined;
  const letters = (word: string): string => [...word].sort().join('');
  const near = [...having.keys()].filter((word) => {
    if (word.length < 4 || Math.abs(word.length - key.length) > 2 || /\d/.test(word)) return false;
    const edits = distance(key, word);
    return edits === 1 || (edits === 2 && (key.length > 7 || letters(key) === letters(word)));
  });
  return near.length === 1 ? near[0] : undefined;
}

interface Naming {
  keys: string[];
  /** The same without the small words between them. */
  telling: string[];
  next: number;
  misspelt: boolean;
}

/** Each way in which the words from `from` on can be read as words of the labels, the shortest first. */
function namings(scan: Scan, slot: Slot, index: OptionIndex, from: number): Naming[] {
  const all: Naming[] = [];
  const [keys, telling]: [string[], string[]] = [[], []];
  let misspelt = false;
  for (let at = from; scan.tokens[at]; at++) {
    const { kind } = scan.tokens[at]!;
    const exact = keyIn(scan, index, at);
    const key = exact ?? (scan.asked.includes(slot) ? respelt(scan, index, at) : undefined);
    const between =
      at > from && (scan.after('withinName', at) || (scan.label(at)?.entry.includes(slot) && at + 1));
    if (key) {
      misspelt ||= !exact;
      keys.push(key);
      if (!between && (kind !== 'word' || scan.isContent(at) || !scan.starts(at, 'withinName', 'determiner')))
        telling.push(key);
      all.push({ keys: [...keys], telling: [...telling], next: at + 1, misspelt });
    } else if (between) at = between - 1;
    else if (at === from || !(kind === 'comma' || /^[.()]$/.test(scan.key(at)))) break;
  }
  return all;
}

/** The options that the words at `at` name. One word of a label is enough in answer to the list's own question. */
export function pickByName(scan: Scan, slot: Slot, list: OfferedList, at: number): Found<Fit> | undefined {
  const asked = scan.asked.includes(slot);
  // A long list is costly to look at, and a "yes" to some other question names nothing in it.
  if (!asked && scan.starts(at, 'yes', 'goAhead', 'acknowledgement', 'polite', 'thanks')) return undefined;
  const { options } = list;
  const index = indexOf(options, scan.lexicon);
  const withAll = (keys: string[]): number[] => {
    const [fewest = [], ...others] = keys
      .map((key) => index.having.get(key)!)
      .sort((a, b) => a.length - b.length);
    return others
      .map((places) => new Set(places))
      .reduce((left, set) => left.filter((place) => set.has(place)), fewest);
  };
  const called = (keys: string[]): number[] =>
    withAll(keys).filter((place) =>
      index.names[place]!.some((name) => name.length === keys.length && name.join() === keys.join()),
    );

  for (const { keys, telling, next, misspelt } of namings(scan, slot, index, at).reverse()) {
    const exact = [called(keys), called(telling)].find((places) => places.length > 0);
    const ending = scan.tokens[next - 1]!;
    if (!exact && (!isSolid(ending) ? !touches(scan.tokens, next - 1) : telling.at(-1) !== keys.at(-1)))
      continue;
    const places = exact ?? withAll(telling);
    const spoken = scan.tokens.slice(at, next);
    // Across a comma, words that name nothing together are two remarks.
    if (!places.length && spoken.some(({ kind }) => kind === 'comma' || kind === 'stop')) continue;
    const labelled = scan.labelBefore(scan.is(at - 1, 'link') ? at - 1 : at)?.slots.includes(slot);
    const small = spoken.every(
      (token, place) => !isSolid(token) || (token.kind === 'word' && !scan.isContent(at + place)),
    );
    // An option called "A" or "No" is meant only where nothing else could be.
    if (small && !(exact && (asked || labelled) && (scan.isBreak(next) || scan.starts(next, 'polite'))))
      continue;
    if (!exact && !scan.isContent(at) && scan.tokens[at]!.kind === 'word') continue;
    // A sign that touches the name is part of it: "B-" is not "B".
    const cut =
      touches(scan.tokens, next) && /^[-+#]$/.test(scan.key(next)) && !isSolid(scan.tokens[next + 1]);
    if (cut) return { entry: { kind: 'picks', ids: [] }, next: next + 1 };
    const everyday = spoken.every(
      (_, place) =>
        scan.lexicon.vocabulary.has(scan.key(at + place)) ||
        scan.label(at + place) ||
        scan.isTopic(at + place),
    );
    if (!exact && !asked && (everyday || !places.length)) continue;
    // In "I want to book" the verb is not the option "Book", and "room" alone picks no "main room".
    if (
      !exact &&
      everyday &&
      (places.length !== 1 ||
        (scan.starts(at, 'action', 'plainVerb', 'topic') &&
          !scan.is(at - 1, 'determiner') &&
          next - at < scan.tokens.length))
    )
      continue;
    const loose = misspelt || (!exact && !asked && !labelled && slot.kind === 'choice');
    return { entry: { kind: 'picks', ids: places.map((place) => options[place]!.id), loose }, next };
  }
  return undefined;
}
