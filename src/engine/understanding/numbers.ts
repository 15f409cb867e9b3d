import { LRUCache } from 'lru-cache';
import { numericWord, valueWord, wordIs, type Found, type Scan } from './scan.ts';
import { touches } from './tokens.ts';

export interface Quantity {
  kind: 'quantity';
  /** Several where the separators can be read both ways. */
  readings: number[];
  unit?: string;
  /** The digits as typed, where nothing marks them as a quantity: they may be an id. */
  digits?: string;
}

export const isCurrency = (unit: string | undefined): boolean =>
  unit === 'money' || /^[A-Z]{3}$/.test(unit ?? '');

/** Without the binary noise of 1.1 * 100000. */
const rounded = (value: number): number =>
  Number.isSafeInteger(value) && Math.abs(value) < 1e15 ? value : Number(value.toPrecision(15));

const SIZES: Record<string, [base: string, size: number]> = {
  hour: ['minute', 60],
  week: ['day', 7],
  year: ['month', 12],
  kilogram: ['gram', 1000],
  kilometre: ['metre', 1000],
};

/** The value in another unit, where the two have a fixed ratio. */
export function convert(value: number, from: string, to: string): number | undefined {
  const [fromBase, fromSize] = SIZES[from] ?? [from, 1];
  const [toBase, toSize] = SIZES[to] ?? [to, 1];
  return fromBase === toBase ? rounded((value * fromSize) / toSize) : undefined;
}

const decimalMarks = new LRUCache<string, string>({
  max: 200,
  memoMethod(locale) {
    try {
      return (1.5).toLocaleString(locale, { numberingSystem: 'latn' }).charAt(1);
    } catch {
      return '';
    }
  },
});

const GROUPED = /^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})$/;

function withMark(digits: string, mark: string): number | undefined {
  const [whole = '', fraction = '0', extra] = digits.split(mark);
  if (extra !== undefined || !/^\d+$/.test(fraction)) return undefined;
  if (!/^\d*$/.test(whole) && !GROUPED.test(whole.replace(/[.,'’ ]/g, '_'))) return undefined;
  const plain = whole.replace(/\D/g, '');
  return plain.length > 15 ? undefined : Number(`${plain}.${fraction}`);
}

function digitReadings(digits: string, locale: string | undefined): number[] {
  if (/^\d{1,15}$/.test(digits)) return [Number(digits)];
  const [point, comma] = [withMark(digits, '.'), withMark(digits, ',')];
  if (point === undefined || comma === undefined || point === comma) {
    return [point ?? comma].filter((reading) => reading !== undefined);
  }
  const mark = locale && decimalMarks.memo(locale);
  if (mark) return [mark === ',' ? comma : point];
  return digits.includes(',') ? [point] : [point, comma];
}

/** A number below one hundred, in words. */
export function smallNumber(scan: Scan, at: number): Found<number> | undefined {
  const tens = numericWord(scan, 'numbers', at);
  if (!tens || tens.entry < 20 || tens.entry % 10) return tens;
  const ones = numericWord(scan, 'numbers', tens.next + (scan.tokens[tens.next]?.key === '-' ? 1 : 0));
  return ones && ones.entry > 0 && ones.entry < 10
    ? { entry: tens.entry + ones.entry, next: ones.next }
    : tens;
}

/** Carries on from a first number through "hundred and fifty thousand" or "lakh 50 thousand". */
function scaled(scan: Scan, first: number, at: number): Found<number> {
  let [total, group, next, ceiling] = [0, first, at, Infinity];
  for (;;) {
    const half = valueWord(scan, 'andAHalf', next);
    if (half && !total) [group, next] = [group + 0.5, half.next];
    const scale = numericWord(scan, 'multipliers', next);
    if (!scale || scale.entry >= ceiling || !group || (scale.entry < 1000 && group >= 100)) break;
    group *= scale.entry;
    next = scale.next;
    if (scale.entry >= 1000) [total, group, ceiling] = [total + group, 0, scale.entry];
    const start = wordIs(scan, 'and', next) ? next + 1 : next;
    const key = scan.tokens[start]?.key ?? '';
    const inDigits = /^\d{1,3}$/.test(key) && valueWord(scan, 'multipliers', start + 1);
    const more = inDigits ? { entry: Number(key), next: start + 1 } : smallNumber(scan, start);
    // In "fifty thousand and two years" the two belongs to the years.
    if (!more || (scale.entry >= 1000 && valueWord(scan, 'units', more.next))) continue;
    if ((numericWord(scan, 'multipliers', more.next)?.entry ?? 0) >= ceiling) break;
    group += more.entry;
    next = more.next;
  }
  return { entry: rounded(total + group), next };
}

/** The end of "35 000". Where several values were asked for, "24 350" is two. */
function groupsEnd({ tokens, situation }: Scan, at: number): number {
  let next = at + 1;
  if (!/^[1-9]\d{0,2}$/.test(tokens[at]!.key)) return next;
  const group = situation.asked.length > 1 ? /^0\d\d([.,]\d+)?$/ : /^\d{3}([.,]\d+)?$/;
  while (group.test(tokens[next]?.key ?? '') && tokens[next]!.start === tokens[next - 1]!.end + 1) next++;
  return next;
}

function leadingNumber(scan: Scan, at: number): Found<number[]> | undefined {
  const { tokens, situation } = scan;
  if (tokens[at]?.kind === 'digits') {
    const next = groupsEnd(scan, at);
    const digits = tokens
      .slice(at, next)
      .map(({ key }) => key)
      .join(' ');
    // Where several values were asked for, "35000,24" may be two of them.
    const pair = situation.asked.length > 1 && !situation.locale && /^\d+,\d\d?$/.test(digits);
    return { entry: pair ? [] : digitReadings(digits, situation.locale), next };
  }
  const word = smallNumber(scan, at);
  if (word) return { entry: [word.entry], next: word.next };
  if (!valueWord(scan, 'single', at)) return undefined;
  const unit = valueWord(scan, 'units', at + 1)?.entry;
  const counts = valueWord(scan, 'multipliers', at + 1) || (unit && /^(hour|week|month|year)$/.test(unit));
  return counts ? { entry: [1], next: at + 1 } : undefined;
}

/** A number with its sign, currency, multiplier and unit. */
export function scanQuantity(scan: Scan, from: number, inner = false): Found<Quantity> | undefined {
  const { tokens } = scan;
  let at = from;
  let sign = 1;
  const takeSign = (): void => {
    const joinsWords = at === from && touches(tokens, at) && tokens[at - 1]!.kind === 'digits';
    if (/^[-−–]$/.test(tokens[at]?.key ?? '') && touches(tokens, at + 1) && !joinsWords)
      [sign, at] = [-1, at + 1];
  };
  takeSign();
  const currency = valueWord(scan, 'currencies', at);
  if (currency) {
    at = currency.next + (tokens[currency.next]?.key === '.' && tokens[at]!.kind === 'word' ? 1 : 0);
    takeSign();
  }
  const lead = leadingNumber(scan, at);
  if (!lead?.entry.length) return undefined;
  const all = lead.entry.map((first) => scaled(scan, first, lead.next));
  let readings = all.map(({ entry }) => entry * sign);
  let { next } = all[0]!;
  const hyphen = tokens[next]?.key === '-' && touches(tokens, next) ? 1 : 0;
  const suffix = valueWord(scan, 'currencies', next);
  const opensNext =
    suffix &&
    tokens[next]!.kind === 'symbol' &&
    !touches(tokens, next) &&
    touches(tokens, suffix.next) &&
    tokens[suffix.next]!.kind === 'digits';
  const after =
    (opensNext ? undefined : suffix) ?? (currency ? undefined : valueWord(scan, 'units', next + hyphen));
  if (after) next = after.next;
  const half = after && valueWord(scan, 'andAHalf', next);
  if (half) [readings, next] = [readings.map((value) => value + 0.5), half.next];
  const unit = (currency ?? after)?.entry;
  // "1 year and 6 months" is one length.
  const [smaller] = SIZES[unit ?? ''] ?? [];
  const rest =
    smaller && !inner ? scanQuantity(scan, next + Number(wordIs(scan, 'and', next)), true) : undefined;
  if (rest && rest.entry.unit === smaller && readings.length === 1) {
    const whole = convert(readings[0]!, unit!, smaller!)!;
    return {
      entry: { ...rest.entry, readings: rest.entry.readings.map((part) => whole + part) },
      next: rest.next,
    };
  }
  const plain = tokens
    .slice(from, next)
    .map(({ key }) => key)
    .join('');
  return {
    entry: { kind: 'quantity', readings, unit, digits: /^\d+$/.test(plain) ? plain : undefined },
    next,
  };
}
