/** The rows that decide what is said: prompts, responses and progress texts. */
import { z } from 'zod';
import {
  ANY,
  type Interaction,
  type Permission,
  type Prompt,
  type Response,
  type Verbose,
} from '../../engine/index.ts';
import { pathMatches } from '../../expressions/json-path.ts';
import { parseJson, type JsonObject } from '../../data/json.ts';
import { Mistake } from '../findings.ts';
import { parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import { oneOf, type Compiler } from './compiler.ts';
import { jsonPath, jsonSchema, template, textPattern } from './parts.ts';

/** What each mode allows, unless the contract lists it. */
const MODES = {
  NORMAL: [],
  IDLE: [],
  COLLECT: ['edit', 'reset'],
  CONFIRM: ['affirm', 'edit', 'reset'],
  PROCESSING: ['retry'],
  FINAL: [],
  ERROR: ['retry', 'reset'],
  DISAMBIGUATE: [],
  FOLLOW_UP: [],
  PENDING_ACTION: ['edit'],
  REVIEW: ['edit', 'reset'],
} satisfies Record<string, Permission[]>;

const permission = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['affirm', 'edit', 'retry', 'reset']));
const contractSchema = z.looseObject({ allows: z.array(permission).optional() });

export function compilePrompt(compiler: Compiler, row: RowOf<'ce_prompt_template'>): Prompt {
  return {
    id: row.template_id,
    ...compiler.scope(row),
    type: oneOf('response_type', row.response_type, ['TEXT', 'JSON', 'SCHEMA_JSON']),
    system: template('system_prompt', row.system_prompt),
    user: template('user_prompt', row.user_prompt),
    temperature: row.temperature,
    interaction: interactionOf(row),
  };
}

function interactionOf(row: RowOf<'ce_prompt_template'>): Interaction | undefined {
  const text = row.interaction_contract?.trim();
  if (!row.interaction_mode && !text) return undefined;
  const mode = oneOf(
    'interaction_mode',
    row.interaction_mode ?? 'NORMAL',
    Object.keys(MODES) as (keyof typeof MODES)[],
  );
  const contract = parseShape(contractSchema, text ? parseJson(text) : {}, 'interaction_contract');
  const allows = contract.allows ?? MODES[mode];
  return { mode, allows, contract: { allows, expects: [], ...contract } as JsonObject };
}

export function compileResponse(compiler: Compiler, row: RowOf<'ce_response'>): Response {
  const format = oneOf('output_format', row.output_format, ['TEXT', 'JSON']);
  const type = oneOf('response_type', row.response_type, ['EXACT', 'DERIVED']);
  const text = row.exact_text?.trim();
  if (type === 'EXACT' && !text) throw new Mistake('MISSING_VALUE', 'An EXACT response needs exact_text.');
  return {
    id: row.response_id,
    ...compiler.scope(row),
    format,
    type,
    locale: row.locale?.trim().replaceAll('_', '-') || null,
    exact: text ? template('exact_text', text, format === 'JSON' ? 'json' : 'text') : undefined,
    hint: row.derivation_hint,
    schema:
      format === 'JSON' && row.json_schema !== null ? jsonSchema('json_schema', row.json_schema) : undefined,
  };
}

export function compileVerbose(compiler: Compiler, row: RowOf<'ce_verbose'>): Verbose {
  if (!row.message && !row.error_message)
    throw new Mistake('MISSING_VALUE', 'It needs a message or an error_message.');
  return {
    id: row.verbose_id,
    ...compiler.scope(row),
    determinant: row.determinant,
    source: sourceOf(row),
    ruleId: row.rule_id,
    toolCode: row.tool_code?.toLowerCase() ?? null,
    message: row.message ? template('message', row.message) : undefined,
    errorMessage: row.error_message ? template('error_message', row.error_message) : undefined,
    priority: row.priority,
  };
}

function sourceOf({ step_match, step_value }: RowOf<'ce_verbose'>): Verbose['source'] {
  const type = oneOf('step_match', step_match, ['EXACT', 'REGEX', 'JSON_PATH']);
  if (type === 'EXACT' && step_value.toUpperCase() === ANY) return { score: 0, matches: () => true };
  if (type !== 'JSON_PATH') {
    return {
      score: type === 'EXACT' ? 225 : 150,
      matches: textPattern('step_value', type, step_value).matches,
    };
  }
  const path = jsonPath('step_value', step_value);
  return { score: 100, matches: (_step, metadata) => pathMatches(path, metadata) };
}
