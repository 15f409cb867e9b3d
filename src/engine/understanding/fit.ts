import type { Json } from '../../data/json.ts';
import { isoDate, zonedTimes } from './calendar.ts';
import { resolveDate } from './dates.ts';
import { convert, isCurrency, type Quantity } from './numbers.ts';
import type { Value } from './pieces.ts';
import type { Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { openClock, resolveTime } from './times.ts';

/** What a value of the right sort comes to in a slot. */
export type Fit =
  | { kind: 'value'; value: Json }
  | { kind: 'invalid'; expected: string }
  | { kind: 'ambiguous'; readings: Json[] }
  | { kind: 'range' };

export function heldValue({ situation }: Scan, slot: Slot): Json | undefined {
  return Object.hasOwn(situation.values, slot.name) ? (situation.values[slot.name] ?? undefined) : undefined;
}

function among(slot: Slot, readings: Json[]): Fit {
  const results = readings.map((reading) => slot.accept(reading));
  const [first] = results;
  if (!first) return { kind: 'invalid', expected: slot.expected };
  if (!first.ok && !results.some(({ ok }) => ok)) return { kind: 'invalid', expected: first.expected };
  return first.ok && results.length === 1
    ? { kind: 'value', value: first.value }
    : { kind: 'ambiguous', readings };
}

/** An id as typed or, where its pattern wants that, in capitals or without separators. */
function asCode(slot: Slot, text: string): Fit {
  const compact = text.replace(/[\s().-]/g, '');
  const ways = slot.kind === 'phone' ? [compact, text] : [text, text.toUpperCase(), compact.toUpperCase()];
  return among(slot, [ways.find((way) => slot.accept(way).ok) ?? text]);
}

function asNumber(slot: Slot, { readings, unit }: Quantity): Fit | undefined {
  if (!unit || unit === slot.unit) return among(slot, readings);
  if (isCurrency(unit)) {
    if (!slot.unit || slot.unit === 'money') return among(slot, readings);
    // Many currencies are called dollars.
    if (unit === 'USD' && /^[a-z]{2}d$/.test(slot.unit)) return among(slot, readings);
    return isCurrency(slot.unit) ? { kind: 'invalid', expected: `in ${slot.unit}` } : undefined;
  }
  const converted = readings.map((reading) => convert(reading, unit, slot.unit ?? ''));
  return converted[0] === undefined ? undefined : among(slot, converted as number[]);
}

function asQuantity(scan: Scan, slot: Slot, value: Quantity): Fit | undefined {
  if (slot.kind === 'number') return asNumber(slot, value);
  if (value.unit) return undefined;
  if (slot.kind === 'time' && value.readings[0]! <= 24) {
    return among(slot, resolveTime(openClock(scan, value.readings[0]!, 0), undefined));
  }
  return value.digits && (slot.kind === 'id' || slot.kind === 'phone')
    ? asCode(slot, value.digits)
    : undefined;
}

function asMoment(scan: Scan, slot: Slot, value: Value): Fit | undefined {
  const held = heldValue(scan, slot);
  if (value.kind === 'time' && slot.kind === 'time') return among(slot, resolveTime(value, held));
  if (slot.kind === 'date-time' && value.kind !== slot.kind)
    return { kind: 'invalid', expected: slot.expected };
  if (value.kind !== slot.kind || (value.kind !== 'date' && value.kind !== 'date-time')) return undefined;
  const direction = slot.schema['x-direction'];
  const { all, allowed } = resolveDate(scan, value.kind === 'date' ? value : value.date, direction, held);
  if (all.length && !allowed.length) {
    return { kind: 'invalid', expected: direction === 'past' ? 'today or earlier' : 'today or later' };
  }
  const dates = allowed.map(isoDate);
  if (value.kind === 'date') return among(slot, dates);
  const times = resolveTime(value.time, held);
  const { timeZone } = scan.situation;
  return among(
    slot,
    dates.flatMap((date) => times.flatMap((time) => zonedTimes(date, time, timeZone))),
  );
}

/** Undefined where the value is of another sort than the slot takes, as a date is for an amount. */
export function fit(scan: Scan, slot: Slot, value: Value, text: string): Fit | undefined {
  switch (value.kind) {
    case 'quantity':
      return asQuantity(scan, slot, value);
    case 'date':
    case 'time':
    case 'date-time':
      return asMoment(scan, slot, value);
    case 'choice': {
      const own = value.choices.filter(([owner]) => owner === slot).map(([, choice]) => choice);
      return own.length ? among(slot, own) : undefined;
    }
    case 'email':
      return slot.kind === 'email' ? among(slot, [text]) : undefined;
    case 'phone':
      return slot.kind === 'phone' ? asCode(slot, text) : undefined;
    case 'garbled':
      return undefined;
    case 'range':
      return slot.kind === 'number' || slot.kind === 'time' ? { kind: 'range' } : undefined;
    case 'code':
      if (slot.kind === 'number') return /^[\d.,]+-[\d.,]+$/.test(text) ? { kind: 'range' } : undefined;
      if (slot.kind === 'id' || (slot.kind === 'phone' && !/\p{L}/u.test(text))) return asCode(slot, text);
      return takesText(slot) && /^\p{L}/u.test(text) ? among(slot, [text]) : undefined;
    case 'text':
      return takesText(slot) ? among(slot, [text]) : undefined;
  }
}

export function takesText({ kind }: Slot): boolean {
  return kind === 'text' || kind === 'place';
}
