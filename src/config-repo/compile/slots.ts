import type { Schema } from '../../engine/index.ts';
import { isObject, type JsonObject } from '../../data/json.ts';
import { compileForm, type Lexicon } from '../../language/index.ts';
import { Mistake } from '../findings.ts';
import type { RowOf } from '../rows/tables.ts';
import { inColumn, type Compiler } from './compiler.ts';

/** A slot of one of these names would hide the engine's key in the context. */
export const RESERVED_NAMES = [
  'context',
  'slots',
  'inputParams',
  'mcp',
  'memory',
  'claims',
  'results',
  'container_data',
  'missing_fields',
  'routing_decision',
];

export function compileOutputSchema(
  compiler: Compiler,
  row: RowOf<'ce_output_schema'>,
  lexicon: Lexicon,
): Schema {
  const definition = row.json_schema;
  if (!isObject(definition))
    throw new Mistake('BAD_SCHEMA', 'json_schema must be a JSON Schema, which is an object.');
  const form = inColumn('json_schema', 'BAD_SCHEMA', () => compileForm(inRequiredOrder(definition), lexicon));
  const reserved = RESERVED_NAMES.find((name) => form.slot(name));
  if (reserved)
    throw new Mistake('BAD_SCHEMA', `A slot cannot be named ${reserved}: the engine uses that name.`);
  return { id: row.schema_id, ...compiler.scope(row), description: row.description, form };
}

/** `jsonb` forgets the order of `properties`, so slots are asked for in the order of `required`. */
function inRequiredOrder(schema: JsonObject): JsonObject {
  const { properties, required } = schema;
  if (!isObject(properties) || !Array.isArray(required)) return schema;
  const names = [...new Set([...required.map(String), ...Object.keys(properties)])];
  return { ...schema, properties: Object.fromEntries(names.map((name) => [name, properties[name] ?? {}])) };
}
