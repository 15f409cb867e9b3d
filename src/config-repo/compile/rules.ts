import {
  ANY,
  DIALOGUE_ACTS,
  ENGINE_KEYS,
  PHASES,
  SETTABLE_SIGNALS,
  type Action,
  type Phase,
  type Rule,
} from '../../engine/index.ts';
import { printed } from '../../expressions/scope.ts';
import { isObject, parseJson, readJson, type Json, type JsonObject } from '../../data/json.ts';
import { Mistake } from '../findings.ts';
import type { RowOf } from '../rows/tables.ts';
import { oneOf, type Compiler } from './compiler.ts';
import { jsonPath, textPattern } from './parts.ts';

const LEGACY_PHASES: Record<string, Phase> = {
  PIPELINE_RULES: 'PRE_RESPONSE_RESOLUTION',
  AGENT_POST_INTENT: 'POST_AGENT_INTENT',
  AGENT_POST_MCP: 'POST_AGENT_MCP',
  TOOL_POST_EXECUTION: 'POST_TOOL_EXECUTION',
};
const TYPES = ['EXACT', 'REGEX', 'CONTAINS', 'STARTS_WITH', 'JSON_PATH', 'CONTEXT_JSON_PATH'] as const;
const DEFAULT_KEYS = { GET_CONTEXT: 'context', GET_SCHEMA_JSON: 'schema_json', GET_SESSION: 'session' };
const ACTIONS = [
  'SET_STATE',
  'SET_INTENT',
  'SET_DIALOGUE_ACT',
  'SET_INPUT_PARAM',
  'SET_JSON',
  'SET_TASK',
  'GET_CONTEXT',
  'GET_SCHEMA_JSON',
  'GET_SESSION',
] as const;

export function compileRule(compiler: Compiler, row: RowOf<'ce_rule'>): Rule {
  const action = actionOf(compiler, row);
  const owned = keysSetBy(action).find((key) => ENGINE_KEYS.has(key) && !SETTABLE_SIGNALS.has(key));
  if (owned) throw new Mistake('ENGINE_KEY', `${owned} belongs to the engine, and no rule can set it.`);
  return {
    id: row.rule_id,
    ...compiler.scope(row),
    phase: LEGACY_PHASES[row.phase] ?? oneOf('phase', row.phase, PHASES),
    type: row.rule_type,
    pattern: row.match_pattern,
    condition: conditionOf(row),
    action,
    actionValue: row.action_value,
  };
}

export function keysSetBy(action: Action): string[] {
  return action.kind === 'SET_INPUT_PARAM' ? Object.keys(action.values) : 'key' in action ? [action.key] : [];
}

function conditionOf({ rule_type, match_pattern }: RowOf<'ce_rule'>): Rule['condition'] {
  const type = oneOf('rule_type', rule_type, TYPES);
  if (type === 'JSON_PATH' || type === 'CONTEXT_JSON_PATH') {
    return { on: type === 'JSON_PATH' ? 'facts' : 'context', path: jsonPath('match_pattern', match_pattern) };
  }
  if (type === 'REGEX' && /^(\(\?[ims]+\))?\^?\.\*\$?$/.test(match_pattern.trim())) return { on: 'nothing' };
  return { on: 'text', matches: textPattern('match_pattern', type, match_pattern).matches };
}

function actionOf(compiler: Compiler, row: RowOf<'ce_rule'>): Action {
  const kind = oneOf('action', row.action, ACTIONS);
  const value = row.action_value?.trim() ?? '';
  if (kind === 'GET_CONTEXT' || kind === 'GET_SCHEMA_JSON' || kind === 'GET_SESSION') {
    return { kind, key: value || DEFAULT_KEYS[kind] };
  }
  if (value === '' || (value.toUpperCase() === ANY && /STATE|INTENT/.test(kind))) {
    throw new Mistake('MISSING_VALUE', `${kind} needs an action_value${value && ' other than ANY'}.`);
  }
  const [head, tail] = splitAtColon(value);
  switch (kind) {
    case 'SET_STATE':
      return { kind, state: value.toUpperCase() };
    case 'SET_INTENT':
      return { kind, intent: compiler.intent(value.toUpperCase()) };
    case 'SET_DIALOGUE_ACT':
      return actOverride(value);
    case 'SET_INPUT_PARAM':
      return { kind, values: /^[{[]/.test(value) ? pairsIn(jsonValue(value)) : { [head]: typed(tail) } };
    case 'SET_JSON':
      return { kind, key: head || 'llm_json', path: jsonPath('action_value', tail ?? head) };
    case 'SET_TASK':
      return { kind, bean: head, methods: methodsIn(tail ?? head) };
  }
}

export function methodsIn(list: string): string[] {
  const methods = list
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  if (methods.length === 0) throw new Mistake('MISSING_VALUE', 'It names no method of its task.');
  return methods;
}

function splitAtColon(value: string): [string, string | undefined] {
  const at = value.startsWith('$') ? -1 : value.indexOf(':');
  return at < 0 ? [value, undefined] : [value.slice(0, at).trim(), value.slice(at + 1).trim()];
}

function typed(text: string | undefined): Json {
  if (text === undefined) return true;
  return /^(null|true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(text) ? readJson(text) : text;
}

function jsonValue(text: string): Json {
  const json = parseJson(text);
  if (json === undefined)
    throw new Mistake('BAD_JSON', 'action_value starts like JSON, but is not valid JSON.');
  return json;
}

function pairsIn(json: Json): JsonObject {
  if (Array.isArray(json)) return Object.assign({}, ...json.map(pairsIn)) as JsonObject;
  if (!isObject(json))
    throw new Mistake('BAD_VALUE', 'action_value must hold objects such as {"key": "a", "value": 1}.');
  return typeof json.key === 'string' && 'value' in json ? { [json.key]: json.value! } : json;
}

function actOverride(value: string): Action {
  const given = value.startsWith('{') ? (jsonValue(value) as JsonObject) : { dialogueAct: value };
  const text = (...keys: string[]): string | undefined =>
    keys.map((key) => given[key]).find((found) => typeof found === 'string');
  return {
    kind: 'SET_DIALOGUE_ACT',
    act: oneOf(
      'action_value',
      printed(text('dialogueAct', 'dialogue_act')).trim().toUpperCase(),
      DIALOGUE_ACTS,
    ),
    confidence: typeof given.confidence === 'number' ? given.confidence : undefined,
    source: text('source', 'dialogueActSource'),
    query: text('standaloneQuery', 'standalone_query'),
  };
}
