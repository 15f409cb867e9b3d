import type { Json, JsonObject } from '../../data/json.ts';

export const DIALOGUE_ACTS = [
  'AFFIRM',
  'NEGATE',
  'EDIT',
  'RESET',
  'GREETING',
  'QUESTION',
  'ANSWER',
  'NEW_REQUEST',
] as const;
export type DialogueAct = (typeof DIALOGUE_ACTS)[number];

export const POLICY_DECISIONS = [
  'RECLASSIFY_INTENT',
  'EXECUTE_PENDING_ACTION',
  'REJECT_PENDING_ACTION',
  'FILL_PENDING_SLOT',
] as const;
export type PolicyDecision = (typeof POLICY_DECISIONS)[number];

export type RoutingDecision =
  'CONTINUE_STANDARD_FLOW' | 'HANDLE_AS_ANSWER' | 'PROCEED_CONFIRMED' | 'APPLY_CORRECTION' | 'RETRY_IN_PLACE';

/** What the steps tell each other in one turn. Rules and templates see these as `inputParams`. */
export class Signals {
  dialogue_act: DialogueAct = 'NEW_REQUEST';
  dialogue_act_confidence = 0;
  dialogue_act_source = 'REGEX';
  dialogue_act_regex: DialogueAct = 'NEW_REQUEST';
  dialogue_act_regex_confidence = 0;
  dialogue_act_llm_candidate: DialogueAct | null = null;
  dialogue_act_llm_confidence: number | null = null;
  dialogue_act_llm_standalone_query: string | null = null;
  dialogue_act_guard_applied = false;
  dialogue_act_guard_reason: string | null = null;
  standalone_query: string | null = null;
  policy_decision: PolicyDecision = 'RECLASSIFY_INTENT';
  routing_decision: RoutingDecision = 'CONTINUE_STANDARD_FLOW';
  skip_intent_resolution = false;
  skip_schema_extraction = false;
  skip_tool_execution = false;
  skip_pending_action_execution = false;
  correction_applied = false;
  correction_target_field: string | null = null;
  pending_action_key: string | null = null;
  pending_action_result: 'EXECUTED' | 'REJECTED' | 'FAILED' | null = null;
  pending_action_runtime_status: string | null = null;
  pending_action_disambiguation_required = false;
  sanitized_user_text: string | null = null;
  approval_granted = false;
  guardrail_blocked = false;
  guardrail_reason: string | null = null;
  intent_scores: JsonObject[] = [];
  intent_collision_candidates: string[] = [];
  tool_request: Json = null;
  tool_status: string | null = null;
  tool_result: JsonObject | null = null;
  mcp_status: string | null = null;
  mcp_action: string | null = null;
  mcp_tool_code: string | null = null;
  mcp_tool_group: string | null = null;
  mcp_tool_args: JsonObject | null = null;
  mcp_final_answer: string | null = null;
  state_graph_valid = true;
  state_graph_soft_block = false;
  memory_recall: string | null = null;
  rule_phase: string | null = null;
  rule_execution_source: string | null = null;
}

/** The signals that a rule or a hook may set, for the current turn. */
export const SETTABLE_SIGNALS: ReadonlySet<string> = new Set<keyof Signals>([
  'routing_decision',
  'skip_intent_resolution',
  'skip_schema_extraction',
  'skip_tool_execution',
  'skip_pending_action_execution',
  'correction_applied',
  'pending_action_key',
  'approval_granted',
  'tool_request',
]);

/** Keys of `inputParams` that the view works out from the flow run. */
export const DERIVED_PARAMS = [
  'resolved_user_input',
  'missing_fields',
  'missing_field_options',
  'schema_id',
  'schema_description',
  'interaction_mode',
  'interaction_contract',
  'memory_session_summary',
] as const;

/** A caller's `inputParams` of these names are ignored. */
export const ENGINE_KEYS: ReadonlySet<string> = new Set([
  ...Object.keys(new Signals()),
  ...DERIVED_PARAMS,
  'approvalGranted',
  'claims',
  'pending_action',
  'pending_action_task',
  '__proto__',
]);
