/** Numbers in digits and in words, without their units. */
import { LRUCache } from 'lru-cache';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { rounded } from './units.ts';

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
  const mark = locale && decimalMarks.memo(locale);
  // Unless the locale writes decimals so, "5,0000" is a slip in grouping and not five.
  if (mark !== ',' && /,\d{4,}$/.test(digits)) return [];
  const [point, comma] = [withMark(digits, '.'), withMark(digits, ',')];
  if (point === undefined || comma === undefined || point === comma)
    return [point ?? comma].filter((reading) => reading !== undefined);
  if (mark) return [mark === ',' ? comma : point];
  return digits.includes(',') ? [point] : [point, comma];
}

/** A number below one hundred, in words. */
export function smallNumber(scan: Scan, at: number): Found<number> | undefined {
  const tens = scan.number('numbers', at);
  if (!tens || tens.entry < 20 || tens.entry % 10) return tens;
  const ones = scan.number('numbers', tens.next);
  return ones && ones.entry > 0 && ones.entry < 10
    ? { entry: tens.entry + ones.entry, next: ones.next }
    : tens;
}

/** A whole number of up to three digits, or a small one in words. */
export function shortNumber(scan: Scan, at: number): Found<number> | undefined {
  return /^\d{1,3}$/.test(scan.key(at))
    ? { entry: Number(scan.key(at)), next: at + 1 }
    : smallNumber(scan, at);
}

/** Carries on from a first number through "hundred and fifty thousand" or "lakh 50 thousand". */
function scaled(scan: Scan, first: number, at: number): Found<number> {
  let [total, group, next, ceiling] = [0, first, at, Infinity];
  for (;;) {
    const half = scan.meaning('andAHalf', next);
    if (half && !total) [group, next] = [group + 0.5, half.next];
    const scale = scan.number('multipliers', next);
    // In "one thousand fifteen hundred" the last word is left over.
    if (!scale || scale.entry >= ceiling || !group || (scale.entry < 1000 && group >= 100)) break;
    group *= scale.entry;
    next = scale.next;
    if (scale.entry >= 1000) [total, group, ceiling] = [total + group, 0, scale.entry];
    const start = scan.is(next, 'and') ? next + 1 : next;
    const more = scan.meaning('multipliers', start + 1) ? shortNumber(scan, start) : smallNumber(scan, start);
    // In "fifty thousand and two years" the two belongs to the years.
    const unit = more && scan.meaning('units', more.next)?.entry;
    if (!more || scale.entry < 100 || (scale.entry >= 1000 && unit) || unit === 'cent') continue;
    if ((scan.number('multipliers', more.next)?.entry ?? 0) >= ceiling) break;
    group += more.entry;
    next = more.next;
  }
  return { entry: rounded(total + group), next };
}

/** The end of "35 000". Where several values were asked for, "24 350" is two. */
function groupsEnd(scan: Scan, at: number): number {
  const { tokens } = scan;
  let next = at + 1;
  if (!/^[1-9]\d{0,2}$/.test(scan.key(at))) return next;
  const group = scan.asked.length > 1 ? /^0\d\d([.,]\d+)?$/ : /^\d{3}([.,]\d+)?$/;
  while (group.test(scan.key(next)) && tokens[next]!.start === tokens[next - 1]!.end + 1) next++;
  return next;
}

/** "Two point five", and "twelve fifty", which is 12.50 or 1,250. */
function spoken(scan: Scan, whole: Found<number>): Found<number[]> {
  let decimals = '';
  let next = scan.meaning('decimalPoint', whole.next)?.next ?? 0;
  for (let digit; next && (digit = smallNumber(scan, next)); next = digit.next) decimals += digit.entry;
  if (decimals) return { entry: [Number(`${whole.entry}.${decimals}`)], next };
  const second = smallNumber(scan, whole.next);
  if (!second || scan.meaning('units', second.next)) return { entry: [whole.entry], next: whole.next };
  const readings = [rounded(whole.entry + second.entry / 100), whole.entry * 100 + second.entry];
  return { entry: second.entry >= 10 ? readings : [], next: second.next };
}

function leadingNumber(scan: Scan, at: number): Found<number[]> | undefined {
  const { tokens, situation } = scan;
  if (tokens[at]?.kind === 'digits') {
    const next = groupsEnd(scan, at);
    const digits =
      next === at + 1
        ? scan.key(at)
        : tokens
            .slice(at, next)
            .map(({ key }) => key)
            .join(' ');
    // Where several values were asked for, "35000,24" may be two of them.
    const pair = scan.asked.length > 1 && !situation.locale && /^\d+,\d\d?$/.test(digits);
    return { entry: pair ? [] : digitReadings(digits, situation.locale), next };
  }
  const word = smallNumber(scan, at);
  if (word) return spoken(scan, word);
  if (scan.meaning('multipliers', at) && scan.key(at).length > 5) return { entry: [1], next: at };
  if (!scan.meaning('single', at)) return undefined;
  const unit = scan.meaning('units', at + 1)?.entry;
  const counts =
    scan.meaning('multipliers', at + 1) || (unit && /^(hour|week|fortnight|month|year)$/.test(unit));
  return counts ? { entry: [1], next: at + 1 } : undefined;
}

/** Every reading of the number that starts at `at`. There is none where it is garbled, as "35,00,0" is. */
export function scanNumeral(scan: Scan, at: number): Found<number[]> | undefined {
  const lead = leadingNumber(scan, at);
  if (!lead?.entry.length) return lead;
  const all = lead.entry.map((first) => scaled(scan, first, lead.next));
  return { entry: all.map(({ entry }) => entry), next: all[0]!.next };
}
