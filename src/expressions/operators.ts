import { isNumber, numberIn } from '../data/integers.ts';
import { sameJson, type Json } from '../data/json.ts';
import { printed, type Value } from './scope.ts';

/** A number, or text that is one: SQL drivers and many APIs send decimals as text. */
export function numeric(value: Value): number | bigint | undefined {
  const read = typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? numberIn(value) : value;
  return isNumber(read) ? read : undefined;
}

/** Negative, zero or positive; undefined where the two have no order. */
function order(a: Value, b: Value): number | undefined {
  const [x, y] = [numeric(a), numeric(b)];
  if (x !== undefined && y !== undefined) return Number(x > y) - Number(x < y);
  return typeof a === 'string' && typeof b === 'string' ? Number(a > b) - Number(a < b) : undefined;
}

function equal(a: Value, b: Value): boolean {
  if (isNumber(a) || isNumber(b)) return order(a, b) === 0;
  return typeof a === 'object' && typeof b === 'object' ? sameJson(a, b) : (a ?? null) === (b ?? null);
}

function holds(whole: Value, part: Value): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equal(item, part));
  return typeof whole === 'string' && typeof part === 'string' && whole.includes(part);
}

interface Operator {
  apply(a: Value, b: Value): Json;
  /** Whether the operands are of kinds for which the answer means something. */
  fits(a: Value, b: Value): boolean;
}

const numbers = (a: Value, b: Value): boolean => numeric(a) !== undefined && numeric(b) !== undefined;
const alike = (a: Value, b: Value): boolean => typeof a === typeof b || numbers(a, b);
const container = (value: Value): boolean => Array.isArray(value) || typeof value === 'string';

const comparison = (test: (order: number) => boolean): Operator => ({
  apply: (a, b) => test(order(a, b) ?? NaN),
  fits: (a, b) => order(a, b) !== undefined,
});

const isWhole = (value: number | bigint): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

/**
 * Whole numbers are worked `exactly`, where that gives a whole one. Any other result is rounded to the 15 digits
 * that a double holds, so that 0.1 + 0.2 is 0.3.
 */
const arithmetic = (
  work: (x: number, y: number) => number,
  exactly: (x: bigint, y: bigint) => bigint | undefined,
): Operator => ({
  apply(a, b) {
    const [x = NaN, y = NaN] = [numeric(a), numeric(b)];
    const exact = isWhole(x) && isWhole(y) ? exactly(BigInt(x), BigInt(y)) : undefined;
    if (exact !== undefined) return numberIn(`${exact}`);
    const result = work(Number(x), Number(y));
    if (!Number.isFinite(result)) return null;
    return Number.isInteger(result) ? result : Number(result.toPrecision(15));
  },
  fits: numbers,
});

const sum = arithmetic(
  (x, y) => x + y,
  (x, y) => x + y,
);
const equality: Operator = { apply: equal, fits: alike };
const inequality: Operator = { apply: (a, b) => !equal(a, b), fits: alike };

export const OPERATORS: Record<string, Operator> = {
  '==': equality,
  '===': equality,
  '!=': inequality,
  '!==': inequality,
  '<': comparison((sign) => sign < 0),
  '<=': comparison((sign) => sign <= 0),
  '>': comparison((sign) => sign > 0),
  '>=': comparison((sign) => sign >= 0),
  in: { apply: (a, b) => holds(b, a), fits: (_, b) => container(b) },
  nin: { apply: (a, b) => !holds(b, a), fits: (_, b) => container(b) },
  contains: { apply: holds, fits: container },
  '+': {
    apply: (a, b) =>
      typeof a === 'string' || typeof b === 'string' ? printed(a) + printed(b) : sum.apply(a, b),
    fits: (a, b) => typeof a === 'string' || typeof b === 'string' || numbers(a, b),
  },
  '-': arithmetic(
    (x, y) => x - y,
    (x, y) => x - y,
  ),
  '*': arithmetic(
    (x, y) => x * y,
    (x, y) => x * y,
  ),
  '/': arithmetic(
    (x, y) => x / y,
    (x, y) => (y !== 0n && x % y === 0n ? x / y : undefined),
  ),
  '%': arithmetic(
    (x, y) => x % y,
    (x, y) => (y === 0n ? undefined : x % y),
  ),
};
