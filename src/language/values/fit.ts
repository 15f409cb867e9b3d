/** What a value comes to in a given slot. */
import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import type { Json } from '../../data/json.ts';
import type { Need } from '../form/needs.ts';
import { isCurrency } from '../form/slot-kind.ts';
import type { Slot } from '../form/slot.ts';
import type { Scan } from '../message/scan.ts';
import { dayOfIso, isoDate, today, wallClock, zonedTimes } from './calendar.ts';
import type { Bearings, Day } from './dates.ts';
import type { Quantity } from './quantities.ts';
import { openClock, resolveTime, type Clock } from './times.ts';
import type { Value } from './typed-values.ts';
import { convert, rounded } from './units.ts';

/** A `loose` fit is at best a guess. */
export type Fit = { loose?: boolean } & (
  | { kind: 'value'; value: Json }
  | { kind: 'invalid'; need: Need }
  | { kind: 'ambiguous'; readings: Json[] }
  | { kind: 'range' }
  /** The choices that it names: several are a tie, and none means that it names something else. */
  | { kind: 'picks'; ids: string[] }
  | { kind: 'either'; atPosition: string; others: string[] }
);

export const invalid = (need: Need): Fit => ({ kind: 'invalid', need });

export function among(slot: Slot, readings: Json[], loose?: boolean): Fit {
  const results = readings.map((reading) => slot.accept(reading));
  const [first] = results;
  if (!first) return invalid(slot.takes);
  if (!first.ok && !results.some(({ ok }) => ok)) return invalid(first.need);
  return first.ok && results.length === 1
    ? { kind: 'value', value: first.value, loose }
    : { kind: 'ambiguous', readings };
}

/** An id as typed or, where its pattern wants that, in capitals or without separators. */
function asCode(slot: Slot, text: string, loose?: boolean): Fit {
  // To a slot that holds a number, a lone point is no separator.
  const fraction = slot.schema.type === 'integer' && /^\d+\.\d+$/.test(text);
  const compact = fraction ? text : text.replace(/[\s().-]/g, '');
  const ways = [text, text.toUpperCase(), compact.toUpperCase(), text.toUpperCase().replace(/\s+/g, '-')];
  const taken = ways.find((way) => slot.accept(way).ok);
  return among(slot, [taken ?? text], loose && slot.schema.pattern === undefined);
}

/** A number with a country code is held to that country's numbering plan. Any other keeps its digits. */
function asPhone(slot: Slot, text: string): Fit {
  const digits = text.replace(/[\s().-]/g, '');
  if (!digits.startsWith('+')) return among(slot, [slot.accept(digits).ok ? digits : text]);
  const parsed = parsePhoneNumberFromString(digits);
  if (!parsed?.isPossible()) return invalid({ wording: 'expectPhone' });
  return among(slot, [slot.accept(parsed.number).ok ? parsed.number : text]);
}

function asNumber(slot: Slot, { readings, unit }: Quantity): Fit | undefined {
  if (!unit || unit === slot.unit) return among(slot, readings);
  const money = slot.unit === 'money' || isCurrency(slot.unit);
  if (unit === 'cent' && money)
    return among(
      slot,
      readings.map((cents) => rounded(cents / 100)),
    );
  if (isCurrency(unit)) {
    if (!slot.unit || slot.unit === 'money') return among(slot, readings);
    // Many currencies are called dollars, and a pound may be a weight.
    if ((unit === 'USD' && money && slot.unit.endsWith('D')) || (unit === 'GBP' && slot.unit === 'pound'))
      return among(slot, readings);
    return money ? invalid({ wording: 'expectUnit', values: { unit: slot.unit } }) : undefined;
  }
  // People may be what a slot with no unit counts.
  const people = unit === 'person' || unit === 'child';
  if (people && (!slot.unit || slot.unit === 'person')) return among(slot, readings, true);
  const converted = readings.map((reading) => convert(reading, unit, slot.unit ?? ''));
  return converted[0] === undefined ? undefined : among(slot, converted as number[]);
}

function asQuantity(scan: Scan, slot: Slot, value: Quantity, text: string): Fit | undefined {
  if (slot.kind === 'number') return asNumber(slot, value);
  if (value.unit) return undefined;
  const [first, second] = value.readings as [number, number?];
  if (slot.kind === 'time' && first <= 24) {
    // "Seven thirty" and "7.30" have their minutes where a number has its cents.
    const minutes = second || /\.\d\d$/.test(text) ? Math.round((first % 1) * 100) : 0;
    return among(slot, resolveTime(openClock(scan, minutes ? Math.floor(first) : first, minutes), undefined));
  }
  if (!value.digits) return undefined;
  return slot.kind === 'id'
    ? asCode(slot, value.digits)
    : slot.kind === 'phone'
      ? asPhone(slot, value.digits)
      : undefined;
}

/** The days that a date may mean for a slot. `bearings` replace those that the slot would give. */
export function daysOf(scan: Scan, date: Day, slot?: Slot, bearings?: Partial<Bearings>): number[] {
  const { now, timeZone } = scan.situation;
  const own = {
    today: today(now, timeZone),
    direction: slot?.schema['x-direction'],
    held: dayOfIso(slot && scan.held(slot)),
  };
  return [...new Set(date.days({ ...own, ...bearings }))].filter((day) => day !== undefined);
}

/** `from` counts a date that is only partly given from another day than today. */
export function asDate(scan: Scan, slot: Slot, date: Day, from?: Partial<Bearings>, time?: Clock): Fit {
  const now = today(scan.situation.now, scan.situation.timeZone);
  const direction = slot.schema['x-direction'];
  const all = daysOf(scan, date, slot, from);
  const allowed = all.filter((day) =>
    direction === 'past' ? day <= now : direction !== 'future' || day >= now,
  );
  if (!all.length) return invalid({ wording: 'expectRealDate' });
  if (!allowed.length) return invalid({ wording: direction === 'past' ? 'expectPast' : 'expectFuture' });
  if (!time) return among(slot, allowed.map(isoDate));
  // "Friday at midnight" is most likely the end of Friday.
  const midnight = time.minutes[0] === 0 && time.minutes.length === 1;
  const stamps = allowed.flatMap((day) =>
    stampsOf(scan, isoDate(day + Number(midnight)), time, scan.held(slot)),
  );
  return among(slot, stamps, time.loose || midnight);
}

/** The instants that a time may mean on a day, as the user's own clock shows them. */
function stampsOf(
  { situation: { timeZone } }: Scan,
  date: string,
  time: Clock,
  held: Json | undefined,
): string[] {
  const stamps = resolveTime(time, held).flatMap((clock) => zonedTimes(date, clock, time.zone ?? timeZone));
  if (!time.zone) return stamps;
  return stamps.flatMap((stamp) =>
    zonedTimes(...wallClock(Date.parse(stamp), timeZone), timeZone).filter(
      (own) => Date.parse(own) === Date.parse(stamp),
    ),
  );
}

function asTime(scan: Scan, slot: Slot, time: Clock): Fit {
  if (!time.zone) return among(slot, resolveTime(time, scan.held(slot)), time.loose);
  const [date] = wallClock(scan.situation.now, scan.situation.timeZone);
  return among(
    slot,
    stampsOf(scan, date, time, scan.held(slot)).map((stamp) => stamp.slice(11, 16)),
    true,
  );
}

/** Undefined where the value is of another sort than the slot takes, as a date is for an amount. */
export function fit(scan: Scan, slot: Slot, value: Value, text: string): Fit | undefined {
  const { kind } = slot;
  switch (value.kind) {
    case 'quantity':
      return asQuantity(scan, slot, value, text);
    case 'date':
    case 'time':
      if (kind === 'date-time') return invalid(slot.takes);
      if (kind !== value.kind) return undefined;
      return value.kind === 'date' ? asDate(scan, slot, value) : asTime(scan, slot, value);
    case 'date-time':
      return kind === 'date-time' ? asDate(scan, slot, value.date, undefined, value.time) : undefined;
    case 'email':
      return kind === 'email' ? among(slot, [text]) : undefined;
    case 'phone':
      return kind === 'phone' ? asPhone(slot, text) : undefined;
    case 'garbled':
      return undefined;
    case 'range':
      return kind === 'number' || kind === 'time' ? { kind: 'range' } : undefined;
    case 'code':
      if (kind === 'number') return /^[\d.,]+-[\d.,]+$/.test(text) ? { kind: 'range' } : undefined;
      if (kind === 'phone') return /\p{L}/u.test(text) ? undefined : asPhone(slot, text);
      return kind === 'id' ? asCode(slot, text, value.loose) : undefined;
  }
}
