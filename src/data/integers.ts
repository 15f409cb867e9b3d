/** A double holds integers only up to 2^53 - 1. A longer one, such as an account's id, is a `bigint`. */

/** Past this an integer stays text, since PostgreSQL's numbers have a limit and long ones are slow to convert. */
const MOST_DIGITS = 1000;
const WHOLE = /^(-?\d+)(?:\.0+)?$/;

/** The value of a decimal numeral. An integer keeps every digit, and a fraction becomes the nearest double. */
export function numberIn(numeral: string): number | bigint | string {
  const near = Number(numeral);
  const digits = Number.isSafeInteger(near) ? undefined : WHOLE.exec(numeral)?.[1];
  if (digits === undefined) return near;
  return digits.length > MOST_DIGITS ? digits : BigInt(digits);
}

export function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** A copy of plain data, with each value that is neither a list nor an object replaced, always in the same order. */
export function mapLeaves<T>(value: T, replace: (leaf: unknown) => unknown): T {
  if (typeof value !== 'object' || value === null) return replace(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapLeaves(item, replace)) as T;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapLeaves(inner, replace)]),
  ) as T;
}

export function longIntegersIn(value: unknown): bigint[] {
  if (typeof value === 'bigint') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(longIntegersIn) : [];
}

/** A copy for a library that knows only doubles. */
export function rounded<T>(value: T): T {
  return mapLeaves(value, (leaf) => (typeof leaf === 'bigint' ? Number(leaf) : leaf));
}
