/** The ways of naming a time of day. */
import type { Json } from '../../data/json.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { habits } from './calendar.ts';
import { shortNumber, smallNumber } from './numerals.ts';

export interface Clock {
  kind: 'time';
  /** Minutes after midnight: two where the half of the day is open, none for 25:00. */
  minutes: number[];
  /** "10:30" is read as written, unless it replaces a time that lies nearer to 22:30. */
  preferred?: number;
  /** The zone that it names, as an IANA name. */
  zone?: string;
  /** It may also be something else, as "10 to 7 pm" may be a span. */
  loose?: boolean;
}

const MINUTES_IN_A_DAY = 1440;

/** An hour with no am or pm. */
export function openClock(scan: Scan, hour: number, minute: number): Clock {
  const { locale } = scan.situation;
  if (!Number.isInteger(hour) || hour < 0 || hour > 23 || minute > 59) return { kind: 'time', minutes: [] };
  const written = hour * 60 + minute;
  const certain = hour === 0 || hour >= 12 || (locale && habits.memo(locale).clock24);
  return {
    kind: 'time',
    minutes: certain ? [(written + MINUTES_IN_A_DAY) % MINUTES_IN_A_DAY] : [written, written + 720],
  };
}

function hourAndMinute(scan: Scan, at: number): Found<[number, number | undefined]> | undefined {
  const digits = /^(\d\d?)(?:[:.](\d\d)(?::00)?)?$/.exec(scan.key(at));
  if (digits) return { entry: [Number(digits[1]), digits[2] ? Number(digits[2]) : undefined], next: at + 1 };
  const packed = scan.meaning('dayHalves', at + 1) && /^(\d\d?)([0-5]\d)$/.exec(scan.key(at));
  if (packed) return { entry: [Number(packed[1]), Number(packed[2])], next: at + 1 };
  const hour = smallNumber(scan, at);
  const minute = hour && smallNumber(scan, hour.next);
  if (minute && minute.entry >= 10) return { entry: [hour.entry, minute.entry], next: minute.next };
  return hour && { entry: [hour.entry, undefined], next: hour.next };
}

/** "Half past", "twenty past" or "ten to", in minutes. */
function minutesOff(scan: Scan, at: number): Found<number> | undefined {
  const count = shortNumber(scan, at);
  const way = count && scan.number('minuteOffsets', count.next);
  if (!way) return scan.number('clockOffsets', at);
  // "3 to 4 pm" is a span.
  const usual = way.entry > 0 ? count.entry < 60 : count.entry % 5 === 0 && count.entry < 30;
  return usual ? { entry: count.entry * way.entry, next: way.next } : undefined;
}

function scanFace(scan: Scan, from: number): Found<Clock> | undefined {
  const named = scan.number('namedTimes', from);
  if (named) return { entry: { kind: 'time', minutes: [named.entry] }, next: named.next };
  // A short word such as "am" leads only as a verb.
  const before =
    scan.key(from).length > 2 || scan.is(from, 'in', 'at') ? scan.meaning('dayHalves', from) : undefined;
  const start = before ? before.next + Number(scan.is(before.next, 'at')) : from;
  const offset = minutesOff(scan, start);
  const at = offset?.next ?? start;
  const face = hourAndMinute(scan, at);
  if (!face || (before && scan.meaning('units', face.next))) return undefined;
  const sharp = scan.meaning('oClock', face.next);
  // "One night" is a length of stay.
  const after = scan.meaning('units', face.next)
    ? undefined
    : scan.meaning('dayHalves', sharp?.next ?? face.next);
  const half = (after ?? before)?.entry;
  const key = scan.key(at);
  const [hour, minute = 0] = face.entry;
  const shift = offset?.entry ?? 0;
  const loose = shift < 0 && shortNumber(scan, start)?.next === at - 1;
  if (!half && !sharp && (!offset || loose) && !key.includes(':')) return undefined;

  const next = after?.next ?? sharp?.next ?? face.next;
  if (!half) {
    const clock = openClock(scan, hour, minute + shift);
    if (key.startsWith('0')) clock.minutes.length = Math.min(clock.minutes.length, 1);
    else if (hour >= 10 && key.includes(':')) clock.preferred = clock.minutes[0];
    return { entry: { ...clock, loose }, next };
  }
  const late = half === 'pm' || (half === 'night' && hour % 12 >= 5);
  const possible = minute < 60 && (hour <= 12 || (late && hour < 24));
  const minutes = possible
    ? [(((hour % 12) + (late ? 12 : 0)) * 60 + minute + shift + MINUTES_IN_A_DAY) % MINUTES_IN_A_DAY]
    : [];
  // Just before twelve, "in the morning" may describe the time meant and not the hour named.
  if (possible && hour === 12 && shift < 0 && !late) minutes[0] = 720 + shift;
  // People also say "12:30 in the morning" of half past noon. "12:30 am" is plain.
  const nearNoon = hour === 12 && shift >= 0 && half === 'am' && (!after || scan.key(next - 1).length > 2);
  return { entry: { kind: 'time', minutes, loose: loose || nearNoon }, next };
}

export function scanTime(scan: Scan, from: number): Found<Clock> | undefined {
  const face = scanFace(scan, from);
  const zone = face && scan.meaning('timeZones', face.next);
  // People write EST in summer too, so a zone is only ever a guess.
  return zone ? { entry: { ...face.entry, zone: zone.entry, loose: true }, next: zone.next } : face;
}

/** The readings of a time, as HH:MM. */
export function resolveTime({ minutes, preferred }: Clock, held: Json | undefined): string[] {
  const heldHour = Number(/(?:^|T)(\d\d):/.exec(String(held))?.[1] ?? 0);
  const readings = preferred !== undefined && heldHour * 60 - preferred <= 360 ? [preferred] : minutes;
  return readings.map((time) => new Date(time * 60_000).toISOString().slice(11, 16));
}
