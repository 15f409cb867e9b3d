/** Brings a row into the one form that is stored and compiled, going by its table's definition. */
import type { Column } from 'drizzle-orm';
import { printed } from '../../expressions/scope.ts';
import { isObject, parseJson, storableText, writeJson } from '../../data/json.ts';
import { flag } from '../../engine/index.ts';
import { Mistake, suggest } from '../findings.ts';
import { columnsOf, keyColumn, type LooseRow, type TableName } from './tables.ts';

const CODES =
  /^(intent_code|state_code|phase|rule_type|action|response_type|output_format|interaction_mode|step_match|determinant|tool_group|dialect)$/;
const NAMES =
  /^(tool_code|action_key|bean_name|method_names|step_value|input_param_name|config_type|config_key|connection|provider|safety)$/;
/** Text columns that hold JSON, and may be written as YAML. */
const JSON_TEXTS = /^(interaction_contract|action_value|config_value)$/;

/** Columns that ConvEngine's documentation or later releases use. */
const ELSEWHERE: Record<string, string> = {
  'ce_rule.rule_value': 'Write match_pattern.',
  'ce_output_schema.schema_json': 'Write json_schema.',
  'ce_output_schema.format_type': 'Leave it out: a schema is always JSON.',
  'ce_output_schema.schema_type': 'Only SCHEMA_JSON rows are supported: remove a row of any other type.',
  'ce_response.template_id':
    'Leave it out: a response finds its ce_prompt_template by intent, state and format.',
  'ce_mcp_tool.required_params_json': 'Write args_schema, a JSON Schema with those names under "required".',
};

export function unknownColumn(table: TableName, name: string): Mistake {
  const mend = ELSEWHERE[`${table}.${name}`];
  const advice = mend ? ` ${mend}` : suggest(name, [...columnsOf(table).keys()]);
  return new Mistake('UNKNOWN_COLUMN', `There is no column ${name}.${advice}`);
}

export function isTextColumn(table: TableName, name: string): boolean {
  return columnsOf(table).get(name)?.getSQLType() === 'text';
}

/** The key may be left out, and is then null. */
export function parseRow(table: TableName, given: unknown): LooseRow {
  if (!isObject(given)) throw new Mistake('BAD_ROW', 'A row must be a mapping of columns to values.');
  const columns = columnsOf(table);
  const values = new Map(Object.entries(given).map(([name, value]) => [name.trim().toLowerCase(), value]));
  if (table === 'ce_prompt_template' && values.has('output_format')) {
    values.set('response_type', values.get('output_format')!).delete('output_format');
  }
  // ConvEngine 2.0.20 marks the schemas of slots in this way. Its other kind is refused below.
  if (table === 'ce_output_schema' && /^\s*SCHEMA_JSON\s*$/i.test(printed(values.get('schema_type'))))
    values.delete('schema_type');
  values.delete('created_at');
  for (const name of values.keys()) if (!columns.has(name)) throw unknownColumn(table, name);

  const row: LooseRow = {};
  for (const [name, column] of columns) {
    const value = parseValue(name, column, values.get(name) ?? null) ?? column.default ?? null;
    const generated = name === keyColumn(table) && table !== 'ce_intent';
    if (value === null && column.notNull && !generated) {
      const scope = table !== 'ce_intent' && /^(intent|state)_code$/.test(name);
      throw scope
        ? new Mistake('BLANK_SCOPE', `${name} is blank or NULL. Name one, or write ANY for all.`)
        : new Mistake('MISSING_VALUE', `${name} needs a value.`);
    }
    row[name] = value;
  }
  return row;
}

function parseValue(name: string, column: Column, value: unknown): unknown {
  if (value === null) return null;
  const text = typeof value === 'object' ? writeJson(value) : String(value as string);
  if (
    text !== storableText(text) ||
    /(?<!\\)(\\\\)*\\u(0000|d[89a-f])/.test(typeof value === 'object' ? text : '')
  ) {
    throw new Mistake(
      'BAD_VALUE',
      `${name} has a NUL or half a surrogate pair, which PostgreSQL cannot store.`,
    );
  }
  const type = column.getSQLType();
  if (type === 'jsonb')
    return typeof value === 'string' && /^\s*[{[]/.test(value) ? jsonIn(name, value) : value;
  if (type === 'text') {
    if (typeof value === 'object' && !JSON_TEXTS.test(name)) {
      throw new Mistake(
        'BAD_VALUE',
        `${name} must be text. Quote a text that starts with { or [, or has ": " in it.`,
      );
    }
    if (CODES.test(name)) return text.trim().toUpperCase() || null;
    return NAMES.test(name) ? text.trim() || null : text.replaceAll('\r\n', '\n');
  }
  if (type === 'boolean') {
    try {
      return flag(true).read(text);
    } catch {
      throw new Mistake('BAD_VALUE', `${name} must be true or false, not ${text}.`);
    }
  }
  const number = text.trim() === '' ? NaN : Number(text);
  if (type.startsWith('numeric')) {
    if (number >= 0 && number <= 2) return Math.round(number * 100) / 100;
    throw new Mistake('BAD_VALUE', `${name} must be a number from 0 to 2, not ${text}.`);
  }
  if (Number.isSafeInteger(number) && (type.startsWith('big') || Math.abs(number) < 2 ** 31)) return number;
  throw new Mistake('BAD_VALUE', `${name} must be a whole number, not ${text}.`);
}

function jsonIn(name: string, text: string): unknown {
  const json = parseJson(text);
  if (json === undefined) throw new Mistake('BAD_JSON', `${name} is not valid JSON.`);
  return json;
}
