/** Values as a user would write them. */
import { intl } from '../data/intl.ts';
import type { Json } from '../data/json.ts';
import { isCurrency } from './form/slot-kind.ts';
import type { Slot } from './form/slot.ts';
import type { Situation } from './reading.ts';
import { wallClock } from './values/calendar.ts';

type Clock = Pick<Situation, 'now' | 'timeZone' | 'locale'>;

const UNITS = new Set(Intl.supportedValuesOf('unit'));

function showNumber({ unit }: Slot, value: number, { locale }: Clock, withUnit: boolean): string {
  // Never rounded: what is shown must be what is stored. A four-digit count may be a year, and is not grouped.
  const options: Intl.NumberFormatOptions = isCurrency(unit)
    ? { style: 'currency', currency: unit }
    : unit === 'money'
      ? { minimumFractionDigits: Number.isInteger(value) ? 0 : 2 }
      : { useGrouping: unit || Math.abs(value) >= 3000 || value % 1000 === 0 ? 'auto' : false };
  const measure =
    withUnit && unit && UNITS.has(unit) ? ({ style: 'unit', unit, unitDisplay: 'long' } as const) : {};
  return intl(Intl.NumberFormat, locale, { ...options, ...measure, maximumFractionDigits: 15 }).format(value);
}

function showMoment({ kind }: Slot, value: string, { now, timeZone, locale }: Clock): string {
  const instant = Date.parse(kind === 'time' ? `1970-01-01T${value}Z` : value);
  if (Number.isNaN(instant)) return value;
  const year = value.slice(0, 4) === wallClock(now, timeZone)[0].slice(0, 4) ? undefined : 'numeric';
  const options: Intl.DateTimeFormatOptions = {
    ...(kind !== 'time' && { weekday: 'long', day: 'numeric', month: 'long', year }),
    ...(kind !== 'date' && { hour: 'numeric', minute: '2-digit' }),
    timeZone: kind === 'date-time' ? timeZone : 'UTC',
  };
  return intl(Intl.DateTimeFormat, locale, options).format(instant);
}

/** Undefined where the value needs no formatting. `withUnit` is for a number that is shown without its slot's title. */
export function showValue(slot: Slot, value: Json, clock: Clock, withUnit = false): string | undefined {
  if (slot.kind === 'number' && typeof value === 'number') return showNumber(slot, value, clock, withUnit);
  if (typeof value !== 'string') return undefined;
  if (slot.kind === 'choice')
    return /^[\p{Lu}\d]+(_[\p{Lu}\d]+)+$/u.test(value)
      ? value.replaceAll('_', ' ').toLowerCase()
      : value.replaceAll('_', ' ');
  return ['date', 'time', 'date-time'].includes(slot.kind) ? showMoment(slot, value, clock) : undefined;
}
