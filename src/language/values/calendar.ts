import { LRUCache } from 'lru-cache';

/** Days are counted from 1970-01-01, so that they can be added and compared. */
const DAY = 86_400_000;

/** Undefined where the month has no such day. A month past 12 or below 1 runs into another year. */
export function dayNumber(year: number, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCDate() === day ? date.getTime() / DAY : undefined;
}

export function isoDate(day: number): string {
  return new Date(day * DAY).toISOString().slice(0, 10);
}

export function dayOfIso(text: unknown): number | undefined {
  const time =
    typeof text === 'string' && /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.slice(0, 10)) : NaN;
  return Number.isNaN(time) ? undefined : time / DAY;
}

export function yearAndMonth(day: number): [year: number, month: number] {
  const date = new Date(day * DAY);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1];
}

/** The given weekday, Monday being 1, in the week of `day`. */
export function inWeekOf(day: number, weekday: number): number {
  return day - ((((day + 3) % 7) + 7) % 7) + weekday - 1;
}

const offsetFormats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 200,
  memoMethod: (timeZone) => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }),
});

/** As in "+05:30". */
function offsetAt(instant: number, timeZone: string): string {
  return /[+-]\d\d:\d\d/.exec(offsetFormats.memo(timeZone).format(instant))?.[0] ?? '+00:00';
}

/** An instant as a zone's clocks show it. */
export function wallClock(instant: number, timeZone: string): [date: string, time: string] {
  const ahead = -Date.parse(`1970-01-01T00:00${offsetAt(instant, timeZone)}`);
  const shown = new Date(instant + ahead).toISOString();
  return [shown.slice(0, 10), shown.slice(11, 16)];
}

export function today(now: number, timeZone: string): number {
  return dayOfIso(wallClock(now, timeZone)[0])!;
}

/** The instants at which a zone's clocks show this: none or two where the clocks change. */
export function zonedTimes(date: string, time: string, timeZone: string): string[] {
  const around = Date.parse(`${date}T${time}Z`);
  const offsets = new Set([offsetAt(around - DAY, timeZone), offsetAt(around + DAY, timeZone)]);
  return [...offsets]
    .map((offset) => `${date}T${time}:00${offset}`)
    .filter((stamp) => stamp.endsWith(offsetAt(Date.parse(stamp), timeZone)));
}

/** How a locale writes dates and times. Empty for a tag that is not valid. */
export const habits = new LRUCache<string, { dayFirst?: boolean; clock24?: boolean }>({
  max: 200,
  memoMethod(locale) {
    try {
      const order = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
      const { hour12 } = new Intl.DateTimeFormat(locale, { hour: 'numeric' }).resolvedOptions();
      // English is written both ways round, so its language alone settles nothing.
      const dayFirst = locale === 'en' ? undefined : order.indexOf('day') < order.indexOf('month');
      return { dayFirst, clock24: !hour12 && !locale.startsWith('en') };
    } catch {
      return {};
    }
  },
});
