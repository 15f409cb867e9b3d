import { RE2JS } from 're2js';
import { compilePattern, compileSchema } from '../../data/json-schema.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import type { Lexicon } from './lexicon.ts';
import { keyOf, nameWords } from './tokens.ts';

export type SlotKind =
  | 'number'
  | 'id'
  | 'text'
  | 'place'
  | 'choice'
  | 'boolean'
  | 'date'
  | 'time'
  | 'date-time'
  | 'email'
  | 'phone'
  /** An object or a list, which only a model or a caller can fill. */
  | 'structure';

export type Acceptance = { ok: true; value: Json } | { ok: false; expected: string };

export interface Slot {
  name: string;
  label: string;
  required: boolean;
  schema: JsonObject;
  /** Validates a value, converting it only where nothing is lost. `expected` completes "<slot> must be ...". */
  accept(value: Json): Acceptance;
  /** What the slot takes, completing "<slot> must be ...". */
  expected: string;
  kind: SlotKind;
  choices: Json[];
  /** A meaning from the `units` or `currencies` list, `money`, or the author's own word. */
  unit?: string;
  role?: string;
  patterns: RE2JS[];
}

const FORMATS: Record<string, SlotKind> = {
  date: 'date',
  time: 'time',
  'date-time': 'date-time',
  email: 'email',
  phone: 'phone',
  tel: 'phone',
  uuid: 'id',
};

const DESCRIPTIONS: Partial<Record<SlotKind, string>> = {
  boolean: 'yes or no',
  date: 'a date',
  time: 'a time of day',
  'date-time': 'a date with a time',
  email: 'an email address',
  phone: 'a phone number',
  id: 'a number or code',
  place: 'the name of a place',
};

/** What an untyped or plain string slot must look like when only its name says what it is. */
const SHAPES: Partial<Record<SlotKind, RegExp>> = {
  email: /^[^\s@]{1,64}@[^\s@.]+(\.[^\s@.]+)+$/,
  phone: /^\+?([ ().-]{0,2}\d){7,15}$/,
};

/** The strings under a keyword or its `x-` twin. */
export function stringsAt(schema: JsonObject, keyword: string): string[] {
  const found = [schema[keyword] ?? [], schema[`x-${keyword}`] ?? []].flat();
  if (found.some((item) => typeof item !== 'string')) throw new Error(`${keyword} must hold only text`);
  return found as string[];
}

function choicesOf(schema: JsonObject): Json[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((choice) => choice !== null);
  const options = Array.isArray(schema.oneOf) ? schema.oneOf : [];
  return options.flatMap((option) => (isObject(option) && option.const !== undefined ? [option.const] : []));
}

function kindOf(schema: JsonObject, types: Json[], hint: string | undefined, unit?: string): SlotKind {
  if (choicesOf(schema).some((choice) => typeof choice === 'string')) return 'choice';
  if (types.includes('boolean')) return 'boolean';
  if (types.includes('object') || types.includes('array') || schema.properties) return 'structure';
  if (types.includes('number') || types.includes('integer')) return hint === 'id' ? 'id' : 'number';
  if (typeof schema.format === 'string' && Object.hasOwn(FORMATS, schema.format))
    return FORMATS[schema.format]!;
  const numeric =
    hint === 'number' || unit || (schema.minimum ?? schema.maximum ?? schema.enum) !== undefined;
  if (numeric && (!types.length || hint === 'money')) return 'number';
  if (hint && ['email', 'phone', 'date', 'time', 'id', 'place'].includes(hint)) return hint as SlotKind;
  return typeof schema.pattern === 'string' && /\\d|0-9/.test(schema.pattern) ? 'id' : 'text';
}

function describe(schema: JsonObject, kind: SlotKind, types: Json[]): string {
  const choices = choicesOf(schema);
  if (choices.length) return `one of ${choices.join(', ')}`;
  const shown = (keyword: string, lead: string): string[] => {
    const limit = schema[keyword];
    return typeof limit === 'number'
      ? [lead + limit.toLocaleString('en-US', { maximumFractionDigits: 20 })]
      : [];
  };
  const span = (low: string, high: string): string[] =>
    schema[low] !== undefined && schema[high] !== undefined
      ? [...shown(low, 'between '), ...shown(high, '')]
      : [...shown(low, 'at least '), ...shown(high, 'at most ')];
  const range = [
    ...span('minimum', 'maximum'),
    ...shown('exclusiveMinimum', 'more than '),
    ...shown('exclusiveMaximum', 'less than '),
    ...shown('multipleOf', 'a multiple of '),
  ];
  if (range.length) return range.join(' and ');
  if (types.includes('integer')) return 'a whole number';
  if (kind === 'number') return 'a number';
  if (typeof schema.pattern === 'string') {
    const digits = /^\^(?:\\d|\[0-9\])\{(\d+)(?:,(\d+))?\}\$$/.exec(schema.pattern);
    if (digits) return digits[2] ? `${digits[1]} to ${digits[2]} digits` : `${digits[1]} digits`;
    const example = Array.isArray(schema.examples) ? schema.examples[0] : undefined;
    return example ? `written like ${String(example)}` : `in the form ${schema.pattern}`;
  }
  const length = span('minLength', 'maxLength').join(' and ');
  return length ? `${length} characters long` : (DESCRIPTIONS[kind] ?? 'text');
}

/** The same value in the type that the slot holds, where it has one. */
function converted(value: Json, kind: SlotKind, types: Json[], choices: Json[]): Json {
  const numeric =
    types.includes('number') || types.includes('integer') || (kind === 'number' && !types.length);
  if (typeof value === 'number' && !numeric && !choices.includes(value)) {
    const exact = Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    return exact && (types.includes('string') || kind === 'id' || kind === 'phone') ? String(value) : value;
  }
  if (typeof value !== 'string' || choices.includes(value)) return value;
  const text = value.trim();
  const alike = choices.filter((choice) => keyOf(String(choice)) === keyOf(text));
  if (alike.length === 1) return alike[0]!;
  if (kind === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  const plain = text.length < 40 && text.includes('.') ? text.replace(/\.?0*$/, '') : text;
  const lossless = text !== '' && Number.isFinite(Number(plain)) && String(Number(plain)) === plain;
  return numeric && lossless && !types.includes('string') ? Number(plain) : text;
}

function unitOf(schema: JsonObject, words: string[], hint: string | undefined, { values }: Lexicon) {
  const [declared] = stringsAt(schema, 'unit').map(keyOf);
  if (declared) return values.units.word(declared) ?? values.currencies.word(declared) ?? declared;
  const named = words
    .map((word) => values.currencies.word(word) ?? values.units.word(word))
    .findLast(Boolean);
  return hint === 'money' && !/^[A-Z]{3}$/.test(named ?? '') ? 'money' : named;
}

/** `definitions` are the root schema's keywords that the property's `$ref`s may need. */
export function compileSlot(
  name: string,
  schema: JsonObject,
  required: boolean,
  definitions: JsonObject,
  lexicon: Lexicon,
): Slot {
  const { slotKinds, slotRoles } = lexicon.values;
  const check = compileSchema({ ...definitions, ...schema });
  const words = nameWords(name);
  // "number of rooms" counts something, and "city of birth" is a city: the word before "of" decides.
  const of = words.findIndex((word) => lexicon.acts.word(word)?.has('of'));
  const hints = (of > 0 ? words.slice(0, of) : words).map((word) => slotKinds.word(word));
  // "Phone number" and "email address" are named by their last word but one.
  const contact = /^(email|phone) (id|address)$/.test(hints.slice(-2).join(' '));
  let hint = hints.at(contact ? -2 : -1);
  if (hint === 'id' && of > 0) hint = 'number';
  const unit = unitOf(schema, words, hint, lexicon);
  const types = [schema.type ?? []].flat();
  const counted = hint === undefined || hint === 'number' || hint === 'money';
  const kind = kindOf(schema, types, hint, counted ? unit : undefined);
  const choices = choicesOf(schema);
  const expected = describe(schema, kind, types);
  const decimals = schema['x-decimals'];
  const direction = schema['x-direction'];
  if (direction !== undefined && direction !== 'past' && direction !== 'future') {
    throw new Error('x-direction must be past or future');
  }

  function accept(given: Json): Acceptance {
    const value = converted(given, kind, types, choices);
    if (value === null || value === '') return { ok: false, expected };
    const problem = check(value);
    if (problem && kind === 'structure') return { ok: false, expected: `complete and valid (${problem})` };
    if (problem && types.includes('integer') && !Number.isInteger(value) && expected !== 'a whole number') {
      return { ok: false, expected: choices.length ? expected : `a whole number, ${expected}` };
    }
    if (!problem && typeof decimals === 'number' && Number(Number(value).toFixed(decimals)) !== value) {
      return { ok: false, expected: `given with at most ${decimals} decimal places` };
    }
    const shape = schema.pattern === undefined ? SHAPES[kind] : undefined;
    return problem || shape?.test(String(value)) === false ? { ok: false, expected } : { ok: true, value };
  }

  return {
    name,
    label: typeof schema.title === 'string' ? schema.title : name,
    required,
    schema,
    accept,
    expected,
    kind,
    choices,
    unit: kind === 'number' ? unit : undefined,
    role: words.map((word, at) => slotRoles.word(word) ?? slotRoles.word(word + words[at + 1])).find(Boolean),
    patterns: stringsAt(schema, 'patterns').map((source) => {
      const pattern = compilePattern(source, RE2JS.CASE_INSENSITIVE);
      if (!pattern.groupCount())
        throw new Error(`the x-patterns entry ${source} needs a group around the value`);
      return pattern;
    }),
  };
}
