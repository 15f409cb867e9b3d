/** What a rule may see in a supposed turn, which stands for every real turn that differs only in words and values. */
import { DIALOGUE_ACTS, isTemplateName, TEMPLATE_ALIASES, type Turn } from '../../../engine/index.ts';
import type { Json, JsonObject } from '../../../data/json.ts';
import { valueAt, scopeOf } from '../../../expressions/scope.ts';
import type { Possible } from './conditions.ts';

/** In a supposed turn, these stand for any text that is not empty, and for any value at all. */
export const [SOME, ANYTHING] = ['<some>', '<anything>'];

/** `aside` is neither a yes nor a no to an open confirmation; `free` comes where none is open. */
export type MessageKind = 'opening' | 'yes' | 'no' | 'aside' | 'free' | 'retry' | 'event';

/** The keys of the context that are not slots. */
export const CONTEXT_KEYS =
  `intent state missing_fields interaction_mode interaction_contract routing_decision
  correction_applied correction_target_field intent_lock pending_clarification pending_action_runtime container_data
  mcp memory`.split(/\s+/);
const SESSION_ALIASES =
  'userText resolvedUserInput containerData schemaJson inputParams context results'.split(' ');

/** The facts that are the same in every turn that the supposed one stands for. */
const EXACT =
  /^(intent|state|schemaComplete|intentLocked|interaction_mode|(dialogue_act|(routing|policy)_decision)|pending_action_result|tool_status|tool_result(\.(status|error))?|mcp_(status|final_answer)|mcp\.(finalAnswer|(lifecycle|toolExecution)\.(finished|error|errorMessage|phase|status|outcome|blocked|toolExecuted)))$/;

const actsBut = (...left: string[]): Json[] => DIALOGUE_ACTS.filter((act) => !left.includes(act));
const WITH_VALUES = {
  routing_decision: ['HANDLE_AS_ANSWER', 'APPLY_CORRECTION'],
  policy_decision: ['RECLASSIFY_INTENT', 'FILL_PENDING_SLOT'],
};

/** The further values that a fact can have: by the kind of message, and by how the tools ended. */
const FURTHER: Record<string, Record<string, Json[]> | undefined> = {
  opening: { dialogue_act: actsBut('AFFIRM') },
  aside: { dialogue_act: actsBut('AFFIRM', 'NEGATE'), ...WITH_VALUES },
  free: { dialogue_act: actsBut(), ...WITH_VALUES },
  retry: { dialogue_act: actsBut('NEGATE', 'RESET', 'EDIT') },
  ERROR: {
    status:
      'TOOL_ERROR INVALID_TOOL_RESULT PLANNER_ERROR UNKNOWN_TOOL LOOP_LIMIT GUARDRAIL_BLOCKED_NEXT_TOOL'.split(
        ' ',
      ),
    outcome: ['BLOCKED'],
    blocked: [true],
  },
  SKIPPED: {
    status: ['BY_GUARDRAIL', 'DIALOGUE_ACT', 'SCHEMA_INCOMPLETE', 'GREETING'].map(
      (cause) => `SKIPPED_${cause}`,
    ),
  },
};

export interface View {
  turn: Turn;
  message: MessageKind;
  /** The engine's own document of facts. */
  facts(): JsonObject;
  /** The slots of all the intent's schemas, and those of them that some schema requires. */
  slots: Map<string, { required: boolean }> | undefined;
  /** The keys of `inputParams` whose values are followed from the rules that set them. */
  followed: string[];
}

export function possibleAt({ turn, message, facts, slots, followed }: View, path: string[]): Possible {
  const [root = ''] = path;
  const isParam = root === 'inputParams';
  const keys =
    isParam || root === 'context' || (root === 'schemaJson' && path.length > 1) ? path.slice(1) : path;
  const [key, name] = [keys[0], keys.join('.')];
  if (key === undefined) return 'some';
  if (!isParam && slots?.has(key)) {
    if (name !== key || !slots.get(key)!.required || !Object.hasOwn(turn.run.slots, key)) return 'any';
    const options = turn.form?.slot(key)?.schema.enum;
    return Array.isArray(options) ? options : 'some';
  }
  if (/^missing(_fields|RequiredFields)\.length$/.test(name))
    return turn.missing.length === 0 ? [0] : turn.missing.map((_, at) => at + 1);
  if (!EXACT.test(name) && !(isParam && followed.includes(name) && !isTemplateName(name)))
    return isParam || CONTEXT_KEYS.includes(key) || isSessionFact(root) ? 'any' : [null];

  const value = (valueAt(scopeOf(facts()), path) ?? null) as Json;
  if (value === ANYTHING) return 'any';
  if (value === SOME || (typeof value === 'object' && value !== null)) return 'some';
  const { outcome } = (turn.pass.mcp.lifecycle ?? {}) as { outcome?: string };
  const aboutTools = /^mcp(?:\.lifecycle\.|_)(\w+)$/.exec(name)?.[1];
  const further = aboutTools ? FURTHER[outcome ?? '']?.[aboutTools] : FURTHER[message]?.[name];
  return further && (isParam || CONTEXT_KEYS.includes(key)) ? [...new Set([value, ...further])] : [value];
}

/** Whether the facts have this name at their root, beside the context's keys. */
export function isSessionFact(name: string): boolean {
  if (CONTEXT_KEYS.includes(name)) return false;
  return (
    SESSION_ALIASES.includes(name) ||
    (isTemplateName(name) && !TEMPLATE_ALIASES.has(name) && !name.includes('_'))
  );
}
