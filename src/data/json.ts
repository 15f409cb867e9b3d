import { parse, stringify } from 'lossless-json';
import { isNumber, numberIn } from './integers.ts';

/** An integer past 2^53 - 1 is a `bigint`, and every other number is a `number`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Few documents do, and the others are left to the built-in parser, which is several times faster. */
export function mayHoldLongInteger(text: string): boolean {
  return /(?:^|[[:,])\s*-?\d{16}/.test(text);
}

/** `JSON.parse`, except that integers keep their digits. */
export function readJson(text: string): Json {
  if (!mayHoldLongInteger(text)) return JSON.parse(text) as Json;
  return parse(text, null, { parseNumber: numberIn, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** `JSON.stringify`, except that a `bigint`, at which that throws, is written as a number. */
export function writeJson(
  value: unknown,
  indent?: number,
  replacer?: (key: string, value: unknown) => unknown,
): string {
  try {
    return JSON.stringify(value, replacer, indent);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // Made plain first, since this library shows a replacer nothing of what a `toJSON` gives.
    return stringify(replacer ? readJson(stringify(value)!) : value, replacer, indent)!;
  }
}

/** The parsed document, or undefined where the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return readJson(text);
  } catch {
    return undefined;
  }
}

/** JSON with sorted keys: equal values give equal text, also after `jsonb` has reordered them. */
export function canonicalJson(value: unknown): string {
  return writeJson(value, undefined, (_key, inner) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** Key order does not count, nor does a key whose value is undefined. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  // A double such as 1e20 is written in full, and so comes back as a bigint.
  if (isNumber(a) && isNumber(b)) return `${a}` === `${b}`;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const [keys, others] = [definedKeys(a), definedKeys(b)];
  return (
    keys.length === others.length && keys.every((key) => Object.hasOwn(b, key) && sameJson(a[key], b[key]))
  );
}

function definedKeys(value: JsonObject): string[] {
  return Object.keys(value).filter((key) => value[key] !== undefined);
}

/** A deep copy of plain data. A turn makes many small ones, which were costly as JSON round trips. */
export function copyJson<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value) ? (value.map(copyJson) as T) : detach({ ...value });
}

/** Replaces what a new object shares with others by copies. */
export function detach<T extends object>(fresh: T): T {
  for (const key in fresh) if (typeof fresh[key] === 'object') fresh[key] = copyJson(fresh[key]);
  return fresh;
}

/** PostgreSQL refuses NUL and lone surrogates, so text from a tool or model gets U+FFFD in their place. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function storable(value: Json): Json {
  if (typeof value === 'string') return storableText(value);
  if (Array.isArray(value)) return value.map(storable);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [storableText(key), storable(inner)]),
  );
}
