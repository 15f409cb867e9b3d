/** A number with its sign, currency, multiplier and unit. */
import { isCurrency } from '../form/slot-kind.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { touches } from '../tokens.ts';
import { scanNumeral, shortNumber } from './numerals.ts';
import { convert, isPartOf, rounded } from './units.ts';

export interface Quantity {
  kind: 'quantity';
  /** Several where it can be read in several ways. */
  readings: number[];
  unit?: string;
  /** Where the word for its unit is, which may also be a slot's name. */
  unitAt?: number;
  /** The digits as typed, where nothing marks them as a quantity: they may be an id. */
  digits?: string;
}

/** A word or sign from the list, or a code such as SEK in capitals. */
function currencyAt(scan: Scan, at: number): Found<string> | undefined {
  const listed = scan.meaning('currencies', at);
  // "A $20 fee" has an article, and "A$20" a country.
  const split =
    listed && listed.next > at + 1 && scan.tokens[at + 1]!.kind === 'symbol' && !touches(scan.tokens, at + 1);
  if (listed && !(split && scan.meaning('single', at))) return listed;
  const code = scan.tokens[at]?.text;
  return isCurrency(code) && !scan.lexicon.vocabulary.has(scan.key(at))
    ? { entry: code, next: at + 1 }
    : undefined;
}

/** "$20 AUD" is in Australian dollars. Undefined where the two cannot both be meant. */
function oneCurrency(sign: string, named: string): string | undefined {
  return sign === named || (sign === 'USD' && named.endsWith('D')) ? named : undefined;
}

/** A quantity with no readings is garbled. */
export function scanQuantity(scan: Scan, from: number, inner = false): Found<Quantity> | undefined {
  const { tokens } = scan;
  let [at, sign] = [from, 1];
  const takeSign = (): void => {
    const joins = at === from && touches(tokens, at) && tokens[at - 1]!.kind !== 'symbol';
    if (/^[-−–]$/.test(scan.key(at)) && touches(tokens, at + 1) && !joins) [sign, at] = [-1, at + 1];
  };
  takeSign();
  const prefix = currencyAt(scan, at);
  if (prefix) {
    at = prefix.next + (scan.key(prefix.next) === '.' && tokens[at]!.kind === 'word' ? 1 : 0);
    takeSign();
  }
  const numeral = scanNumeral(scan, at);
  if (!numeral) return undefined;
  let { next } = numeral;
  const scale = prefix && scan.number('moneyMultipliers', next);
  if (scale) next = scale.next;
  let readings = numeral.entry.map((value) => rounded(value * sign * (scale?.entry ?? 1)));

  let suffix = currencyAt(scan, next);
  // In "5 $20" the sign belongs to the next number.
  if (
    suffix &&
    !touches(tokens, next) &&
    touches(tokens, suffix.next) &&
    tokens[suffix.next]!.kind === 'digits'
  )
    suffix = undefined;
  const measure = prefix || suffix ? undefined : scan.meaning('units', next);
  const unitAt = measure && next;
  let unit = (suffix ?? prefix ?? measure)?.entry;
  if (prefix && suffix) unit = oneCurrency(prefix.entry, suffix.entry);
  if (prefix && !unit) readings = [];
  next = (suffix ?? measure)?.next ?? next;

  const half = (suffix ?? measure) && scan.meaning('andAHalf', next);
  if (half) [readings, next] = [readings.map((value) => value + 0.5), half.next];
  const whole = { entry: { kind: 'quantity' as const, readings, unit, unitAt }, next };
  if (unit) return (!inner && readings.length === 1 && withSmallerPart(scan, whole)) || whole;
  const plain = tokens.slice(from, next).reduce((text, { key }) => text + key, '');
  return { entry: { kind: 'quantity', readings, digits: /^\d+$/.test(plain) ? plain : undefined }, next };
}

/** "1 year and 6 months" is one length, and "3 dollars 50 cents" one amount. */
function withSmallerPart(scan: Scan, { entry, next }: Found<Quantity>): Found<Quantity> | undefined {
  const [value, unit] = [entry.readings[0]!, entry.unit!];
  const rest = scanQuantity(scan, next + Number(scan.is(next, 'and')), true);
  const [part] = rest?.entry.readings ?? [];
  if (!rest || part === undefined) return undefined;
  if (isPartOf(rest.entry.unit, unit))
    return {
      entry: { ...rest.entry, readings: [convert(value, unit, rest.entry.unit)! + part] },
      next: rest.next,
    };
  // "Three dollars fifty" leaves the cents unsaid.
  const unsaid =
    !rest.entry.unit &&
    scan.tokens[next - 1]!.kind === 'word' &&
    scan.asked.length < 2 &&
    shortNumber(scan, next)?.next === rest.next &&
    scan.isBreak(rest.next);
  if (!isCurrency(unit) || part >= 100 || !(rest.entry.unit === 'cent' || unsaid)) return undefined;
  return {
    entry: { ...entry, readings: [rounded(value + Math.sign(value || 1) * (part / 100))] },
    next: rest.next,
  };
}
