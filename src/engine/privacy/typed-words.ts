/**
 * Finds the words of a message that are, or may be, a sensitive value. The message is read afresh, as the turn
 * may have been blocked, have failed, or be waiting for the model.
 */
import type { Schema } from '../config.ts';
import { sameJson, type Json } from '../../data/json.ts';
import type { Turn } from '../turn.ts';
import { fit, type Fit } from '../understanding/fit.ts';
import type { Slot } from '../understanding/form.ts';
import { cutPieces } from '../understanding/pieces.ts';
import { readMessage } from '../understanding/read-message.ts';
import type { Doubt, Situation } from '../understanding/reading.ts';
import { typed, type Scan } from '../understanding/scan.ts';
import { tokenize } from '../understanding/tokens.ts';
import { lettersOf } from './masker.ts';
import { isSensitive } from './sensitive-slots.ts';
import { leavesOf } from './spellings.ts';

/** The reader leaves a longer message unread. */
const MAX_TOKENS = 200;
/** A stray "2" picks from a list or counts something. */
const STRAY_LETTERS = 3;

export interface TypedWords {
  /** As typed, and as they would be stored. */
  words: string[];
  /** What the reader took for a sensitive slot. */
  values: Json[];
  /** What the words that were found come to. */
  located: Json[];
  /** The reader could not account for all of it. */
  unread: boolean;
  aside: string;
}

/** `ordinary` has the values that went to slots which are not sensitive. */
export function typedWords(
  { config }: Turn,
  text: string,
  { form }: Schema,
  situation: Situation,
  ordinary: Json[],
): TypedWords {
  const scan: Scan = { text, tokens: tokenize(text, MAX_TOKENS), form, situation, lexicon: config.lexicon };
  if (scan.tokens.length > MAX_TOKENS)
    return { words: [text], values: [], located: [], unread: true, aside: '' };
  const slots = form.slots.filter(isSensitive);
  const names = new Set(slots.map(({ name }) => name));
  const reading = readMessage(text, form, situation, config.lexicon);
  const isOrdinary = (value: Json): boolean =>
    ordinary.some((other) => lettersOf(leavesOf(other).join()) === lettersOf(leavesOf(value).join()));
  const values = Object.entries(reading.values).flatMap(([name, value]) =>
    names.has(name) && !(situation.opening && isOrdinary(value)) ? [value] : [],
  );
  const held = slots.flatMap(({ name }) => situation.values[name] ?? []);
  const expected = values.length > 0 || situation.asked.some((name) => names.has(name));

  const located: Json[] = [];
  const stretches: [from: number, next: number][] = [];
  for (const { from, next, value } of cutPieces(scan)) {
    if (!value) continue;
    const words = typed(scan, from, next);
    const fitsIn = (some: Slot[]): Fit[] => some.flatMap((slot) => fit(scan, slot, value, words) ?? []);
    const fits = fitsIn(slots);
    if (fits.length === 0 && value.kind !== 'garbled' && value.kind !== 'code') continue;
    const readings = fits.flatMap(readingsOf);
    const own = readings.some((one) => [...values, ...held].some((other) => sameJson(one, other)));
    const others = [words, ...fitsIn(form.slots).flatMap(readingsOf)];
    if (!own && [...others, ...(value.kind === 'quantity' ? value.readings : [])].some(isOrdinary)) continue;
    located.push(...readings);
    const last = stretches.at(-1);
    if (last?.[1] === from) last[1] = next;
    else stretches.push([from, next]);
  }
  const words = [
    ...stretches.map(([from, next]) => typed(scan, from, next)),
    ...doubtedWords(reading.doubts, names).filter((doubted) => !isOrdinary(doubted)),
  ].filter((found) => expected || lettersOf(found).length >= STRAY_LETTERS);
  // A number in groups is located as a whole. Its parts are no values.
  const stored = stretches.length === located.length ? leavesOf(located) : [];
  return {
    words: [...words, ...stored.filter((one) => lettersOf(one).length >= STRAY_LETTERS), ...leavesOf(values)],
    values,
    located,
    unread: reading.unread !== '',
    aside: reading.aside,
  };
}

function readingsOf(result: Fit): Json[] {
  return result.kind === 'value' ? [result.value] : result.kind === 'ambiguous' ? result.readings : [];
}

/** What was offered and not stored, where it may have been meant for one of these slots. */
export function doubtedWords(doubts: Doubt[], names: ReadonlySet<string>): string[] {
  return doubts.flatMap((doubt) => {
    if (doubt.kind === 'unstated' || names.size === 0) return [];
    const slots = doubt.kind === 'unplaced' ? doubt.slots : doubt.slot ? [doubt.slot] : [...names];
    if (!slots.some((slot) => names.has(slot))) return [];
    return [doubt.text, ...(doubt.kind === 'ambiguous' ? leavesOf(doubt.readings) : [])];
  });
}
