import type { Json } from '../../data/json.ts';
import { habits } from './calendar.ts';
import { smallNumber } from './numbers.ts';
import { numericWord, valueWord, type Found, type Scan } from './scan.ts';

export interface Clock {
  kind: 'time';
  /** Minutes after midnight: two where the half of the day is open, none for 25:00. */
  minutes: number[];
  /** "10:30" is read as written, unless it replaces a time that lies nearer to 22:30. */
  preferred?: number;
}

/** An hour with no am or pm. */
export function openClock(scan: Scan, hour: number, minute: number): Clock {
  const { locale } = scan.situation;
  if (!Number.isInteger(hour) || hour < 0 || hour > 23 || minute > 59) return { kind: 'time', minutes: [] };
  const written = hour * 60 + minute;
  const certain = hour === 0 || hour >= 12 || (locale && habits.memo(locale).clock24);
  return { kind: 'time', minutes: certain ? [(written + 1440) % 1440] : [written, written + 720] };
}

function hourAndMinute(scan: Scan, at: number): Found<[number, number | undefined]> | undefined {
  const digits = /^(\d\d?)(?:[:.](\d\d)(?::00)?)?$/.exec(scan.tokens[at]?.key ?? '');
  if (digits) return { entry: [Number(digits[1]), digits[2] ? Number(digits[2]) : undefined], next: at + 1 };
  const hour = smallNumber(scan, at);
  const minute = hour && smallNumber(scan, hour.next);
  if (minute && minute.entry >= 10) return { entry: [hour.entry, minute.entry], next: minute.next };
  return hour && { entry: [hour.entry, undefined], next: hour.next };
}

export function scanTime(scan: Scan, from: number): Found<Clock> | undefined {
  const named = numericWord(scan, 'namedTimes', from);
  if (named) return { entry: { kind: 'time', minutes: [named.entry] }, next: named.next };
  // "Am" leads only as a verb.
  const before = (scan.tokens[from]?.key.length ?? 0) > 2 ? valueWord(scan, 'dayHalves', from) : undefined;
  const offset = numericWord(scan, 'clockOffsets', before?.next ?? from);
  const at = offset?.next ?? before?.next ?? from;
  const face = hourAndMinute(scan, at);
  if (!face) return undefined;
  const sharp = valueWord(scan, 'oClock', face.next);
  let after = valueWord(scan, 'dayHalves', sharp?.next ?? face.next);
  // "One night" is a length of stay.
  if (after && valueWord(scan, 'units', face.next)) after = undefined;
  const half = (after ?? before)?.entry;
  const { key } = scan.tokens[at]!;
  if (!half && !sharp && !offset && !key.includes(':')) return undefined;

  const next = after?.next ?? sharp?.next ?? face.next;
  const [hour, minute = 0] = face.entry;
  const shift = offset?.entry ?? 0;
  if (!half) {
    const clock = openClock(scan, hour, minute + shift);
    if (key.startsWith('0')) clock.minutes.length = Math.min(clock.minutes.length, 1);
    else if (hour >= 10 && key.includes(':')) clock.preferred = clock.minutes[0];
    return { entry: clock, next };
  }
  const late = half === 'pm' || (half === 'night' && hour % 12 >= 5);
  const possible = minute < 60 && (hour <= 12 || (late && hour < 24));
  const minutes = possible ? [(((hour % 12) + (late ? 12 : 0)) * 60 + minute + shift + 1440) % 1440] : [];
  // Just before twelve, "in the morning" may describe the time meant and not the hour named.
  if (possible && hour === 12 && shift < 0 && !late) minutes[0] = 720 + shift;
  return { entry: { kind: 'time', minutes }, next };
}

/** The readings of a time, as HH:MM. */
export function resolveTime({ minutes, preferred }: Clock, held: Json | undefined): string[] {
  const heldHour = Number(/(?:^|T)(\d\d):/.exec(String(held))?.[1] ?? 0);
  const readings = preferred !== undefined && heldHour * 60 - preferred <= 360 ? [preferred] : minutes;
  return readings.map((time) => new Date(time * 60_000).toISOString().slice(11, 16));
}
