import type { Json } from '../../data/json.ts';
import { dayNumber, dayOfIso, habits, inWeekOf, today, yearAndMonth } from './calendar.ts';
import { smallNumber } from './numbers.ts';
import { numericWord, valueWord, wordIs, type Found, type Scan } from './scan.ts';
import { touches } from './tokens.ts';

/** What settles a date that is only partly given. */
interface Bearings {
  today: number;
  direction: Json | undefined;
  held: number | undefined;
}

export interface Day {
  kind: 'date';
  /** The days that it may mean: none for 30 February. */
  days(bearings: Bearings): (number | undefined)[];
  /** It names no month or week, so another date in the message may be what places it. */
  loose?: boolean;
}

/** With no direction, a date this few days back may as well mean that day as next year's. */
const RECENT_DAYS = 60;

const found = (next: number, days: Day['days'], loose = false): Found<Day> => ({
  entry: { kind: 'date', days, loose },
  next,
});

/** Of days in rising order, the nearest in the slot's direction. */
function nearest(days: (number | undefined)[], { today, direction }: Bearings): number | undefined {
  return direction === 'past'
    ? days.findLast((day) => day !== undefined && day <= today)
    : days.find((day) => day !== undefined && day >= today);
}

function inSomeYear(month: number, day: number, year?: number): Day['days'] {
  if (year !== undefined) return () => [dayNumber(year, month, day)];
  return (bearings) => {
    const [thisYear] = yearAndMonth(bearings.today);
    const days = [-1, 0, 1].map((step) => dayNumber(thisYear + step, month, day));
    const recent = days.filter(
      (past) => past && past < bearings.today && bearings.today - past <= RECENT_DAYS,
    );
    return [...(bearings.direction ? [] : recent), nearest(days, bearings)];
  };
}

/** "The 12th" or "Friday" may also be meant near the date that it replaces. */
function orNearHeld(day: number | undefined, nearHeld: number | undefined, bearings: Bearings) {
  return nearHeld === undefined ? [day] : [day, nearest([nearHeld], bearings) ?? day];
}

function numericDate(scan: Scan, at: number): Found<Day> | undefined {
  const { key } = scan.tokens[at]!;
  const iso = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/.exec(key);
  if (iso)
    return found(at + 1, () => [Number(iso[3]) <= 12 ? dayNumber(+iso[1]!, +iso[3]!, +iso[4]!) : undefined]);
  const parts = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/.exec(key) ?? /^(\d\d?)(\/)(\d\d?)$/.exec(key);
  if (!parts) return undefined;
  const [a, b] = [Number(parts[1]), Number(parts[3])];
  const { locale } = scan.situation;
  const dayFirst = locale ? habits.memo(locale).dayFirst : undefined;
  let orders = [[b, a] as const, [a, b] as const].filter(([month]) => month >= 1 && month <= 12);
  if (orders.length === 2 && dayFirst !== undefined) orders = [orders[dayFirst ? 0 : 1]!];
  return found(at + 1, (bearings) => {
    let year = parts[4] === undefined ? undefined : Number(parts[4]);
    if (year !== undefined && year < 100) {
      const ahead = 2000 + year - yearAndMonth(bearings.today)[0];
      year += ahead > (bearings.direction === 'past' ? 0 : 30) ? 1900 : 2000;
    }
    return orders.flatMap(([month, day]) => inSomeYear(month, day, year)(bearings));
  });
}

function dayOfMonth(scan: Scan, at: number): (Found<number> & { ordinal: boolean }) | undefined {
  const key = scan.tokens[at]?.key ?? '';
  if (/^\d\d?$/.test(key)) {
    const ordinal = touches(scan.tokens, at + 1) && valueWord(scan, 'ordinalEndings', at + 1) !== undefined;
    return { entry: Number(key), next: at + (ordinal ? 2 : 1), ordinal };
  }
  const tens = numericWord(scan, 'numbers', at);
  const compound = tens && (tens.entry === 20 || tens.entry === 30);
  const word = numericWord(
    scan,
    'ordinals',
    compound ? tens.next + Number(scan.tokens[tens.next]?.key === '-') : at,
  );
  return word && { entry: word.entry + (compound ? tens.entry : 0), next: word.next, ordinal: true };
}

function withYear(scan: Scan, month: number, day: number, next: number): Found<Day> {
  const at = scan.tokens[next]?.kind === 'comma' ? next + 1 : next;
  const key = scan.tokens[at]?.key ?? '';
  const dated = /^(19|20)\d\d$/.test(key) && !valueWord(scan, 'currencies', at + 1);
  return found(dated ? at + 1 : next, inSomeYear(month, day, dated ? Number(key) : undefined));
}

/** "Next week" or "of this month", as a step from the present one. */
function period(scan: Scan, at: number, unit: string): Found<number> | undefined {
  const step = numericWord(scan, 'periods', wordIs(scan, 'of', at) ? at + 1 : at);
  const noun = step && valueWord(scan, 'units', step.next);
  return noun?.entry === unit ? { entry: step!.entry, next: noun.next } : undefined;
}

const afterArticle = (scan: Scan, at: number): number => valueWord(scan, 'article', at)?.next ?? at;

function calendarDate(scan: Scan, from: number): Found<Day> | undefined {
  const leading = numericWord(scan, 'months', from);
  const at = afterArticle(scan, leading?.next ?? from);
  const day = dayOfMonth(scan, at);
  if (!day) return undefined;
  if (leading) return withYear(scan, leading.entry, day.entry, day.next);
  const joined = wordIs(scan, 'of', day.next) || /^[.-]$/.test(scan.tokens[day.next]?.key ?? '');
  const month = numericWord(scan, 'months', day.next + Number(joined));
  if (month) return withYear(scan, month.entry, day.entry, month.next);
  const inMonth = (base: number, step: number): number | undefined => {
    const [year, number] = yearAndMonth(base);
    return dayNumber(year, number + step, day.entry);
  };
  const step = period(scan, day.next, 'month');
  if (step) return found(step.next, ({ today }) => [inMonth(today, step.entry)]);
  // "The second" alone is as likely a place in a list.
  if (!day.ordinal || scan.tokens[at]!.kind !== 'digits') return undefined;
  return found(
    day.next,
    (bearings) => {
      const days = [-2, -1, 0, 1, 2].map((months) => inMonth(bearings.today, months));
      return orNearHeld(nearest(days, bearings), bearings.held && inMonth(bearings.held, 0), bearings);
    },
    true,
  );
}

function weekdayDate(scan: Scan, from: number): Found<Day> | undefined {
  const weekFirst = period(scan, from, 'week');
  const step = weekFirst ?? numericWord(scan, 'periods', from);
  const name = numericWord(scan, 'weekdays', step?.next ?? from);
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
  return found(
    name.next,
    (bearings) => {
      const { today, held, direction } = bearings;
      const day = inWeekOf(today, name.entry);
      // Said on a Monday, "next Friday" is this week's to some people and next week's to others.
      if (step?.entry === 1) return day > today ? [day, day + 7] : [day + 7];
      if (step?.entry === -1) return day < today ? [day - 7, day] : [day - 7];
      if (day === today && !step) return [day, day + (direction === 'past' ? -7 : 7)];
      const closest = nearest([day - 7, day, day + 7], bearings);
      return step ? [closest] : orNearHeld(closest, held && inWeekOf(held, name.entry), bearings);
    },
    !step,
  );
}

/** "Tomorrow", "in three days" or "2 weeks ago". */
function relativeDate(scan: Scan, from: number): Found<Day> | undefined {
  const word = numericWord(scan, 'relativeDays', afterArticle(scan, from));
  if (word) return found(word.next, ({ today }) => [today + word.entry]);
  const ahead = wordIs(scan, 'in', from);
  const at = ahead ? from + 1 : from;
  const key = scan.tokens[at]?.key ?? '';
  const simple = /^\d{1,3}$/.test(key) ? Number(key) : valueWord(scan, 'single', at) && 1;
  const count = simple ? { entry: simple, next: at + 1 } : smallNumber(scan, at);
  const unit = count && valueWord(scan, 'units', count.next);
  if (!unit || (unit.entry !== 'day' && unit.entry !== 'week')) return undefined;
  const days = count.entry * (unit.entry === 'week' ? 7 : 1);
  const ago = valueWord(scan, 'ago', unit.next);
  if (ago) return found(ago.next, ({ today }) => [today - days]);
  const takesDates = scan.form?.slots.some(({ kind }) => kind.startsWith('date'));
  // After a slot's name, as in "check in 2 days", the word belongs to the name and is never seen here.
  return ahead && takesDates ? found(unit.next, ({ today }) => [today + days]) : undefined;
}

export function scanDate(scan: Scan, at: number): Found<Day> | undefined {
  if (!scan.tokens[at]) return undefined;
  return numericDate(scan, at) ?? calendarDate(scan, at) ?? weekdayDate(scan, at) ?? relativeDate(scan, at);
}

/** The days that a date may mean for a slot, and those of them that lie in the slot's direction. */
export function resolveDate(scan: Scan, date: Day, direction: Json | undefined, held: Json | undefined) {
  const now = today(scan.situation.now, scan.situation.timeZone);
  const all = [...new Set(date.days({ today: now, direction, held: dayOfIso(held) }))].filter(
    (day) => day !== undefined,
  );
  const allowed = all.filter((day) =>
    direction === 'past' ? day <= now : direction !== 'future' || day >= now,
  );
  return { all, allowed };
}
