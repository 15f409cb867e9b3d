import { compileSchema } from '../../data/json-schema.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { compileLabels, type Label } from './labels.ts';
import type { Lexicon } from '../lexicon.ts';
import type { Phrases } from '../grammar/phrases.ts';
import { compileSlot, type Slot } from './slot.ts';

/** The slots that a flow collects, compiled from its JSON Schema. */
export interface Form {
  schema: JsonObject;
  /** In schema order. */
  slots: Slot[];
  slot(name: string): Slot | undefined;
  /** Required slots that have no valid value, in schema order. */
  missing(values: JsonObject): string[];
  labels: Phrases<Label>;
  /** The two dates of a stay or a trip, if the form has just one of each. */
  period: [first: Slot, last: Slot] | undefined;
}

type Requirement = (values: JsonObject) => string[];

const namesIn = (list: Json | undefined): string[] => (Array.isArray(list) ? list.map(String) : []);

/** The names that a schema requires of given values, through `allOf`, `if` and dependencies. */
function compileRequirement(schema: Json | undefined, definitions: JsonObject): Requirement {
  if (!isObject(schema)) return () => [];
  const always = namesIn(schema.required);
  const parts: Requirement[] = [() => always];
  if (Array.isArray(schema.allOf))
    parts.push(...schema.allOf.map((part) => compileRequirement(part, definitions)));
  if (isObject(schema.if)) {
    const fails = compileSchema({ ...definitions, ...schema.if });
    const then = compileRequirement(schema.then, definitions);
    const otherwise = compileRequirement(schema.else, definitions);
    parts.push((values) => (fails(values) ? otherwise(values) : then(values)));
  }
  for (const dependencies of [schema.dependentRequired, schema.dependencies].filter(isObject)) {
    for (const [name, needed] of Object.entries(dependencies)) {
      parts.push((values) => (Object.hasOwn(values, name) && values[name] !== null ? namesIn(needed) : []));
    }
  }
  return parts.length === 1 ? parts[0]! : (values) => parts.flatMap((part) => part(values));
}

/** A property with the keywords of the definition that it refers to, so that its type can be seen. */
function resolved(property: Json | undefined, root: JsonObject): JsonObject {
  if (!isObject(property)) return {};
  const { $ref, ...own } = property;
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(String($ref)) ?? [];
  const definitions = root[section];
  const target = isObject(definitions) ? definitions[name] : undefined;
  return isObject(target) && !Object.keys(own).some((key) => key in target)
    ? { ...target, ...own }
    : property;
}

function periodOf(slots: Slot[]): Form['period'] {
  const dated = (role: string): Slot[] =>
    slots.filter((slot) => slot.kind.startsWith('date') && slot.role === role);
  const [firsts, lasts] = [dated('from'), dated('to')];
  return firsts.length === 1 && lasts.length === 1 && !lasts[0]!.roleUnsure
    ? [firsts[0]!, lasts[0]!]
    : undefined;
}

export function compileForm(schema: JsonObject, lexicon: Lexicon): Form {
  if (!isObject(schema)) throw new Error('Bad JSON Schema: it must be an object.');
  compileSchema(schema);
  const definitions = Object.fromEntries(
    Object.entries(schema).filter(([key]) => ['$schema', '$defs', 'definitions'].includes(key)),
  );
  const properties = isObject(schema.properties) ? schema.properties : {};
  const required = namesIn(schema.required);
  const slots = [...new Set([...Object.keys(properties), ...required])].map((name) => {
    try {
      if (name === '__proto__') throw new Error('this name is reserved');
      return compileSlot(
        name,
        resolved(properties[name], schema),
        required.includes(name),
        definitions,
        lexicon,
      );
    } catch (error) {
      throw new Error(`Slot ${name}: ${(error as Error).message}`, { cause: error });
    }
  });
  const byName = new Map(slots.map((slot) => [slot.name, slot]));
  const requirement = compileRequirement(schema, definitions);
  // A turn asks what is missing a dozen times, mostly of the same values.
  const lastAccepted = new Map<Slot, Json>();
  const isFilled = (slot: Slot, values: JsonObject): boolean => {
    if (!Object.hasOwn(values, slot.name)) return false;
    const value = values[slot.name]!;
    if (lastAccepted.get(slot) === value) return true;
    const { ok } = slot.accept(value);
    if (ok && typeof value !== 'object') lastAccepted.set(slot, value);
    return ok;
  };
  return {
    schema,
    slots,
    labels: compileLabels(slots, lexicon),
    period: periodOf(slots),
    slot: (name) => byName.get(name),
    missing(values) {
      const needed = requirement(values);
      const missing: string[] = [];
      for (const slot of slots)
        if (needed.includes(slot.name) && !isFilled(slot, values)) missing.push(slot.name);
      return missing;
    },
  };
}
