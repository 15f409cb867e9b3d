/** The ways in which a stored value may be written in a reply, a prompt or a tool's answer. */
import { isNumber } from '../../data/integers.ts';
import { FILTERS } from '../../expressions/filters.ts';
import { printed, type Scope } from '../../expressions/scope.ts';
import { isObject, type Json } from '../../data/json.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

/** The texts and numbers in a value. A yes or no cannot be searched for, and is masked by its slot's name. */
export function leavesOf(value: Json | undefined): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(leavesOf);
  return typeof value === 'string' || isNumber(value) ? [`${value}`] : [];
}

export function spellingsOf(text: string, scope: Scope): string[] {
  const shown = (...filters: string[]): string[] =>
    filters.map((name) => printed(FILTERS[name]!(text, [], scope)));
  if (/^-?\d{1,30}(\.\d+)?$/.test(text)) return [text, `${Number(text)}`, ...shown('number', 'money')];
  if (/^\d\d:\d\d/.test(text)) return [text, text.slice(0, 5), ...shown('time')];
  const [, year, month, day, time] = /^(\d{4})-(\d\d)-(\d\d)(T\d\d:\d\d.*)?$/.exec(text) ?? [];
  if (!year || !month || !day) return [text];
  return [text, ...shown('date', ...(time ? ['time'] : [])), ...writtenDates(year, month, day)];
}

function writtenDates(year: string, month: string, day: string): string[] {
  const [m, d] = [Number(month), Number(day)];
  const name = MONTHS[m - 1] ?? month;
  const ordinal = `${d}${(Math.floor(d / 10) !== 1 && ['th', 'st', 'nd', 'rd'][d % 10]) || 'th'}`;
  const named = [name, name.slice(0, 3)].flatMap((word) =>
    [day, d, ordinal].flatMap((number) => [`${number} ${word} ${year}`, `${word} ${number} ${year}`]),
  );
  const numeric = [`${day}/${month}`, `${month}/${day}`, `${d}/${m}`, `${m}/${d}`];
  return [
    `${year}-${month}-${day}`,
    `${ordinal} of ${name} ${year}`,
    ...named,
    ...numeric.map((start) => `${start}/${year}`),
  ];
}
