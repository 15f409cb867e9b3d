/** Runs of words that may be a name, a place or a title, told by their capitals and by what a dictionary lacks. */
import type { TextKind } from '../form/slot-kind.ts';
import type { Scan } from '../message/scan.ts';
import { touches } from '../tokens.ts';
import { scanDate } from '../values/dates.ts';
import { scanTime } from '../values/times.ts';

/** `proper` has a capital that means something, `foreign` is in no dictionary, and `plain` is an ordinary word. */
export type Shape = 'proper' | 'foreign' | 'plain';

/** A choice whose list has not been read yet is an `option`. */
export type RunKind = TextKind | 'option';

export interface Run {
  from: number;
  next: number;
  /** The weakest of its words. */
  shape: Shape;
  /** It ends in a region, as "Portland, OR" does. */
  regional?: boolean;
}

const MAX_UNCASED_WORDS = 4;

export const isPlace = (kind: RunKind): boolean => ['place', 'town', 'region', 'address'].includes(kind);
export const isPerson = (kind: RunKind): boolean =>
  ['name', 'firstName', 'lastName', 'person'].includes(kind);

/** In a message that is all in capitals, they say nothing. */
export function isCapital(scan: Scan, at: number): boolean {
  const token = scan.tokens[at];
  if (!token || (token.kind !== 'word' && token.kind !== 'code') || !/^\p{Lu}/u.test(token.text))
    return false;
  if (token.key.length === 1 && scan.is(at, 'subject')) return false;
  return /\p{Ll}/u.test(scan.text) || token.key.length < 4;
}

export const opensClause = (scan: Scan, at: number): boolean => at === 0 || scan.isBreak(at - 1);

function startsMoment(scan: Scan, at: number): boolean {
  return (
    scan.lexicon.valueStarts.has(scan.key(at)) && (scanDate(scan, at) ?? scanTime(scan, at)) !== undefined
  );
}

/** Whether the grammar, the flow or the form has a use for the word. */
function isSpokenFor(scan: Scan, at: number): boolean {
  const { vocabulary, valueStarts } = scan.lexicon;
  if (!scan.isContent(at) || scan.label(at) || scan.isTopic(at) || scan.is(at, 'exclamation')) return true;
  if (scan.is(at, 'alsoName', 'namePart', 'streetKind', 'particle', 'abbreviation', 'honorific'))
    return false;
  return vocabulary.has(scan.key(at)) || (valueStarts.has(scan.key(at)) && !scan.meaning('months', at));
}

export function shapeAt(scan: Scan, at: number): Shape | undefined {
  const token = scan.tokens[at];
  if (token?.kind === 'code') return isCapital(scan, at) ? 'proper' : 'foreign';
  if (token?.kind !== 'word' || scan.is(at, 'polite', 'thanks', 'exclamation')) return undefined;
  const { familiarity, isNoise, withoutPossessive } = scan.lexicon.wordForms;
  const familiar = familiarity(token.key) ?? familiarity(withoutPossessive(token.text).toLowerCase());
  const spokenFor = isSpokenFor(scan, at);
  if (isCapital(scan, at)) {
    const followed = isCapital(scan, at + 1) && !startsMoment(scan, at + 1);
    const alsoName = scan.is(at, 'alsoName') && (followed || scan.isBreak(at + 1) || !spokenFor);
    if (!opensClause(scan, at)) return scan.isContent(at) || followed || alsoName ? 'proper' : undefined;
    // Every sentence has a capital, so the first word must show more.
    const leads =
      !scan.isContent(at) ||
      scan.isTopic(at) ||
      scan.starts(
        at,
        'action',
        'plainVerb',
        'change',
        'greeting',
        'acknowledgement',
        'correctionCue',
        'filler',
        'wanting',
        'preposition',
        'placeLead',
      );
    if (alsoName || (followed && !leads) || (!spokenFor && !familiar && !isNoise(token.key))) return 'proper';
  }
  if (spokenFor || isNoise(token.key)) return undefined;
  return familiar ? 'plain' : 'foreign';
}

/** The index after the small words at `at` that may stand inside a name of this kind. */
function pastSmallWords(scan: Scan, from: number, kind: RunKind): number {
  const list = isPlace(kind) ? 'withinPlace' : isPerson(kind) ? 'particle' : 'withinTitle';
  let at = from;
  while (at < from + 2 && scan.is(at, 'particle', list) && !isCapital(scan, at)) at++;
  return at;
}

/** Whether the full stop at `at` belongs to an initial or an abbreviation. */
function isInnerStop(scan: Scan, at: number): boolean {
  const short = scan.key(at - 1).length === 1 || scan.is(at - 1, 'abbreviation');
  return scan.key(at) === '.' && touches(scan.tokens, at) && short;
}

function properEnd(scan: Scan, from: number, kind: RunKind): number {
  const strict = isPlace(kind) || isPerson(kind);
  const continues = (at: number): boolean =>
    isCapital(scan, at) &&
    !startsMoment(scan, at) &&
    !scan.is(at, 'polite', 'thanks') &&
    (!strict || scan.isContent(at) || scan.key(at).length === 1 || scan.is(at, 'alsoName', 'particle'));
  let next = from + 1;
  for (;;) {
    const small = pastSmallWords(scan, next, kind);
    if (scan.tokens[next]?.hyphenated || scan.tokens[next]?.text === '' || continues(next)) next++;
    else if (isInnerStop(scan, next)) {
      const goesOn = continues(next + 1) && (touches(scan.tokens, next + 1) || !isSpokenFor(scan, next + 1));
      if (!goesOn) return scan.key(next - 2) === '.' ? next + 1 : next;
      next += 2;
    } else if (small > next && continues(small)) next = small + 1;
    else if (shapeAt(scan, next) === 'foreign' && !scan.is(next, 'particle') && scan.isBreak(next + 1))
      next++;
    else return next;
  }
}

function uncasedEnd(scan: Scan, from: number, kind: RunKind): Omit<Run, 'from'> {
  const shapes = [shapeAt(scan, from) ?? 'plain'];
  let next = from + 1;
  while (shapes.length < MAX_UNCASED_WORDS) {
    const at = scan.is(next, 'particle') ? next + 1 : next;
    const shape = scan.tokens[at]?.hyphenated
      ? shapes.at(-1)
      : startsMoment(scan, at)
        ? undefined
        : shapeAt(scan, at);
    if (!shape || (shape === 'proper' && kind !== 'category' && kind !== 'option')) break;
    shapes.push(shape);
    next = at + 1;
  }
  const named = (at: number): boolean =>
    scan.is(from + at, isPlace(kind) ? 'namePart' : 'alsoName', 'honorific');
  const unusual = shapes.includes('foreign') && shapes.every((shape, at) => shape !== 'plain' || named(at));
  return { next, shape: unusual ? 'foreign' : 'plain' };
}

/** The end of ", OR" or ", France" after a place. */
function regionEnd(scan: Scan, run: Run): number | undefined {
  const at = run.next + 1;
  if (scan.key(run.next) !== ',' || scan.tokens[at]?.kind !== 'word' || startsMoment(scan, at))
    return undefined;
  const initials =
    /^(\p{Lu}{2,3}|\p{Lu}\p{Ll})$/u.test(scan.tokens[at].text) &&
    (scan.isContent(at) || !/\p{Ll}/u.test(scan.tokens[at].text)) &&
    !scan.is(at, 'acknowledgement');
  if (initials) return at + 1;
  const shape = shapeAt(scan, at);
  if (shape === 'proper' && run.shape === 'proper') return properEnd(scan, at, 'place');
  return shape === 'foreign' && scan.isBreak(at + 1) && scan.key(at).length === 2 ? at + 1 : undefined;
}

/** The run that starts at `from`, as far as a value of this kind would go. */
export function runAt(scan: Scan, from: number, kind: RunKind, withRegion: boolean): Run | undefined {
  // "The Hague" and "The Ritz" keep their article.
  const titled =
    scan.meaning('article', from) &&
    isCapital(scan, from) &&
    shapeAt(scan, from + 1) === 'proper' &&
    kind !== 'category' &&
    kind !== 'option' &&
    !isPerson(kind);
  const rest = titled && runAt(scan, from + 1, kind, withRegion);
  if (rest && !scan.label(from + 1) && !startsMoment(scan, from + 1)) return { ...rest, from };
  // A choice may be called anything, even "rent" or "order".
  const free =
    kind === 'option' &&
    scan.isContent(from) &&
    !scan.isTopic(from) &&
    !scan.label(from) &&
    !scan.lexicon.valueStarts.has(scan.key(from));
  const shape = shapeAt(scan, from) ?? (free && scan.follows(from, 'to') ? 'plain' : undefined);
  if (
    !shape ||
    ((isPlace(kind) || isPerson(kind)) &&
      scan.tokens[from]!.kind === 'word' &&
      !scan.isContent(from) &&
      !scan.is(from, 'alsoName', 'particle'))
  )
    return undefined;
  const run: Run =
    shape === 'proper'
      ? { from, next: properEnd(scan, from, kind), shape }
      : { from, ...uncasedEnd(scan, from, kind) };
  // The list is not there to say where the name ends, so "Rent boat" must not become "Rent".
  while (kind === 'option' && run.next < from + 2 * MAX_UNCASED_WORDS && shapeAt(scan, run.next)) run.next++;
  const region = withRegion ? regionEnd(scan, run) : undefined;
  return region ? { ...run, next: region, regional: true } : run;
}
