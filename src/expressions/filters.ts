/** What may follow `|` in an expression. */
import { writeJson } from '../data/json.ts';
import { intl } from '../data/intl.ts';
import { firstMatch } from '../data/regex.ts';
import { numeric } from './operators.ts';
import { printed, type Scope, type Value } from './scope.ts';

export type Filter = (value: Value, args: Value[], scope: Scope) => Value;

function amount(options: (args: Value[]) => Intl.NumberFormatOptions): Filter {
  return (value, args, scope) => {
    if (numeric(value) === undefined) return value;
    return intl(Intl.NumberFormat, scope.locale, options(args)).format(value as number);
  };
}

/** An instant is shown in the user's zone; a date or time with no offset is shown as it stands. */
function moment(options: Intl.DateTimeFormatOptions): Filter {
  return (value, _args, scope) => {
    if (typeof value !== 'string') return value;
    const instant = /T.*(Z|[+-]\d\d:?\d\d)$/.test(value);
    const local = /^\d\d:\d\d/.test(value) ? `1970-01-01T${value}` : value.replace(' ', 'T');
    const date = new Date(instant ? value : local.includes('T') ? `${local}Z` : local);
    if (!/^\d{4}-\d\d-\d\d/.test(local) || Number.isNaN(date.getTime())) return value;
    const timeZone = (instant && scope.timeZone) || 'UTC';
    return intl(Intl.DateTimeFormat, scope.locale, { ...options, timeZone }).format(date);
  };
}

export const FILTERS: Record<string, Filter> = {
  list: (value, [word], scope) =>
    Array.isArray(value)
      ? intl(Intl.ListFormat, scope.locale, {
          type: word === 'or' ? 'disjunction' : 'conjunction',
        } as const).format(value.map(printed))
      : value,
  join: (value, [separator = ', ']) =>
    Array.isArray(value) ? value.map(printed).join(printed(separator)) : value,
  match: (value, [pattern]) => firstMatch(printed(pattern), printed(value)),
  json: (value) => writeJson(value ?? null),
  upper: (value) => printed(value).toUpperCase(),
  lower: (value) => printed(value).toLowerCase(),
  number: amount(() => ({ maximumFractionDigits: 15 })),
  // Never rounded: a confirmation must show the amount that will be sent.
  money: amount(([currency]) =>
    typeof currency === 'string'
      ? { style: 'currency', currency, maximumFractionDigits: 15 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 15 },
  ),
  date: moment({ weekday: 'long', day: 'numeric', month: 'long', year: 'numeric' }),
  time: moment({ timeStyle: 'short' }),
};
