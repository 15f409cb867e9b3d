/** What a slot takes, and why it refuses a value, as the name of a sentence and the values that it shows. */
import type { Json, JsonObject } from '../../data/json.ts';
import type { WordingName } from '../locale.ts';
import { choicesOf, isCurrency, type SlotKind, type SlotNature, type TextKind } from './slot-kind.ts';

/** Completes "the amount must be" and "I need". `limits` are numbers, to be shown as the slot's values are. */
export interface Need {
  wording: Extract<WordingName, `expect${string}`>;
  values?: JsonObject;
  limits?: Record<string, number>;
}

const BY_KIND: Partial<Record<SlotKind | TextKind, Need['wording']>> = {
  number: 'expectNumber',
  boolean: 'expectBoolean',
  date: 'expectDate',
  time: 'expectTime',
  'date-time': 'expectDateTime',
  email: 'expectEmail',
  phone: 'expectPhone',
  id: 'expectId',
  name: 'expectName',
  firstName: 'expectName',
  lastName: 'expectName',
  person: 'expectName',
  maker: 'expectName',
  place: 'expectPlace',
  town: 'expectPlace',
  region: 'expectPlace',
  address: 'expectAddress',
};

const BOUNDS: [
  keyword: string,
  wording: Need['wording'],
  breaks: (value: number, limit: number) => boolean,
][] = [
  ['minimum', 'expectAtLeast', (value, limit) => value < limit],
  ['maximum', 'expectAtMost', (value, limit) => value > limit],
  ['exclusiveMinimum', 'expectAbove', (value, limit) => value <= limit],
  ['exclusiveMaximum', 'expectBelow', (value, limit) => value >= limit],
  ['multipleOf', 'expectMultiple', (value, limit) => !Number.isInteger(value / limit)],
];

const isInteger = (schema: JsonObject): boolean => [schema.type].flat().includes('integer');

/** The sort of value that the slot takes. */
export function sortNeeded(schema: JsonObject, { kind, textKind, unit }: SlotNature): Need {
  const choices = choicesOf(schema);
  if (choices.length) return { wording: 'expectChoice', values: { choices } };
  if (typeof schema.pattern === 'string') {
    const [, low, high = null] = /^\^(?:\\d|\[0-9\])\{(\d+)(?:,(\d+))?\}\$$/.exec(schema.pattern) ?? [];
    if (low) return { wording: 'expectDigits', values: { low, high } };
    const [example] = Array.isArray(schema.examples) ? schema.examples : [];
    if (example) return { wording: 'expectLike', values: { example } };
  }
  if (unit === 'money' || isCurrency(unit)) return { wording: 'expectMoney' };
  if (kind === 'number' && isInteger(schema)) return { wording: 'expectWhole' };
  return { wording: BY_KIND[kind === 'text' ? textKind : kind] ?? 'expectText' };
}

/** The rule that a refused value breaks. `sort` is from `sortNeeded`. */
export function ruleBroken(schema: JsonObject, value: Json, sort: Need): Need {
  if (sort.wording === 'expectChoice' || sort.wording === 'expectDigits') return sort;
  const { minimum: low, maximum: high, minLength, maxLength, pattern } = schema;
  if (typeof value === 'number') {
    if (typeof low === 'number' && typeof high === 'number' && (value < low || value > high))
      return { wording: 'expectBetween', limits: { low, high } };
    for (const [keyword, wording, breaks] of BOUNDS) {
      const limit = schema[keyword];
      if (typeof limit === 'number' && breaks(value, limit)) return { wording, limits: { limit } };
    }
    if (isInteger(schema) && !Number.isInteger(value)) return { wording: 'expectWhole' };
  }
  if (typeof value === 'string' && value !== '') {
    const { length } = [...value];
    if (typeof minLength === 'number' && length < minLength)
      return { wording: 'expectLonger', values: { limit: minLength } };
    if (typeof maxLength === 'number' && length > maxLength)
      return { wording: 'expectShorter', values: { limit: maxLength } };
    if (pattern !== undefined && sort.wording !== 'expectLike') return { wording: 'expectPattern' };
  }
  return sort;
}
