import { RE2JS } from 're2js';
import { isNumber, numberIn } from '../../data/integers.ts';
import { compilePattern, compileSchema } from '../../data/json-schema.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import type { Option } from '../choices/options.ts';
import type { Lexicon } from '../lexicon.ts';
import { keyOf, spaced } from '../tokens.ts';
import { ruleBroken, sortNeeded, type Need } from './needs.ts';
import { choicesOf, natureOf, stringsAt, type SlotKind, type SlotNature } from './slot-kind.ts';

export type Acceptance = { ok: true; value: Json } | { ok: false; need: Need };

export interface Slot extends SlotNature {
  name: string;
  /** The schema's title, or else the name as it is written. */
  label: string;
  /** The schema's title, or else the name as words. The engine's own sentences use this. */
  title: string;
  required: boolean;
  schema: JsonObject;
  /** Validates a value, converting it only where nothing is lost. */
  accept(value: Json): Acceptance;
  /** The sort of value that it takes. */
  takes: Need;
  /** The values of its `enum`, and the same in the same order as options to pick among. */
  choices: Json[];
  options: Option[];
  patterns: RE2JS[];
}

/** What an untyped or plain string slot must look like when only its name says what it is. */
const SHAPES: Partial<Record<SlotKind, RegExp>> = {
  email: /^[^\s@]{1,64}@[^\s@.]+(\.[^\s@.]+)+$/,
  phone: /^\+?([ ().-]{0,2}\d){7,15}$/,
};

/** The same value in the type that the slot holds, where it has one. */
function converted(value: Json, kind: SlotKind, types: Json[], choices: Json[]): Json {
  const numeric =
    types.includes('number') || types.includes('integer') || (kind === 'number' && !types.length);
  if (isNumber(value) && !numeric && !choices.includes(value)) {
    const exact = typeof value === 'bigint' || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    return exact && (types.includes('string') || kind === 'id' || kind === 'phone') ? String(value) : value;
  }
  if (typeof value !== 'string' || choices.includes(value)) return value;
  const text = value.trim();
  const alike = choices.filter((choice) => keyOf(String(choice)) === keyOf(text));
  if (alike.length === 1) return alike[0]!;
  if (kind === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  const plain = text.length < 40 && text.includes('.') ? text.replace(/\.?0*$/, '') : text;
  const number = numberIn(plain);
  const lossless = (typeof number === 'bigint' || Number.isFinite(number)) && String(number) === plain;
  return numeric && lossless && !types.includes('string') ? number : text;
}

function optionsOf(schema: JsonObject, choices: Json[]): Option[] {
  const aliases = schema['x-enum-aliases'] ?? {};
  if (!isObject(aliases)) throw new Error('x-enum-aliases must map each choice to its phrases');
  const labels = new Set(choices.map(String));
  const stray = Object.keys(aliases).find((key) => !labels.has(key));
  if (stray) throw new Error(`x-enum-aliases names "${stray}", which is not one of its choices`);
  return choices.map(String).map((label) => {
    const synonyms = Object.hasOwn(aliases, label) ? [aliases[label]].flat().map(String) : [];
    return {
      id: label,
      label,
      terms: /\p{Ll}\p{Lu}|_/u.test(label) ? [spaced(label), ...synonyms] : synonyms,
    };
  });
}

/** `definitions` are the root schema's keywords that the property's `$ref`s may need. */
export function compileSlot(
  name: string,
  schema: JsonObject,
  required: boolean,
  definitions: JsonObject,
  lexicon: Lexicon,
): Slot {
  const check = compileSchema({ ...definitions, ...schema });
  const nature = natureOf(name, schema, lexicon);
  const { kind } = nature;
  const types = [schema.type ?? []].flat();
  const choices = choicesOf(schema);
  const takes = sortNeeded(schema, nature);
  const { title, 'x-decimals': decimals, 'x-direction': direction } = schema;
  if (direction !== undefined && direction !== 'past' && direction !== 'future')
    throw new Error('x-direction must be past or future');
  const shape = schema.pattern === undefined ? SHAPES[kind] : undefined;

  function accept(given: Json): Acceptance {
    const value = converted(given, kind, types, choices);
    if (value === null || value === '') return { ok: false, need: takes };
    const problem = check(value);
    if (problem && kind === 'structure')
      return { ok: false, need: { wording: 'expectStructure', values: { problem } } };
    if (problem || shape?.test(String(value)) === false)
      return { ok: false, need: ruleBroken(schema, value, takes) };
    if (
      typeof decimals === 'number' &&
      typeof value !== 'bigint' &&
      Number(Number(value).toFixed(decimals)) !== value
    )
      return { ok: false, need: { wording: 'expectDecimals', values: { limit: decimals } } };
    return { ok: true, value };
  }

  return {
    ...nature,
    name,
    label: typeof title === 'string' ? title : name,
    title: typeof title === 'string' ? title : spaced(name).toLowerCase(),
    required,
    schema,
    accept,
    takes,
    choices,
    options: kind === 'choice' ? optionsOf(schema, choices) : [],
    patterns: stringsAt(schema, 'patterns').map((source) => {
      const pattern = compilePattern(source, RE2JS.CASE_INSENSITIVE);
      if (!pattern.groupCount())
        throw new Error(`the x-patterns entry ${source} needs a group around the value`);
      return pattern;
    }),
  };
}
