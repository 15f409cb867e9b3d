import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { isSolid, touches } from '../tokens.ts';
import { scanTime } from '../values/times.ts';
import { isCapital, shapeAt } from './runs.ts';

const MAX_ADDRESS_TOKENS = 24;

/** Whether the token can be part of a street's name or number. */
function isPart(scan: Scan, at: number): boolean {
  const token = scan.tokens[at];
  if (!token || scan.is(at, 'polite', 'thanks') || (token.kind === 'digits' && scanTime(scan, at)))
    return false;
  if (token.kind !== 'word') return isSolid(token) || scan.is(at, 'addressUnit');
  if (touches(scan.tokens, at) || isCapital(scan, at))
    return scan.isContent(at) || token.key.length <= 2 || isCapital(scan, at + 1);
  return (
    scan.is(at, 'streetKind', 'addressUnit', 'particle') ||
    shapeAt(scan, at) !== undefined ||
    scan.is(at + 1, 'streetKind')
  );
}

/** The end of one line of an address: what stands between two commas. */
function lineEnd(scan: Scan, from: number): number {
  let next = from;
  while (
    next < from + MAX_ADDRESS_TOKENS &&
    isPart(scan, next) &&
    !(next > from && scan.is(next, 'preposition'))
  ) {
    const dotted =
      scan.key(next + 1) === '.' && (scan.key(next).length === 1 || scan.is(next, 'abbreviation'));
    next += dotted && isPart(scan, next + 2) && !scan.is(next + 2, 'functionWord') ? 2 : 1;
  }
  return next;
}

/**
 * The address that starts at `from`, and whether it is evidently one: it has a house number and a kind of street.
 * With `whole`, it goes on past commas, through the town and the postcode.
 */
export function addressAt(
  scan: Scan,
  from: number,
  whole: boolean,
): Found<{ evident: boolean; numbered: boolean }> | undefined {
  const begins =
    scan.tokens[from]!.kind === 'digits' || scan.starts(from, 'addressUnit') || shapeAt(scan, from);
  let next = begins ? lineEnd(scan, from) : from;
  const isUnit = (at: number): boolean => scan.starts(at, 'addressUnit');
  for (let line = from; next > from && scan.tokens[next]?.kind === 'comma';) {
    const end = lineEnd(scan, next + 1);
    if (end === next + 1 || !(whole || isUnit(line) || isUnit(next + 1))) break;
    [line, next] = [next + 1, end];
  }
  const tokens = scan.tokens.slice(from, next);
  if (tokens.length < 2 || !tokens.some(({ kind }) => kind === 'word')) return undefined;
  const numbered = tokens.some(({ kind }) => kind === 'digits' || kind === 'code');
  const street = tokens.some((_, at) => at > 0 && scan.is(from + at, 'streetKind'));
  const led = tokens[0]!.kind === 'digits' || isUnit(from);
  return numbered || street
    ? { entry: { evident: led && street && tokens.length > 2, numbered }, next }
    : undefined;
}
