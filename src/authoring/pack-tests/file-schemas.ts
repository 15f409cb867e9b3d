/** JSON Schemas for editors, generated from the definitions by which the files are read. */
import type { Column } from 'drizzle-orm';
import { z } from 'zod';
import { planShape, STEP_SHAPES } from '../../config-repo/compile/plan-shape.ts';
import { FLOW_STEPS, flowShape, slotShape } from '../../config-repo/flows/flow-shape.ts';
import { KINDS } from '../../config-repo/packs/connections.ts';
import { columnsOf, keyColumn, TABLE_NAMES, type TableName } from '../../config-repo/rows/tables.ts';
import { DEFAULT_SETTINGS, DEFAULT_WORDING, PHASES } from '../../engine/index.ts';
import { testFileShape } from './test-shape.ts';

type Schema = Record<string, unknown>;

const DRAFT = 'http://json-schema.org/draft-07/schema#';
/** YAML reads 007 and true as other types, and Turnkeep takes them back as text. */
const TEXT = { type: ['string', 'number', 'boolean'] };

const ref = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const closed = (properties: Record<string, Schema>): Schema => ({
  type: ['object', 'null'],
  properties,
  additionalProperties: false,
});
const byName = (value: Schema): Schema => ({ type: ['object', 'null'], additionalProperties: value });
const mapValues = <T>(
  entries: Iterable<[string, T]>,
  to: (value: T, key: string) => Schema,
): Record<string, Schema> => Object.fromEntries([...entries].map(([key, value]) => [key, to(value, key)]));

export function testFileSchema(): Schema {
  const schema = z.toJSONSchema(testFileShape, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.type === 'string' && !jsonSchema.enum && !jsonSchema.pattern)
        Object.assign(jsonSchema, TEXT);
      delete jsonSchema.format;
      delete jsonSchema.propertyNames;
    },
  });
  return { ...schema, title: 'Turnkeep conversation tests' };
}

export function packFileSchema(): Schema {
  const tables = Object.fromEntries(
    TABLE_NAMES.map((table) => [table, { type: ['array', 'null'], items: rowSchema(table) }]),
  );
  const anyOf = (shapes: Record<string, z.ZodType>, step = ''): Schema => ({
    anyOf: Object.values(shapes).map((shape) => fromShape(shape, step)),
  });
  return {
    $schema: DRAFT,
    title: 'Turnkeep pack file',
    ...closed({
      flows: byName(fromShape(flowShape, 'flowStep')),
      connections: byName(anyOf(KINDS)),
      ...tables,
      convengine: settingsUnder('convengine'),
      turnkeep: settingsUnder('turnkeep'),
    }),
    definitions: {
      flowStep: anyOf(FLOW_STEPS, 'flowStep'),
      planStep: anyOf(STEP_SHAPES, 'planStep'),
      plan: fromShape(planShape, 'planStep'),
      slot: { anyOf: [fromShape(slotShape, ''), { type: 'null' }] },
    },
  };
}

function rowSchema(table: TableName): Schema {
  const columns = columnsOf(table);
  const properties = mapValues(columns, columnSchema);
  if (table === 'ce_mcp_db_tool') properties.tool_code = TEXT;
  if (table === 'ce_prompt_template') properties.output_format = TEXT;
  const generated = table === 'ce_intent' ? undefined : keyColumn(table);
  const required = [...columns]
    .filter(([name, { notNull, hasDefault }]) => notNull && !hasDefault && name !== generated)
    .map(([name]) => name)
    .filter((name) => !(name === 'response_type' && 'output_format' in properties));
  return { ...closed({ ...properties, created_at: {} }), required };
}

function columnSchema(column: Column, name: string): Schema {
  const type = column.getSQLType();
  const fallback = column.default === undefined ? {} : { default: column.default };
  if (name === 'plan') return { anyOf: [ref('plan'), { type: ['string', 'null'] }] };
  if (type === 'jsonb') return fallback;
  // Some text columns hold JSON, which may be written as YAML.
  if (type === 'text') return { ...fallback, ...(name === 'phase' && { examples: PHASES }) };
  return { ...fallback, type: [type === 'boolean' ? 'boolean' : 'number', 'string', 'null'] };
}

/** Settings can also be written with dots or in other letter case, so other keys are let through. */
function settingsUnder(prefix: string): Schema {
  const wording = Object.keys(DEFAULT_WORDING).map(
    (phrase) => [`turnkeep.wording.${phrase}`, undefined] as const,
  );
  const inside = [...Object.entries(DEFAULT_SETTINGS), ...wording].filter(([name]) =>
    name.startsWith(`${prefix}.`),
  );
  const keys = new Set(inside.map(([name]) => name.slice(prefix.length + 1).split('.')[0]!));
  const properties = [...keys].map((key): [string, Schema] => {
    const setting = inside.find(([name]) => name === `${prefix}.${key}`);
    if (!setting) return [key, settingsUnder(`${prefix}.${key}`)];
    return [key, TEXT.type.includes(typeof setting[1]) ? { default: setting[1] } : {}];
  });
  return { type: ['object', 'null'], properties: Object.fromEntries(properties) };
}

/** The shapes leave their nested steps and slots unknown, and parse them later. Here they become references. */
function fromShape(shape: z.ZodType, step: string): Schema {
  const { $schema: _draft, ...schema } = z.toJSONSchema(shape, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const json = jsonSchema as Schema;
      if (zodSchema instanceof z.ZodArray && zodSchema.element instanceof z.ZodUnknown)
        json.items = ref(step);
      if (zodSchema instanceof z.ZodRecord && zodSchema.valueType instanceof z.ZodUnknown)
        json.additionalProperties = ref('slot');
      if (zodSchema instanceof z.ZodString && zodSchema.def.coerce) Object.assign(json, TEXT);
      if (zodSchema instanceof z.ZodObject) {
        const fields = Object.entries(zodSchema.shape as Record<string, z.ZodType>);
        json.required = fields.filter(([, field]) => !field.safeParse(undefined).success).map(([key]) => key);
      }
      if (zodSchema instanceof z.ZodPipe) widenPipe(zodSchema, json);
      delete json.format;
    },
  });
  return schema;
}

/** A pipe takes more than either of its ends shows: any letter case, one item for a list, a text for a mapping. */
function widenPipe(pipe: z.ZodPipe, json: Schema): void {
  if (pipe.out instanceof z.ZodEnum) json.examples = pipe.out.options;
  if (!(pipe.in instanceof z.ZodTransform)) return;
  const long = { ...json };
  const short = long.type === 'array' ? long.items : { anyOf: [TEXT, byName({ type: 'string' })] };
  for (const key of Object.keys(json)) delete json[key];
  json.anyOf = [long, short, { type: 'null' }];
}
