/**
 * Finds the words of a message that are, or may be, a sensitive value. The message is read afresh, as the turn
 * may have been blocked, have failed, or be waiting for the model.
 */
import type { Schema } from '../contract/config.ts';
import { sameJson, type Json } from '../../data/json.ts';
import type { Turn } from '../turn/turn.ts';
import { locateValues, readMessage, type Doubt, type Situation, type Slot } from '../../language/index.ts';
import { lettersOf } from './masker.ts';
import { isSensitive } from './sensitive-slots.ts';
import { leavesOf } from './spellings.ts';

/** A stray "2" picks from a list or counts something. */
const STRAY_LETTERS = 3;

export interface TypedWords {
  /** The sensitive words, both as they were typed and as they would be stored. */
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
  { form, intent }: Schema,
  given: Situation,
  ordinary: Json[],
): TypedWords {
  const situation = { ...given, topic: config.topics.get(intent) };
  const found = locateValues(text, form, situation, config.lexicon);
  if (!found) return { words: [text], values: [], located: [], unread: true, aside: '' };
  const slots = form.slots.filter(isSensitive);
  const names = new Set(slots.map(({ name }) => name));
  const reading = readMessage(text, form, situation, config.lexicon);
  const isOrdinary = (value: Json): boolean =>
    ordinary.some((other) => lettersOf(leavesOf(other).join()) === lettersOf(leavesOf(value).join()));
  const values = Object.entries({ ...reading.values, ...reading.guesses }).flatMap(([name, value]) =>
    names.has(name) && !(situation.opening && isOrdinary(value)) ? [value] : [],
  );
  const held = slots.flatMap(({ name }) => situation.values[name] ?? []);
  const expected = values.length > 0 || situation.asked.some((name) => names.has(name));

  const located: Json[] = [];
  const stretches: [start: number, end: number][] = [];
  for (const { start, end, readings: bySlot, numbers, shapeless } of found) {
    const readingsIn = (some: Slot[]): Json[] => some.flatMap((slot) => bySlot.get(slot) ?? []);
    if (!slots.some((slot) => bySlot.has(slot)) && !shapeless) continue;
    const readings = readingsIn(slots);
    const own = readings.some((one) => [...values, ...held].some((other) => sameJson(one, other)));
    if (!own && [text.slice(start, end), ...readingsIn(form.slots), ...numbers].some(isOrdinary)) continue;
    located.push(...readings);
    const last = stretches.at(-1);
    if (last && text.slice(last[1], start).trim() === '') last[1] = end;
    else stretches.push([start, end]);
  }
  const words = [
    ...stretches.map(([start, end]) => text.slice(start, end)),
    ...doubtedWords(reading.doubts, names).filter((doubted) => !isOrdinary(doubted)),
  ].filter((found) => expected || lettersOf(found).length >= STRAY_LETTERS);
  // A number in groups is located as a whole. Its parts are no values.
  const stored = stretches.length === located.length ? leavesOf(located) : [];
  return {
    words: [...words, ...stored.filter((one) => lettersOf(one).length >= STRAY_LETTERS), ...leavesOf(values)],
    values,
    located,
    unread: reading.certainty !== 'sure',
    aside: reading.aside,
  };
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
