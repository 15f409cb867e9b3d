/** What rules, templates and callers see of a turn, under ConvEngine's names. */
import { member, type Scope, type Value } from '../../expressions/scope.ts';
import { writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { callNamed, madeCalls } from '../run/records.ts';
import { ENGINE_KEYS, type DERIVED_PARAMS } from './signals.ts';
import type { Turn } from '../turn/turn.ts';

export function contextOf(turn: Turn): JsonObject {
  const { run, pass, interaction, missing } = turn;
  const { routing_decision, correction_applied, correction_target_field } = pass.signals;
  const context: JsonObject = { intent: run.intent, state: run.state };
  if (turn.schema) context.missing_fields = missing;
  if (interaction.mode !== 'NORMAL') {
    context.interaction_mode = interaction.mode;
    context.interaction_contract = interaction.contract;
  }
  if (routing_decision !== 'CONTINUE_STANDARD_FLOW') context.routing_decision = routing_decision;
  if (correction_applied) Object.assign(context, { correction_applied, correction_target_field });
  if (missing.length > 0) context.intent_lock = { locked: true, reason: 'SCHEMA_INCOMPLETE' };
  const { clarification } = turn.state;
  if (clarification) {
    const reason = clarification.kind === 'intent' ? 'INTENT_COLLISION' : 'PENDING_ACTION_DISAMBIGUATION';
    context.pending_clarification = { question: clarification.question, reason };
  }
  if (pass.pendingActionRuntime) context.pending_action_runtime = pass.pendingActionRuntime;
  if (Object.keys(pass.containerData).length > 0) context.container_data = pass.containerData;
  const observations = observationsOf(turn);
  if (observations.length > 0 || Object.keys(pass.mcp).length > 0)
    context.mcp = { observations, ...pass.mcp };
  // Found by name, but not printed with the rest: it quotes flow runs that are over.
  Object.defineProperty(context, 'memory', { value: memoryOf(turn) });
  return Object.assign(context, run.slots);
}

export function observationsOf({ run }: Turn): JsonObject[] {
  return madeCalls(run)
    .filter(({ kind }) => kind === 'tool')
    .map(({ name, result }) => ({ toolCode: name, json: writeJson(result) }));
}

function memoryOf({ state, pass, recalled }: Turn): JsonObject {
  return {
    session_summary: state.memory.summary,
    recalled_summary: pass.signals.memory_recall,
    recalled: recalled.map((past) => ({ ...past })),
  };
}

/** The caller's keys come first, so that nothing of theirs can hide one of ours. */
export function inputParamsOf(turn: Turn, caller: JsonObject = turn.params): JsonObject {
  const { schema, missing, interaction, pass } = turn;
  const options = missing
    .map((name) => [name, schema?.form.slot(name)?.schema.enum] as const)
    .filter(([, values]) => values);
  const derived: Record<(typeof DERIVED_PARAMS)[number], Json> = {
    resolved_user_input: pass.signals.standalone_query ?? pass.text,
    missing_fields: missing,
    missing_field_options: Object.fromEntries(options) as JsonObject,
    schema_id: schema?.id ?? null,
    schema_description: schema?.description ?? null,
    interaction_mode: interaction.mode,
    interaction_contract: interaction.contract,
    memory_session_summary: turn.state.memory.summary,
  };
  return { ...turn.state.params, ...caller, ...turn.run.params, ...derived, ...pass.signals };
}

export function sessionOf(turn: Turn): JsonObject {
  const { run, pass, missing } = turn;
  const containers = Object.values(pass.containerData);
  return {
    conversationId: turn.input.conversationId,
    turn: turn.number,
    intent: run.intent,
    state: run.state,
    userText: pass.text,
    standaloneQuery: pass.signals.standalone_query,
    resolvedUserInput: pass.signals.standalone_query ?? pass.text,
    schemaComplete: turn.schema !== undefined && missing.length === 0,
    hasAnySchemaValue: Object.keys(run.slots).length > 0,
    missingRequiredFields: missing,
    intentLocked: missing.length > 0,
    intentLockReason: missing.length > 0 ? 'SCHEMA_INCOMPLETE' : null,
    hasContainerData: containers.length > 0,
    containerData: containers.at(-1) ?? null,
    pendingClarificationQuestion: turn.state.clarification?.question ?? null,
    postIntentRule: pass.signals.rule_phase === 'POST_AGENT_INTENT',
    ruleExecutionSource: pass.signals.rule_execution_source,
    schemaJson: run.slots,
  };
}

/** The document that a `JSON_PATH` rule reads. */
export function factsOf(turn: Turn): JsonObject {
  const context = contextOf(turn);
  const results = Object.fromEntries(madeCalls(turn.run).map(({ as, name, result }) => [as ?? name, result]));
  const claims = turn.state.claims ?? {};
  const ours = { context, results, claims, memory: context.memory!, inputParams: inputParamsOf(turn) };
  return Object.assign({}, context, sessionOf(turn), ours);
}

/** Slots that the schema declares and the user has not given read as empty, not as missing. */
function withEmptySlots(turn: Turn, values: JsonObject): JsonObject {
  for (const { name } of turn.form?.slots ?? []) values[name] ??= null;
  return values;
}

const ALIASES: [names: string, value: (turn: Turn) => Json][] = [
  [
    'user_input userInput user_text userText input_text inputText input user_message userMessage',
    (turn) => turn.pass.text,
  ],
  [
    'resolvedUserInput resolved_input resolvedInput effective_input effectiveInput final_user_input finalUserInput',
    (turn) => turn.pass.signals.standalone_query ?? turn.pass.text,
  ],
  ['rewritten_query rewrittenQuery query_rewrite queryRewrite', (turn) => turn.pass.signals.standalone_query],
  ['context contextJson', (turn) => withEmptySlots(turn, contextOf(turn))],
  ['schema json_schema jsonSchema schemaJson data_schema dataSchema', (turn) => turn.form?.schema ?? null],
  ['schema_json', (turn) => turn.run.slots],
  ['slots', (turn) => withEmptySlots(turn, { ...turn.run.slots })],
  ['schema_field_details', (turn) => turn.form?.schema.properties ?? null],
  ['missing_labels', (turn) => turn.missing.map((name) => turn.form?.slot(name)?.label ?? name)],
  ['container_data containerData', (turn) => turn.pass.containerData],
  ['mcp_observations mcpObservations observations', observationsOf],
  ['pending_clarification pendingClarification', (turn) => turn.state.clarification?.question ?? null],
  ['open_question', (turn) => turn.run.waiting.question],
  [
    'allowed_intents allowedIntents',
    (turn) =>
      [...turn.active.intents.values()].map(({ code, description, hint }) => ({
        code,
        description,
        llmHint: hint,
      })),
  ],
  ['inputParams safeInputParams', (turn) => inputParamsOf(turn, {})],
  // ConvEngine defines these in every prompt. The planner's prompts get their own list of tools.
  ['validation validation_tables mcp_tools mcpTools tools available_tools tool_list', () => null],
  ['claims', (turn) => turn.state.claims ?? {}],
  ['session', sessionOf],
  ['memory', memoryOf],
];

export const TEMPLATE_ALIASES = new Map(
  ALIASES.flatMap(([names, value]) => names.split(' ').map((name) => [name, value] as const)),
);

const SESSION_NAMES = [
  'conversationId',
  'turn',
  'intent',
  'state',
  'userText',
  'standaloneQuery',
  'resolvedUserInput',
  'schemaComplete',
  'hasAnySchemaValue',
  'missingRequiredFields',
  'intentLocked',
  'intentLockReason',
  'hasContainerData',
  'containerData',
  'pendingClarificationQuestion',
  'postIntentRule',
  'ruleExecutionSource',
];
const CONTEXT_NAMES = [
  'mcp',
  'intent_lock',
  'pending_action_runtime',
  'conversation_history',
  'conversationHistory',
  'history',
];

/** Whether the engine itself can provide this name to a template. */
export function isTemplateName(name: string): boolean {
  return (
    TEMPLATE_ALIASES.has(name) ||
    ENGINE_KEYS.has(name) ||
    SESSION_NAMES.includes(name) ||
    CONTEXT_NAMES.includes(name)
  );
}

/**
 * The names that a template or a plan can use. Of the caller's `inputParams` it has only the allow-listed ones,
 * which `state.params` holds.
 */
export function templateScope(turn: Turn, locals: JsonObject = {}): Scope {
  const lookup = (name: string): Value => {
    if (Object.hasOwn(locals, name)) return locals[name];
    if (Object.hasOwn(turn.run.slots, name)) return turn.run.slots[name];
    const made = callNamed(turn.run, name);
    if (made) return made.result;
    if (turn.form?.slot(name)) return null;
    const alias = TEMPLATE_ALIASES.get(name);
    if (alias) return alias(turn);
    for (const layer of [sessionOf, contextOf, (same: Turn) => inputParamsOf(same, {})]) {
      const value = member(layer(turn), name);
      if (value !== undefined) return value;
    }
    return undefined;
  };
  return { lookup, locale: turn.state.locale, timeZone: turn.timeZone };
}
