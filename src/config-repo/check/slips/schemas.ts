/** JSON Schemas that are valid, and ask for what nobody can give. */
import { isObject, type Json, type JsonObject } from '../../../data/json.ts';
import { suggest } from '../../findings.ts';
import { patternSlips } from './patterns.ts';
import type { Slip } from './slip.ts';

/** Keywords whose schemas speak of the same value as the schema that holds them. */
const BRANCHES = ['allOf', 'anyOf', 'oneOf', 'if', 'then', 'else'];
const BOUNDS = [
  ['minimum', 'maximum'],
  ['minimum', 'exclusiveMaximum'],
  ['exclusiveMinimum', 'maximum'],
  ['exclusiveMinimum', 'exclusiveMaximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

const listed = (value: Json | undefined): Json[] => (value === undefined ? [] : [value].flat());
const entriesOf = (value: Json | undefined): [string, Json][] =>
  isObject(value) ? Object.entries(value) : [];
const keysOf = (value: Json | undefined): string[] => entriesOf(value).map(([key]) => key);

/** For the schema of an intent's slots. */
export function formSlips(schema: Json): Slip[] {
  if (!isObject(schema)) return [];
  // A name that the top level requires is a slot, though no property declares it.
  const slots = [...new Set([...keysOf(schema.properties), ...listed(schema.required).map(String)])];
  const neverAsked = [...new Set(requiredAtTimes(schema))]
    .filter((name) => !slots.includes(name))
    .map((name) => ({
      code: 'UNDECLARED_SLOT',
      message: `A condition requires ${name}, which is not a slot, so it is never asked for. Add it to the top-level properties.${suggest(name, slots)}`,
      certain: true,
    }));
  // Slots are validated one by one, so closing the top level forbids nothing.
  return [...neverAsked, ...schemaSlips('json_schema', { ...schema, additionalProperties: true })];
}

/** For any schema, and all those within it. `path` has the names of the properties that lead to it. */
export function schemaSlips(column: string, schema: Json, path: string[] = []): Slip[] {
  if (!isObject(schema)) return [];
  const where = path.length > 0 ? path.join('.') : column;
  const branches = branchesOf(schema);
  const own = branches.flatMap((branch) => [
    ...emptyRange(where, branch),
    ...[branch.pattern, branch.patterns, branch['x-patterns']]
      .flatMap(listed)
      .flatMap((pattern) =>
        typeof pattern === 'string' ? patternSlips(`In ${where}, the pattern`, pattern) : [],
      ),
  ]);
  const inner = branches.flatMap((branch): [string, Json][] => [
    ...[branch.properties, branch.$defs, branch.definitions].flatMap(entriesOf),
    ...[branch.items, branch.prefixItems].flatMap(listed).map((item): [string, Json] => ['items', item]),
  ]);
  return [
    ...[...own, ...undeclared(where, schema, branches)].map((slip) => ({ ...slip, part: path[0] })),
    ...inner.flatMap(([name, one]) => schemaSlips(column, one, [...path, name])),
  ];
}

function branchesOf(schema: JsonObject): JsonObject[] {
  const inner = BRANCHES.flatMap((keyword) => listed(schema[keyword])).filter(isObject);
  return [schema, ...inner.flatMap(branchesOf)];
}

/** The names that `allOf`, `then`, `else` and dependencies require. */
function requiredAtTimes(schema: JsonObject): string[] {
  const parts = [schema.allOf, schema.then, schema.else].flatMap(listed).filter(isObject);
  const dependents = [schema.dependentRequired, schema.dependencies].flatMap(entriesOf);
  return [
    ...parts.flatMap((part) => [...listed(part.required), ...requiredAtTimes(part)]),
    ...dependents.flatMap(([, names]) => listed(names)),
  ].filter((name) => typeof name === 'string');
}

/** A schema that declares no property at all is taken to list its names under `required` alone. */
function undeclared(where: string, schema: JsonObject, branches: JsonObject[]): Slip[] {
  const declared = new Set(branches.flatMap(({ properties }) => keysOf(properties)));
  if (declared.size === 0 || branches.some((one) => one.$ref ?? one.patternProperties)) return [];
  return listed(schema.required)
    .map(String)
    .filter((name) => !declared.has(name))
    .map((name) => ({
      code: 'UNDECLARED_SLOT',
      message: `${where} requires ${name}, which its properties do not declare. Declare it, or correct the name.${suggest(name, [...declared])}`,
      certain: schema.additionalProperties === false,
    }));
}

function emptyRange(where: string, schema: JsonObject): Slip[] {
  return BOUNDS.flatMap(([lower, upper]): Slip[] => {
    const [low, high] = [schema[lower], schema[upper]];
    if (typeof low !== 'number' || typeof high !== 'number') return [];
    const [openBelow, openAbove] = [lower, upper].map((keyword) => keyword.startsWith('exclusive'));
    const isWhole = schema.type === 'integer';
    const fits = isWhole
      ? (openBelow ? Math.floor(low) + 1 : Math.ceil(low)) <= (openAbove ? Math.ceil(high) - 1 : high)
      : low < high || (low === high && !openBelow && !openAbove);
    if (fits) return [];
    const mend = low > high ? 'Swap them, or correct one.' : 'Move them further apart.';
    const message = `${where} has ${lower} ${low} and ${upper} ${high}, so no ${isWhole ? 'whole number' : 'value'} fits. ${mend}`;
    return [{ code: 'EMPTY_RANGE', message, certain: true }];
  });
}
