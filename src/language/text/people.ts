/** People's names: what looks like one, and which part is the first and which the last. */
import { distance } from 'fastest-levenshtein';
import type { Slot } from '../form/slot.ts';
import type { Scan } from '../message/scan.ts';
import { keyOf } from '../tokens.ts';
import type { Run } from './runs.ts';

const MAX_NAME_WORDS = 5;

/** Whether the word is one letter away from a word of the grammar, as "plese" is. */
function isMisspelling(scan: Scan, at: number): boolean {
  const key = scan.key(at);
  if (scan.is(at, 'alsoName', 'particle', 'honorific')) return false;
  const { rules } = scan.lexicon;
  return (['yes', 'no', 'polite', 'thanks', 'cancel', 'change', 'greeting', 'acknowledgement'] as const).some(
    (list) => [...rules[list].firstWords].some((word) => word.length > 2 && distance(word, key) === 1),
  );
}

/** How much the run looks like a name when nothing around it says that it is one. */
export function likenessToName(scan: Scan, { from, next, shape }: Run): 'sure' | 'likely' | undefined {
  const { familiarity, isInflected } = scan.lexicon.wordForms;
  const words = scan.tokens
    .map((_, at) => at)
    .slice(from, next)
    .filter((at) => scan.tokens[at]!.kind === 'word');
  if (words.length === 0 || words.length > MAX_NAME_WORDS) return undefined;
  const ordinary = words.filter(
    (at) =>
      familiarity(scan.key(at)) &&
      scan.key(at).length > 1 &&
      !scan.is(at, 'alsoName', 'particle', 'honorific'),
  );
  if (ordinary.length === 0)
    return shape !== 'proper' && words.some((at) => isMisspelling(scan, at)) ? 'likely' : 'sure';
  if (ordinary.length < words.length) return shape === 'proper' ? 'sure' : 'likely';
  if (ordinary.some((at) => isInflected(scan.key(at))))
    return shape === 'proper' && words.length > 1 ? 'likely' : undefined;
  if (shape !== 'proper' && !scan.tokens[from]!.text.match(/^\p{Lu}/u)) return undefined;
  return words.length > 1 && shape === 'proper' ? 'sure' : words.length === 1 ? 'likely' : undefined;
}

/**
 * Shares a name out between a form's first and last name. `slot` is the one that it was given for, and `labelled`
 * says that the message names that slot.
 */
export function splitName(
  scan: Scan,
  slot: Slot,
  name: string,
  labelled: boolean,
): { parts: [Slot, string][]; loose: boolean } {
  const [first, last] = ['firstName', 'lastName'].map((kind) => {
    const slots = scan.form!.slots.filter((one) => one.kind === 'text' && one.textKind === kind);
    return slots.length === 1 ? slots[0] : undefined;
  });
  if (!first || !last || labelled || (slot !== first && slot !== last))
    return { parts: [[slot, name]], loose: false };
  const is = (word: string | undefined, list: 'particle' | 'honorific'): boolean =>
    scan.lexicon.rules[list].firstWords.has(keyOf(word ?? '').replace('.', ''));
  const all = name.split(/\s+/);
  const titled = all.length > 1 && is(all[0], 'honorific');
  const words = titled ? all.slice(1) : all;
  const particle = words.findIndex((word, at) => at < words.length - 1 && is(word, 'particle'));
  const both = scan.asked.includes(first) === scan.asked.includes(last);
  if (words.length === 1 || (particle === 0 && !both && slot === last))
    return { parts: [[titled ? last : slot, words.join(' ')]], loose: both && !titled };

  const cut = particle > 0 ? particle : words.length - 1;
  const [given, family] = [words.slice(0, cut).join(' '), words.slice(cut).join(' ')];
  const [other, otherPart] = slot === first ? [last, family] : [first, given];
  const held = scan.held(other);
  // With the other part known, a name that does not repeat it is a double one: "Mary Ann", "García López".
  if (!both && held !== undefined && keyOf(String(held)) !== keyOf(otherPart))
    return { parts: [[slot, words.join(' ')]], loose: false };
  return {
    parts: [
      [first, given],
      [last, family],
    ],
    loose: cut > 1,
  };
}
