/** What a slot holds, from its schema or else from the words of its name. */
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { isWordOf, type Lexicon } from '../lexicon.ts';
import { keyOf, nameWords } from '../tokens.ts';

export type SlotKind =
  | 'number'
  | 'id'
  | 'text'
  | 'choice'
  | 'boolean'
  | 'date'
  | 'time'
  | 'date-time'
  | 'email'
  | 'phone'
  /** An object or a list, which only a model or a caller can fill. */
  | 'structure';

/** The kinds of free text that `x-kind` can name. */
export const DECLARED_TEXT_KINDS = ['name', 'place', 'address', 'title', 'remark'] as const;

const TEXT_KINDS = [
  ...DECLARED_TEXT_KINDS,
  'firstName',
  'lastName',
  /** Somebody other than the user, such as a payee. */
  'person',
  /** Whoever made something. */
  'maker',
  /** A place that cannot be an address. */
  'town',
  'region',
  /** A word for a sort of thing, such as a cuisine. */
  'category',
  /** The slot's name gives no clue. */
  'other',
] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

export interface SlotNature {
  kind: SlotKind;
  textKind: TextKind;
  /** A meaning from the `units` or `currencies` list, `money`, or the author's own word. */
  unit?: string;
  /** Which value of "from X to Y" is this slot's. */
  role?: 'from' | 'to';
  /** The role says nothing about which date is the earlier. */
  roleUnsure: boolean;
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

/** The strings under a keyword or its `x-` twin. */
export function stringsAt(schema: JsonObject, keyword: string): string[] {
  const found = [schema[keyword] ?? [], schema[`x-${keyword}`] ?? []].flat();
  if (found.some((item) => typeof item !== 'string')) throw new Error(`${keyword} must hold only text`);
  return found as string[];
}

export function choicesOf(schema: JsonObject): Json[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((choice) => choice !== null);
  const options = Array.isArray(schema.oneOf) ? schema.oneOf : [];
  return options.flatMap((option) => (isObject(option) && option.const !== undefined ? [option.const] : []));
}

export function natureOf(name: string, schema: JsonObject, lexicon: Lexicon): SlotNature {
  const words = nameWords(name);
  const hint = hintIn(words, lexicon);
  const unit = unitOf(schema, words, hint, lexicon);
  const counted = hint === undefined || hint === 'number' || hint === 'money';
  const declared = schema['x-kind'];
  if (declared !== undefined && !DECLARED_TEXT_KINDS.some((kind) => kind === declared))
    throw new Error(`x-kind must be one of ${DECLARED_TEXT_KINDS.join(', ')}`);
  const kind = declared ? 'text' : kindOf(schema, hint, counted ? unit : undefined);
  const { slotRoles, slotKinds } = lexicon.values;
  const role = words
    .map((word, at) => slotRoles.word(word) ?? slotRoles.word(word + words[at + 1]))
    .find(Boolean);
  const titleHint = typeof schema.title === 'string' ? hintIn(nameWords(schema.title), lexicon) : undefined;
  const hints = [
    declared,
    hint,
    titleHint,
    ...words
      .slice(0, 1)
      .filter(() => role)
      .map((word) => slotKinds.word(word)),
  ];
  return {
    kind,
    textKind: hints.find((one): one is TextKind => TEXT_KINDS.some((known) => known === one)) ?? 'other',
    unit: kind === 'number' ? unit : undefined,
    role: role ? (role === 'from' ? 'from' : 'to') : undefined,
    roleUnsure: role === 'either',
  };
}

/** The meaning, in `slotKinds`, of the word that a name turns on. */
function hintIn(words: string[], lexicon: Lexicon): string | undefined {
  const { slotKinds, nameOwners } = lexicon.values;
  // "Number of rooms" counts something, and "city of birth" is a city: the word before "of" decides.
  const of = words.findIndex((word) => isWordOf(lexicon, 'of', word));
  const head = of > 0 ? words.slice(0, of) : words.filter((word) => !/^\d+$/.test(word));
  const [before, last] = [head.at(-2), head.at(-1)].map((word) =>
    slotKinds.word(word?.replace(/\d+$/, '') ?? ''),
  );
  if ((before === 'email' || before === 'phone') && (last === 'id' || last === 'address')) return before;
  if (last === 'id' && of > 0) return 'number';
  if (last !== 'name' || words.length === 1) return last;
  const owner = of > 0 ? words.at(-1)! : head.at(-2)!;
  const ownersKind = slotKinds.word(owner);
  return nameOwners.word(owner) ?? (TEXT_KINDS.some((kind) => kind === ownersKind) ? ownersKind : 'title');
}

function kindOf(schema: JsonObject, hint: string | undefined, unit: string | undefined): SlotKind {
  const types = [schema.type ?? []].flat();
  if (choicesOf(schema).some((choice) => typeof choice === 'string')) return 'choice';
  if (types.includes('boolean')) return 'boolean';
  if (types.includes('object') || types.includes('array') || schema.properties) return 'structure';
  if (types.includes('number') || types.includes('integer')) return hint === 'id' ? 'id' : 'number';
  if (typeof schema.format === 'string' && Object.hasOwn(FORMATS, schema.format))
    return FORMATS[schema.format]!;
  const numeric =
    hint === 'number' || unit || (schema.minimum ?? schema.maximum ?? schema.enum) !== undefined;
  if (numeric && (!types.length || hint === 'money')) return 'number';
  if (hint && ['email', 'phone', 'date', 'time', 'id'].includes(hint)) return hint as SlotKind;
  return typeof schema.pattern === 'string' && /\\d|0-9/.test(schema.pattern) ? 'id' : 'text';
}

function unitOf(
  schema: JsonObject,
  words: string[],
  hint: string | undefined,
  { values }: Lexicon,
): string | undefined {
  const [declared] = stringsAt(schema, 'unit').map(keyOf);
  if (declared) {
    const code = declared.toUpperCase();
    const currency = values.currencies.word(declared) ?? (isCurrency(code) ? code : undefined);
    return values.units.word(declared) ?? currency ?? declared;
  }
  const named = words
    .map((word) => values.currencies.word(word) ?? values.units.word(word))
    .findLast(Boolean);
  return hint === 'money' && !isCurrency(named) ? 'money' : named;
}

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

/** Whether the unit is an ISO 4217 code. */
export function isCurrency(unit: string | undefined): unit is string {
  return CURRENCIES.has(unit ?? '');
}
