/** The ways of naming a day. */
import type { Json } from '../../data/json.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { touches } from '../tokens.ts';
import { dayNumber, habits, inWeekOf, yearAndMonth } from './calendar.ts';
import { shortNumber } from './numerals.ts';
import { convert } from './units.ts';

/** What settles a date that is only partly given. */
export interface Bearings {
  /** The day that it is counted from: today, or the other date of a stay. */
  today: number;
  direction: Json | undefined;
  /** The day that it replaces. */
  held: number | undefined;
}

export interface Day {
  kind: 'date';
  /** The days that it may mean: none for 30 February. */
  days(bearings: Bearings): (number | undefined)[];
  /** What it leaves unsaid, which the other date of a stay may supply. */
  lacks?: 'week' | 'month' | 'year';
  /** It has its year written out. */
  dated?: boolean;
}

/** With no direction, a date this few days back may as well mean that day as next year's. */
const RECENT_DAYS = 60;

const found = (next: number, days: Day['days'], more?: Partial<Day>): Found<Day> => ({
  entry: { kind: 'date', days, ...more },
  next,
});

/** Of days in rising order, the nearest in the slot's direction. */
function nearest(days: (number | undefined)[], { today, direction }: Bearings): number | undefined {
  return direction === 'past'
    ? days.findLast((day) => day !== undefined && day <= today)
    : days.find((day) => day !== undefined && day >= today);
}

/** `dayIn` gives the day in a given year. */
function inSomeYear(dayIn: (year: number) => number | undefined, year?: number): Day['days'] {
  if (year !== undefined) return () => [dayIn(year)];
  return (bearings) => {
    const [thisYear] = yearAndMonth(bearings.today);
    const days = [-1, 0, 1].map((step) => dayIn(thisYear + step));
    const recent = days.filter(
      (past) => past && past < bearings.today && bearings.today - past <= RECENT_DAYS,
    );
    return [...(bearings.direction ? [] : recent), nearest(days, bearings)];
  };
}

/** "The 12th" or "Friday" may also be meant near the date that it replaces. */
function orNearHeld(
  day: number | undefined,
  nearHeld: number | undefined,
  bearings: Bearings,
): (number | undefined)[] {
  return nearHeld === undefined ? [day] : [day, nearest([nearHeld], bearings) ?? day];
}

function numericDate(scan: Scan, at: number): Found<Day> | undefined {
  const key = scan.key(at);
  const iso = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/.exec(key);
  if (iso) {
    const day = Number(iso[3]) <= 12 ? dayNumber(+iso[1]!, +iso[3]!, +iso[4]!) : undefined;
    return found(at + 1, () => [day], { dated: true });
  }
  const parts = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/.exec(key) ?? /^(\d\d?)(\/)(\d\d?)$/.exec(key);
  if (!parts) return undefined;
  const [a, b] = [Number(parts[1]), Number(parts[3])];
  const { locale } = scan.situation;
  const dayFirst = locale ? habits.memo(locale).dayFirst : undefined;
  let orders = [[b, a] as const, [a, b] as const].filter(([month]) => month >= 1 && month <= 12);
  if (orders.length === 2 && dayFirst !== undefined) orders = [orders[dayFirst ? 0 : 1]!];
  const days: Day['days'] = (bearings) => {
    let year = parts[4] === undefined ? undefined : Number(parts[4]);
    if (year !== undefined && year < 100) {
      const ahead = 2000 + year - yearAndMonth(bearings.today)[0];
      year += ahead > (bearings.direction === 'past' ? 0 : 30) ? 1900 : 2000;
    }
    return orders.flatMap(([month, day]) => inSomeYear((own) => dayNumber(own, month, day), year)(bearings));
  };
  return found(at + 1, days, parts[4] ? { dated: true } : { lacks: 'year' });
}

/** "3rd", "third" or "twenty-third". */
export function ordinal(scan: Scan, at: number): Found<number> | undefined {
  if (/^\d{1,4}$/.test(scan.key(at))) {
    const ends = touches(scan.tokens, at + 1) && scan.meaning('ordinalEndings', at + 1);
    return ends ? { entry: Number(scan.key(at)), next: at + 2 } : undefined;
  }
  const tens = scan.number('numbers', at);
  const compound = tens && (tens.entry === 20 || tens.entry === 30);
  const word = scan.number('ordinals', compound ? tens.next : at);
  return word && { entry: word.entry + (compound ? tens.entry : 0), next: word.next };
}

function withYear(scan: Scan, dayIn: (year: number) => number | undefined, next: number): Found<Day> {
  const at = scan.tokens[next]?.kind === 'comma' ? next + 1 : next;
  if (/^(19|20)\d\d$/.test(scan.key(at)) && !scan.meaning('currencies', at + 1))
    return found(at + 1, inSomeYear(dayIn, Number(scan.key(at))), { dated: true });
  const step = period(scan, next, 'year');
  if (step) return found(step.next, ({ today }) => [dayIn(yearAndMonth(today)[0] + step.entry)]);
  return found(next, inSomeYear(dayIn), { lacks: 'year' });
}

/** "Next week" or "of this month", as a step from the present one. */
function period(scan: Scan, at: number, unit: string): Found<number> | undefined {
  const step = scan.number('periods', scan.is(at, 'of') || scan.isPause(at) ? at + 1 : at);
  const noun = step && scan.meaning('units', step.next);
  return noun?.entry === unit ? { entry: step!.entry, next: noun.next } : undefined;
}

const afterArticle = (scan: Scan, at: number): number => scan.meaning('article', at)?.next ?? at;

function calendarDate(scan: Scan, from: number): Found<Day> | undefined {
  const leading = scan.number('months', from);
  const at = afterArticle(scan, leading ? leading.next + Number(scan.key(leading.next) === '.') : from);
  const nth = ordinal(scan, at);
  const day =
    nth ?? (/^\d\d?$/.test(scan.key(at)) ? { entry: Number(scan.key(at)), next: at + 1 } : undefined);
  if (!day || day.entry > 31) return undefined;
  // "May 2 people come?" has no date.
  if (leading && !nth && scan.meaning('units', day.next)) return undefined;
  if (leading) return withYear(scan, (year) => dayNumber(year, leading.entry, day.entry), day.next);
  const joined = scan.is(day.next, 'of') || /^[.-]$/.test(scan.key(day.next));
  const month = scan.number('months', day.next + Number(joined));
  if (month) return withYear(scan, (year) => dayNumber(year, month.entry, day.entry), month.next);
  const inMonth = (base: number, step: number): number | undefined => {
    const [year, number] = yearAndMonth(base);
    return dayNumber(year, number + step, day.entry);
  };
  const step = period(scan, day.next, 'month');
  if (step) return found(step.next, ({ today }) => [inMonth(today, step.entry)]);
  // "The second" is as likely a place in a list, and "the 2nd floor" counts floors.
  const counts =
    scan.isContent(day.next) &&
    !scan.lexicon.vocabulary.has(scan.key(day.next)) &&
    !scan.lexicon.valueStarts.has(scan.key(day.next));
  if (!nth || scan.tokens[at]!.kind !== 'digits' || counts) return undefined;
  const days: Day['days'] = (bearings) => {
    const around = [-2, -1, 0, 1, 2].map((months) => inMonth(bearings.today, months));
    return orNearHeld(nearest(around, bearings), bearings.held && inMonth(bearings.held, 0), bearings);
  };
  return found(day.next, days, { lacks: 'month' });
}

/** "The first Friday in February". */
function weekdayOfMonth(scan: Scan, from: number): Found<Day> | undefined {
  const at = afterArticle(scan, from);
  const nth = ordinal(scan, at) ?? (scan.is(at, 'lastOne') ? { entry: 0, next: at + 1 } : undefined);
  const name = nth && scan.number('weekdays', nth.next);
  if (!name) return undefined;
  const month = scan.is(name.next, 'of', 'in') ? scan.number('months', name.next + 1) : undefined;
  if (!month) return nth.entry ? found(name.next, () => []) : undefined;
  return withYear(
    scan,
    (year) => {
      const first = inWeekOf(dayNumber(year, month.entry, 1)!, name.entry);
      const all = [0, 7, 14, 21, 28, 35]
        .map((days) => first + days)
        .filter((day) => yearAndMonth(day)[1] === month.entry);
      return all.at(nth.entry - 1);
    },
    month.next,
  );
}

function weekdayDate(scan: Scan, from: number): Found<Day> | undefined {
  const weekFirst = period(scan, from, 'week');
  const step = weekFirst ?? scan.number('periods', from);
  const name = scan.number(
    'weekdays',
    step ? step.next + Number(scan.meaning('dayOffsets', step.next)?.entry === '1') : from,
  );
  if (!name) return undefined;
  const dated = calendarDate(scan, name.next + Number(scan.tokens[name.next]?.kind === 'comma'));
  if (dated) {
    return found(dated.next, (bearings) =>
      dated.entry.days(bearings).filter((day) => day !== undefined && inWeekOf(day, name.entry) === day),
    );
  }
  const week = weekFirst ?? period(scan, name.next, 'week');
  if (week)
    return found(Math.max(week.next, name.next), ({ today }) => [
      inWeekOf(today, name.entry) + 7 * week.entry,
    ]);
  const days: Day['days'] = (bearings) => {
    const { today, held, direction } = bearings;
    const day = inWeekOf(today, name.entry);
    // Said on a Monday, "next Friday" is this week's to some people and next week's to others.
    if (step?.entry === 1) return day > today ? [day, day + 7] : [day + 7];
    if (step?.entry === -1) return day < today ? [day - 7, day] : [day - 7];
    if (day === today && !step) return [day, day + (direction === 'past' ? -7 : 7)];
    const closest = nearest([day - 7, day, day + 7], bearings);
    return step ? [closest] : orNearHeld(closest, held && inWeekOf(held, name.entry), bearings);
  };
  return found(name.next, days, step ? {} : { lacks: 'week' });
}

/** "Tomorrow", "in three days", "2 weeks ago" or "a week on Friday". */
function relativeDate(scan: Scan, from: number): Found<Day> | undefined {
  const word = scan.number('relativeDays', afterArticle(scan, from));
  if (word) return found(word.next, ({ today }) => [today + word.entry]);
  const ahead = scan.is(from, 'in');
  const at = ahead ? from + 1 : from;
  const one = scan.meaning('single', at) ?? scan.meaning('article', at);
  const count = one ? { entry: 1, next: one.next } : shortNumber(scan, at);
  const unit = count && scan.meaning('units', count.next);
  const days = unit && convert(count.entry, unit.entry, 'day');
  if (!days) return undefined;
  const ago = scan.meaning('ago', unit.next);
  if (ago) return found(ago.next, ({ today }) => [today - days]);
  const slots = scan.form?.slots ?? [];
  // Where the form has a length of stay, "3 nights from Friday" is two values.
  const offset = slots.some((slot) => convert(1, slot.unit ?? '', 'day'))
    ? undefined
    : scan.number('dayOffsets', unit.next);
  const now = offset && scan.meaning('now', offset.next);
  const base =
    offset &&
    (now ? found(now.next, ({ today }) => [today]) : scanDate(scan, afterArticle(scan, offset.next)));
  if (base)
    return found(base.next, (bearings) =>
      base.entry.days(bearings).map((day) => day && day + days * offset.entry),
    );
  const takesDates = slots.some(({ kind }) => kind.startsWith('date'));
  return ahead && takesDates && !scan.meaning('article', at)
    ? found(unit.next, ({ today }) => [today + days])
    : undefined;
}

export function scanDate(scan: Scan, at: number): Found<Day> | undefined {
  if (!scan.tokens[at]) return undefined;
  return (
    numericDate(scan, at) ??
    weekdayOfMonth(scan, at) ??
    calendarDate(scan, at) ??
    weekdayDate(scan, at) ??
    relativeDate(scan, at)
  );
}
