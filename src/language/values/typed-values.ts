/** Finds the whole expression of a number, date, time, phone number, email address or id. */
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { isSolid, touches } from '../tokens.ts';
import { scanDate, type Day } from './dates.ts';
import { scanQuantity, type Quantity } from './quantities.ts';
import { scanTime, type Clock } from './times.ts';

/** Something that may be a slot's value, before it is known whose. */
export type Value =
  | Quantity
  | Day
  | Clock
  | { kind: 'date-time'; date: Day; time: Clock }
  /** A `loose` code has letters that may be a word, as in "SO 10442". */
  | { kind: 'code'; loose?: boolean }
  /** A `garbled` number fits no slot. */
  | { kind: 'email' | 'phone' | 'range' | 'garbled' };

const MAX_CODE_LENGTH = 64;
const MAX_PHONE_TOKENS = 12;

/** Digits in groups, as in "+44 (0)20 7946 0958", where the form has a phone for them to be. */
function scanPhone(scan: Scan, from: number): Found<Value> | undefined {
  const { tokens, form, asked } = scan;
  if (!form?.slots.some(({ kind }) => kind === 'phone')) return undefined;
  const abroad = scan.key(from) === '+';
  const alone = asked.length === 1 && asked[0]!.kind === 'phone';
  let [next, digits, groups] = [from, 0, 0];
  for (let at = from; at < from + MAX_PHONE_TOKENS; at++) {
    const key = scan.key(at);
    if (/^\d[\d.-]*$/.test(key) && (digits < 10 || alone || (abroad && key.length < 5))) {
      if (groups && key.replace(/\D/g, '').length > (tokens[from]!.kind === 'digits' ? 8 : 11)) break;
      [next, digits, groups] = [at + 1, digits + key.replace(/\D/g, '').length, groups + 1];
    } else if (!/^[()-]$/.test(key) && (key !== '+' || at > from)) break;
  }
  if (digits < 7 || next === from + 1) return undefined;
  // Bare groups may as well be several answers, unless a phone was named or is all that was asked for.
  const named = [1, 2, 3].some((back) => scan.label(from - back)?.entry.some(({ kind }) => kind === 'phone'));
  return named || alone || tokens[from]!.kind !== 'digits' ? { entry: { kind: 'phone' }, next } : undefined;
}

function scanMoment(scan: Scan, at: number): Found<Value> | undefined {
  const date = scanDate(scan, at);
  const time = date ? undefined : scanTime(scan, at);
  const first = date ?? time;
  // In "7pm tomorrow evening" the last word adds nothing. Without a time, it is left over.
  const timed = date && scan.markAt.some((mark) => mark?.value?.kind === 'time');
  if (timed && !scanTime(scan, date.next))
    date.next = scan.meaning('dayHalves', date.next)?.next ?? date.next;
  if (!first || !scan.form?.slots.some(({ kind }) => kind === 'date-time')) return first;
  const then = scan.after('preposition', first.next) || first.next + Number(scan.isPause(first.next));
  const [day, clock] = [date ?? scanDate(scan, then), time ?? scanTime(scan, then)];
  if (!day || !clock) return first;
  return {
    entry: { kind: 'date-time', date: day.entry, time: clock.entry },
    next: Math.max(day.next, clock.next),
  };
}

/** The end of a run of letters and digits with no space in it, such as "12AB-7". */
function codeEnd({ tokens }: Scan, from: number): number {
  const solid = (at: number): boolean => touches(tokens, at) && isSolid(tokens[at]);
  let next = from + 1;
  while (solid(next) || (/^[-/]$/.test(tokens[next]?.key ?? '') && touches(tokens, next) && solid(next + 1)))
    next++;
  return next;
}

/** The end of an id that is typed in groups, as "4929 1736 5028" and "77120 A" are. */
function spacedEnd(scan: Scan, from: number): number {
  const next = codeEnd(scan, from);
  const { kind, text = '' } = scan.tokens[next] ?? {};
  const alone = scan.asked.length === 1 && scan.asked[0]!.kind === 'id';
  const group =
    kind === 'digits'
      ? !scan.meaning('units', next + 1) && !scan.meaning('multipliers', next + 1)
      : /^\p{Lu}{1,2}$/u.test(text) && scan.isBreak(next + 1) && !scan.is(next, 'acknowledgement');
  return alone && group ? spacedEnd(scan, next) : next;
}

/** An id that begins with letters: "KXQPLM", "AB-CD-12", "warehouse B" or "SO 10442". */
function letterCode(scan: Scan, at: number): Found<Value> | undefined {
  const { tokens, asked, form } = scan;
  if (!form?.slots.some(({ kind }) => kind === 'id') || scan.label(at)) return undefined;
  const { text } = tokens[at]!;
  const next = codeEnd(scan, at);
  if (next > at + 1 && /\d/.test(scan.typed(at, next))) return { entry: { kind: 'code' }, next };
  const label = scan.labelBefore(scan.is(at - 1, 'link') ? at - 1 : at)?.slots;
  if (!(label ?? (asked.length === 1 ? asked : [])).some(({ kind }) => kind === 'id')) return undefined;
  const shouted =
    tokens.length > 2 && scan.text === scan.text.toUpperCase() && scan.lexicon.vocabulary.has(scan.key(at));
  const capitals = /^\p{Lu}+$/u.test(text) && !shouted;
  const word = scan.lexicon.vocabulary.has(scan.key(at)) || scan.lexicon.wordForms.familiarity(scan.key(at));
  const prefix = text.length <= 4 && (capitals || !word || text.length === 1) && !scan.is(at, 'link', 'no');
  if (prefix && tokens[next]?.kind === 'digits')
    return { entry: { kind: 'code', loose: true }, next: spacedEnd(scan, next) };
  const fits = text.length === 1 ? label && scan.isBreak(next) : !word && (label || scan.isBreak(next));
  return capitals && fits ? { entry: { kind: 'code' }, next } : undefined;
}

/** "One" is a number where something shows it to be one, and otherwise as in "the blue one". */
function isPronoun(scan: Scan, at: number, { entry, next }: Found<Value>): boolean {
  if (entry.kind !== 'quantity' || entry.unit || next > at + 1 || !scan.is(at, 'functionWord')) return false;
  if (
    scan.is(at - 1, 'determiner') ||
    (scan.markAt[at - 1] && !scan.markAt[at - 1]!.value) ||
    (scan.isContent(at - 1) && !scan.lexicon.vocabulary.has(scan.key(at - 1)) && !scan.labelBefore(at))
  )
    return true;
  const counts =
    scan.label(next) ||
    scan.follows(at, 'for', 'hedge', 'change', 'link', 'at', 'position') ||
    scan.labelBefore(at);
  return (
    !counts &&
    !(scan.asked.length > 0 && (scan.isBreak(next) || scan.starts(next, 'polite') || scan.isContent(next)))
  );
}

export function scanValue(scan: Scan, at: number): Found<Value> | undefined {
  const { tokens, lexicon } = scan;
  const { kind, key, text } = tokens[at]!;
  if (kind === 'email') return { entry: { kind }, next: at + 1 };
  if (kind === 'code') {
    const [, currency = '', amount] = /^(\p{L}+)(\d{1,15})$/u.exec(key) ?? [];
    const unit = lexicon.values.currencies.word(currency);
    if (unit) return { entry: { kind: 'quantity', readings: [Number(amount)], unit }, next: at + 1 };
    return { entry: { kind }, next: codeEnd(scan, at) };
  }
  if (kind === 'stop' || kind === 'comma') return undefined;
  if (kind === 'word') {
    const starts = lexicon.valueStarts.has(key) || /^[A-Z]{3}$/.test(text);
    const found = starts ? (scanMoment(scan, at) ?? scanQuantity(scan, at)) : undefined;
    return found && !isPronoun(scan, at, found) ? garbledIfEmpty(found) : letterCode(scan, at);
  }
  const found = scanPhone(scan, at) ?? scanMoment(scan, at) ?? scanQuantity(scan, at);
  const readable = found && garbledIfEmpty(found).entry.kind !== 'garbled';
  // A fragment of something longer is never a value.
  const cut = found && touches(tokens, found.next) && isSolid(tokens[found.next]);
  const grouped =
    kind === 'digits' && found?.entry.kind === 'quantity' && found.entry.digits ? spacedEnd(scan, at) : 0;
  if (found && grouped > found.next) return { entry: { kind: 'code', loose: true }, next: grouped };
  if (readable && !cut) return found;
  if (kind !== 'digits') return found && { entry: { kind: 'garbled' }, next: codeEnd(scan, found.next - 1) };
  const next = codeEnd(scan, at);
  const scale = scan.meaning('multipliers', at + 1) ?? scan.meaning('dayHalves', at + 1);
  const unit = scan.meaning('units', scale?.next ?? at + 1) ?? scale;
  if (unit && /^[\d.,:]+-[\d.,:]+$/.test(key)) return { entry: { kind: 'range' }, next: unit.next };
  const several =
    key.length > MAX_CODE_LENGTH || key.includes(',') || (key.includes('/') && scan.asked.length > 1);
  return { entry: { kind: several ? 'garbled' : 'code' }, next };
}

function garbledIfEmpty(found: Found<Value>): Found<Value> {
  const { entry, next } = found;
  return entry.kind === 'quantity' && !entry.readings.length ? { entry: { kind: 'garbled' }, next } : found;
}
