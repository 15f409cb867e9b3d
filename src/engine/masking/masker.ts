/** Finds given spellings in text and JSON, whatever their case, accents, separators and escapes. */
import { isNumber } from '../../data/integers.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { PRIVATE, replaceSpans, type Span } from '../../data/mask.ts';

/** A shorter spelling counts only as a whole word or number: "Ann" is not in "channel". */
const DISTINCTIVE_LETTERS = 6;

/** A way to read a text: `sign` shows that it applies, and `units` cuts the text into escapes and characters. */
function reading(sign: RegExp, percent: string): { sign: RegExp; escapes: RegExp; units: RegExp } {
  const escapes = [
    `${percent}[0-7][0-9a-f]`,
    `${percent}[c-f][0-9a-f](?:${percent}[89ab][0-9a-f]){1,3}`,
    String.raw`\\u[0-9a-f]{4}`,
    String.raw`\\[bfnrt"\\]`,
    '&#?[a-z0-9]{1,8};',
  ].join('|');
  return { sign, escapes: new RegExp(escapes, 'giu'), units: new RegExp(`${escapes}|[^]`, 'giu') };
}

/** "50%25" may be what was typed, or an escape, or the start of one that was escaped again. */
const ESCAPED = [reading(/[%\\&]/, '%'), reading(/%25/, '%25')];
/** JSON inside JSON has its backslashes doubled. */
const NESTED = {
  sign: /\\\\[bfnrtu]/,
  escapes: /\\{1,8}(?:u[0-9a-f]{4}|[bfnrt])/giu,
  units: /\\{1,8}(?:u[0-9a-f]{4}|[bfnrt])|[^]/giu,
};
const CHARACTER = /[^]/gu;
/** Scripts in which a word's end does not show. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
/** A member with a plain value, in JSON that is itself inside a text. */
const MEMBER = /"([^"\\]{1,100})"(\s*:\s*)(?:"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*|true|false)/g;

/** The letters and digits alone, in the form in which they are compared. */
export function lettersOf(text: string): string {
  return text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

const ASCII_LETTERS = Array.from({ length: 128 }, (_, code) => lettersOf(String.fromCharCode(code)));

function unescaped(unit: string): string {
  if (unit.length === 1 || !/^[%\\&]/.test(unit)) return unit;
  if (unit[0] === '%') return Buffer.from(unit.replace(/%(25(?=[^%]))?/g, ''), 'hex').toString();
  return /^\\+u/i.test(unit) ? String.fromCharCode(parseInt(unit.slice(-4), 16)) : ' ';
}

export class Masker {
  private readonly wanted: string[];
  /** A turn's events repeat their keys and texts many times. */
  private readonly seen = new Map<string, string>();

  /** The value of a member with one of these `names` is masked, whatever it is. */
  constructor(
    spellings: string[],
    private readonly names: ReadonlySet<string> = new Set(),
  ) {
    this.wanted = [...new Set(spellings.map(lettersOf))].filter(Boolean);
  }

  text(text: string): string {
    const masked = this.seen.get(text) ?? this.masked(text);
    this.seen.set(text, masked);
    return masked;
  }

  private masked(given: string): string {
    const text = this.withoutMembers(given);
    if (this.wanted.length === 0) return text;
    const spans = [
      ...this.spansIn(text, text, CHARACTER),
      ...[...ESCAPED, NESTED].flatMap(({ sign, escapes, units }) =>
        sign.test(text) ? this.spansIn(text, text.replace(escapes, unescaped), units) : [],
      ),
    ].sort(([a], [b]) => a - b);
    return replaceSpans(text, spans, () => PRIVATE);
  }

  json(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (isNumber(value)) return this.text(`${value}`) === `${value}` ? value : PRIVATE;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.keys(value).map((key) => [this.names.has(key) ? key : this.text(key), this.member(value, key)]),
    );
  }

  member(holder: JsonObject, key: string): Json {
    const name = key === 'value' ? (holder.field ?? holder.slot ?? key) : key;
    const value = holder[key]!;
    return value !== null && this.names.has(name as string) ? PRIVATE : this.json(value);
  }

  private withoutMembers(text: string): string {
    if (this.names.size === 0 || !text.includes('"')) return text;
    return text.replace(MEMBER, (member, name: string, colon: string) =>
      this.names.has(name) ? `"${name}"${colon}"${PRIVATE}"` : member,
    );
  }

  /** `plain` is the text as `units` reads it. Most texts hold nothing, and are never taken apart. */
  private spansIn(text: string, plain: string, units: RegExp): Span[] {
    const glance = lettersOf(plain);
    const present = this.wanted.filter((spelling) => glance.includes(spelling));
    if (present.length === 0) return [];
    let letters = '';
    const places: Span[] = [];
    for (const { 0: unit, index } of text.matchAll(units)) {
      letters += ASCII_LETTERS[unit.length === 1 ? unit.charCodeAt(0) : -1] ?? lettersOf(unescaped(unit));
      while (places.length < letters.length) places.push([index, index + unit.length]);
    }
    const joins = (at: number): boolean =>
      at > 0 &&
      at < letters.length &&
      places[at - 1]![1] >= places[at]![0] &&
      /\p{N}/u.test(letters[at - 1]!) === /\p{N}/u.test(letters[at]!) &&
      !UNSPACED.test(letters[at - 1]! + letters[at]!);
    const spans: Span[] = [];
    for (const spelling of present) {
      for (let at = letters.indexOf(spelling); at >= 0; at = letters.indexOf(spelling, at + 1)) {
        const end = at + spelling.length;
        if (spelling.length >= DISTINCTIVE_LETTERS || (!joins(at) && !joins(end)))
          spans.push([places[at]![0], places[end - 1]![1]]);
      }
    }
    return spans;
  }
}
