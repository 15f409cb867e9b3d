import type { Json } from '../../data/json.ts';
import { scanDate, type Day } from './dates.ts';
import type { ActList } from './lexicon.ts';
import { scanQuantity, type Quantity } from './numbers.ts';
import { typed, valueWord, wordIs, type Found, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { scanTime, type Clock } from './times.ts';
import { touches } from './tokens.ts';

/** Something that may be a slot's value, before it is known whose. */
export type Value =
  | Quantity
  | Day
  | Clock
  | { kind: 'date-time'; date: Day; time: Clock }
  /** A `garbled` number fits no slot. */
  | { kind: 'email' | 'phone' | 'code' | 'text' | 'range' | 'garbled' }
  /** Its form alone says which slots it can belong to. */
  | { kind: 'choice'; choices: [Slot, Json][] };

/** A stretch of the message: a known phrase, a slot's name, a value, a mark, or one unknown word. */
export interface Piece {
  /** Token indexes. */
  from: number;
  next: number;
  lists: ReadonlySet<ActList>;
  mark?: 'stop' | 'comma';
  /** The slots that it may name. */
  names?: Slot[];
  value?: Value;
  /** It has been accounted for as part of a value. */
  used?: boolean;
}

export const NO_LISTS: ReadonlySet<ActList> = new Set();

export const has = (piece: Piece | undefined, ...lists: ActList[]): boolean =>
  piece !== undefined && piece.lists.size > 0 && lists.some((list) => piece.lists.has(list));

/** Lists that describe a word without accounting for it. */
const CONTEXTUAL: ActList[] = ['information', 'instruction', 'background', 'subject', 'wishful', 'whole'];

export const isUnknown = (piece: Piece | undefined): boolean =>
  piece !== undefined &&
  !piece.mark &&
  !piece.names &&
  !piece.value &&
  (piece.lists.size === 0 || [...piece.lists].every((list) => CONTEXTUAL.includes(list)));

const MAX_CODE_LENGTH = 64;

/** Digits in groups, as in "+44 (0)20 7946 0958", where the form has a phone for them to be. */
function scanPhone(scan: Scan, from: number): Found<Value> | undefined {
  const { tokens, form, situation } = scan;
  if (!form?.slots.some(({ kind }) => kind === 'phone')) return undefined;
  let [next, digits, groups] = [from, 0, 0];
  for (let at = from; at < from + 12; at++) {
    const key = tokens[at]?.key ?? '';
    if (/^\d[\d.-]*$/.test(key) && (digits < 10 || (tokens[from]!.key === '+' && key.length < 5))) {
      if (groups && key.replace(/\D/g, '').length > (tokens[from]!.kind === 'digits' ? 8 : 11)) break;
      [next, digits, groups] = [at + 1, digits + key.replace(/\D/g, '').length, groups + 1];
    } else if (!/^[()-]$/.test(key) && (key !== '+' || at > from)) break;
  }
  if (digits < 7 || next === from + 1) return undefined;
  // Bare groups may as well be several answers, unless a phone was named or is all that was asked for.
  const named = [1, 2, 3].some((back) =>
    form.terms.word(tokens[from - back]?.key ?? '')?.parts.some(({ kind }) => kind === 'phone'),
  );
  const asked = situation.asked.length === 1 && form.slot(situation.asked[0]!)?.kind === 'phone';
  return named || asked || tokens[from]!.kind !== 'digits' ? { entry: { kind: 'phone' }, next } : undefined;
}

function scanMoment(scan: Scan, at: number): Found<Value> | undefined {
  const date = scanDate(scan, at);
  const time = date ? undefined : scanTime(scan, at);
  const first = date ?? time;
  if (!first || !scan.form?.slots.some(({ kind }) => kind === 'date-time')) return first;
  const joined = wordIs(scan, 'at', first.next) || wordIs(scan, 'filler', first.next);
  const then = first.next + Number(joined || scan.tokens[first.next]?.kind === 'comma');
  const [day, clock] = [date ?? scanDate(scan, then), time ?? scanTime(scan, then)];
  if (!day || !clock) return first;
  return {
    entry: { kind: 'date-time', date: day.entry, time: clock.entry },
    next: Math.max(day.next, clock.next),
  };
}

/** The end of a run of letters and digits with no space in it, such as "12AB-7". */
function codeEnd({ tokens }: Scan, from: number): number {
  const solid = (at: number): boolean => touches(tokens, at) && /^(word|digits|code)$/.test(tokens[at]!.kind);
  let next = from + 1;
  while (solid(next) || (tokens[next]?.key === '-' && touches(tokens, next) && solid(next + 1))) next++;
  return next;
}

function scanValue(scan: Scan, at: number): Found<Value> | undefined {
  const { kind, key } = scan.tokens[at]!;
  if (kind === 'email') return { entry: { kind }, next: at + 1 };
  if (kind === 'code') {
    const [, currency = '', amount] = /^(\p{L}+)(\d{1,15})$/u.exec(key) ?? [];
    const unit = scan.lexicon.values.currencies.word(currency);
    if (unit) return { entry: { kind: 'quantity', readings: [Number(amount)], unit }, next: at + 1 };
    return { entry: { kind }, next: codeEnd(scan, at) };
  }
  if (kind === 'word' && !scan.lexicon.valueStarts.has(key)) return undefined;
  const found =
    (kind === 'word' ? undefined : scanPhone(scan, at)) ?? scanMoment(scan, at) ?? scanQuantity(scan, at);
  // "Five fifty" and "two point five" are not two numbers.
  if (kind === 'word' && found?.entry.kind === 'quantity' && !found.entry.unit) {
    const more = valueWord(scan, 'numbers', found.next);
    if (more) return { entry: { kind: 'garbled' }, next: more.next };
  }
  if (kind !== 'digits') return found;
  // A fragment of something longer is never a value.
  const { tokens } = scan;
  const cut = found && touches(tokens, found.next) && /^(word|digits|code)$/.test(tokens[found.next]!.kind);
  if (found && !cut) return found;
  const next = codeEnd(scan, at);
  const scale = valueWord(scan, 'multipliers', at + 1) ?? valueWord(scan, 'dayHalves', at + 1);
  const unit = valueWord(scan, 'units', scale?.next ?? at + 1) ?? scale;
  if (unit && /^[\d.,:]+-[\d.,:]+$/.test(key)) return { entry: { kind: 'range' }, next: unit.next };
  const several =
    key.length > MAX_CODE_LENGTH ||
    key.includes(',') ||
    (key.includes('/') && scan.situation.asked.length > 1);
  return { entry: { kind: several ? 'garbled' : 'code' }, next };
}

/** Whether a choice that is also a common word, such as "A" or "good", is meant as the choice. */
function meantAsChoice(
  scan: Scan,
  choices: [Slot, Json][],
  before: Piece[],
  at: number,
  next: number,
): boolean {
  const last = before.at(has(before.at(-1), 'link') ? -2 : -1);
  const cased = typed(scan, at, next) !== typed(scan, at, next).toLowerCase();
  const final = (scan.tokens[next]?.kind ?? 'stop') !== 'word';
  const { asked, awaiting } = scan.situation;
  return choices.some(
    ([slot]) =>
      (last?.names?.includes(slot) && (final || cased)) ||
      (awaiting === 'slots' && asked.includes(slot.name) && final),
  );
}

/** Values that the author's `x-patterns` find, by the token at which each match starts. */
function patternMatches({ text, tokens, form }: Scan): Map<number, Found<Value>> {
  const matches = new Map<number, Found<Value>>();
  for (const slot of form?.slots ?? []) {
    for (const pattern of slot.patterns) {
      const matcher = pattern.matcher(text);
      const value = matcher.find() ? matcher.group(1) : null;
      if (!value) continue;
      const from = tokens.findIndex(({ end }) => end > matcher.start());
      const next = tokens.findLastIndex(({ start }) => start < matcher.end()) + 1;
      if (next > from) matches.set(from, { entry: { kind: 'choice', choices: [[slot, value]] }, next });
    }
  }
  return matches;
}

/** Cuts a message into pieces, the longest reading first. */
export function cutPieces(scan: Scan): Piece[] {
  const { tokens, lexicon, form } = scan;
  const pieces: Piece[] = [];
  const matches = patternMatches(scan);
  for (let from = 0; from < tokens.length; from = pieces.at(-1)!.next) {
    const { kind, key } = tokens[from]!;
    if (kind === 'stop' || kind === 'comma') {
      pieces.push({ from, next: from + 1, lists: NO_LISTS, mark: kind });
      continue;
    }
    let phrase = lexicon.acts.match(tokens, from);
    // "I'd" is no id.
    const term = phrase && /['’]/.test(tokens[from]!.text) ? undefined : form?.terms.match(tokens, from);
    const value = matches.get(from) ?? scanValue(scan, from);
    // "One minute" asks for patience, unless the form measures minutes.
    if (phrase && phrase.next > from + 1 && phrase.entry.has('hesitation') && kind === 'word' && value) {
      if (value.next >= phrase.next && form?.slots.some(({ unit }) => unit === 'minute')) phrase = undefined;
    }
    const next = Math.max(from + 1, phrase?.next ?? 0, term?.next ?? 0, value?.next ?? 0);
    const lists = phrase?.next === next ? phrase.entry : NO_LISTS;
    const piece: Piece = { from, next, lists };
    const { names = [], parts = [], choices = [] } = term?.next === next ? term.entry : {};
    const common = (lists.size > 0 && !isUnknown(piece)) || (key.length === 1 && next === from + 1);
    if (
      choices.length &&
      !matches.has(from) &&
      (!common || meantAsChoice(scan, choices, pieces, from, next))
    ) {
      piece.value = { kind: 'choice', choices };
      piece.lists = NO_LISTS;
    } else if (value?.next === next && (!lists.size || matches.has(from))) {
      piece.value = value.entry;
      piece.lists = NO_LISTS;
    } else if (names.length || parts.length) {
      piece.names = names.length ? names : parts;
    } else if (isUnknown(piece)) {
      const unit = lexicon.values.units.word(key);
      const counted = unit ? form?.slots.filter((slot) => slot.unit === unit) : undefined;
      if (counted?.length) piece.names = counted;
    }
    pieces.push(piece);
  }
  return pieces;
}
