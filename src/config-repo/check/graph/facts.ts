/** What a rule sees in a situation: the counterpart of the engine's `factsOf`. */
import {
  DIALOGUE_ACTS,
  isTemplateName,
  POLICY_DECISIONS,
  TEMPLATE_ALIASES,
  type Config,
} from '../../../engine/index.ts';
import type { Json } from '../../../data/json.ts';
import type { Possible } from './conditions.ts';
import { actionsAt, interactionAt, lackingAt, schemaAt, type Situation } from './situation.ts';

/** The keys of the context that are not slots. */
export const CONTEXT_KEYS = [
  'intent',
  'state',
  'missing_fields',
  'interaction_mode',
  'interaction_contract',
  'routing_decision',
  'correction_applied',
  'correction_target_field',
  'intent_lock',
  'pending_clarification',
  'pending_action_runtime',
  'container_data',
  'mcp',
  'memory',
];

const STANDARD = 'CONTINUE_STANDARD_FLOW';
const WITH_VALUES = [STANDARD, 'HANDLE_AS_ANSWER', 'APPLY_CORRECTION'];
const actsBut = (...left: string[]): Json[] => DIALOGUE_ACTS.filter((act) => !left.includes(act));

const BY_MESSAGE: Record<Situation['message'], { acts: Json[]; routing: Json[] }> = {
  opening: { acts: actsBut('AFFIRM'), routing: [STANDARD] },
  yes: { acts: ['AFFIRM'], routing: ['PROCEED_CONFIRMED'] },
  no: { acts: ['NEGATE'], routing: [STANDARD] },
  aside: { acts: actsBut('AFFIRM', 'NEGATE'), routing: WITH_VALUES },
  free: { acts: actsBut(), routing: WITH_VALUES },
  retry: { acts: actsBut('NEGATE', 'RESET', 'EDIT'), routing: ['RETRY_IN_PLACE'] },
};

const FAULTS = [
  'TOOL_ERROR',
  'INVALID_TOOL_RESULT',
  'PLANNER_ERROR',
  'UNKNOWN_TOOL',
  'LOOP_LIMIT',
  'GUARDRAIL_BLOCKED_NEXT_TOOL',
];
const SKIPS = [
  'NO_TOOLS_FOR_SCOPE',
  'SKIPPED_BY_GUARDRAIL',
  'SKIPPED_DIALOGUE_ACT',
  'SKIPPED_SCHEMA_INCOMPLETE',
  'SKIPPED_GREETING',
];

export class FactTable {
  /** By intent, the slots of all its schemas. */
  readonly slots = new Map<string, Set<string>>();

  /** `followed` has the keys whose values the situations hold. Any other that a rule sets may be anything. */
  constructor(
    private readonly config: Config,
    private readonly followed: (at: Situation, key: string) => boolean,
  ) {
    for (const { intent, form } of config.schemas.rows) {
      this.slots.set(
        intent,
        new Set([...(this.slots.get(intent) ?? []), ...form.slots.map(({ name }) => name)]),
      );
    }
  }

  read(at: Situation, path: string[]): Possible {
    const [root = '', ...rest] = path;
    if (root === 'inputParams') return this.param(at, rest);
    if (root === 'context' || (root === 'schemaJson' && rest.length > 0)) return this.context(at, rest);
    if (root === 'schemaComplete' || root === 'intentLocked') {
      if (this.config.planners.inForce(at)[0]?.plan?.leads) return [true, false];
      const lacks = lackingAt(this.config, at).length > 0;
      return [root === 'intentLocked' ? lacks : !lacks && schemaAt(this.config, at) !== undefined];
    }
    if (root === 'missingRequiredFields') return this.context(at, ['missing_fields', ...rest]);
    return isSessionFact(root) ? 'any' : this.context(at, path);
  }

  private context(at: Situation, [key, ...rest]: string[]): Possible {
    if (key === undefined) return 'some';
    if (key === 'intent' || key === 'state') return [at[key]];
    if (key === 'mcp') return chainFact(at, rest);
    if (key === 'missing_fields' && rest[0] === 'length') {
      const { length } = lackingAt(this.config, at);
      return length === 0 ? [0] : Array.from({ length }, (_, index) => index + 1);
    }
    if (key === 'routing_decision' || key === 'interaction_mode') {
      const values = this.param(at, [key]);
      return Array.isArray(values)
        ? values.map((one) => (one === STANDARD || one === 'NORMAL' ? null : one))
        : values;
    }
    if (CONTEXT_KEYS.includes(key)) return 'any';
    if (!this.slots.get(at.intent)?.has(key)) return [null];
    if (rest.length > 0 || !at.filled.includes(key)) return 'any';
    const options = schemaAt(this.config, at)?.form.slot(key)?.schema.enum;
    return Array.isArray(options) ? options : 'some';
  }

  private param(at: Situation, [key = '', ...rest]: string[]): Possible {
    if (this.followed(at, key) && rest.length > 0) return 'any';
    const stored = Object.hasOwn(at.params, key) ? at.params[key] : undefined;
    if (stored) return stored;
    switch (key) {
      case 'dialogue_act':
        return BY_MESSAGE[at.message].acts;
      case 'routing_decision':
        return BY_MESSAGE[at.message].routing;
      case 'policy_decision': {
        const offered = actionsAt(this.config, { ...at, state: at.startState }).length > 0;
        const decided = { yes: 'EXECUTE_PENDING_ACTION', no: 'REJECT_PENDING_ACTION' }[at.message as string];
        return offered && decided ? [decided] : POLICY_DECISIONS.filter((one) => !one.endsWith('_ACTION'));
      }
      case 'pending_action_result':
        return [at.action ?? null];
      case 'pending_action_runtime_status':
        return at.action === 'FAILED' ? ['IN_PROGRESS'] : at.action ? [at.action] : 'any';
      case 'interaction_mode':
        return [interactionAt(this.config, at).mode];
      case 'tool_status':
        return [at.direct ?? null];
      case 'tool_result':
        return directFact(at, rest.length === 1 && rest[0] === 'error' ? ['errorMessage'] : rest);
      case 'mcp_status':
        return chainFact(at, ['lifecycle', 'status']);
      case 'mcp_final_answer':
        return chainFact(at, ['finalAnswer']);
      default:
        return this.followed(at, key) && !isTemplateName(key) ? [null] : 'any';
    }
  }
}

/** Whether the facts have this name at their root, beside the context's keys. */
export function isSessionFact(name: string): boolean {
  if (CONTEXT_KEYS.includes(name)) return false;
  const alsoAliases = [
    'userText',
    'resolvedUserInput',
    'containerData',
    'schemaJson',
    'inputParams',
    'context',
    'results',
  ];
  return (
    alsoAliases.includes(name) || (isTemplateName(name) && !TEMPLATE_ALIASES.has(name) && !name.includes('_'))
  );
}

function chainFact(at: Situation, [part, ...keys]: string[]): Possible {
  const { chain } = at;
  const answered = chain === 'ANSWERED' || chain === 'STOPPED';
  const failed = chain === 'ERROR';
  if (part === 'toolExecution') return directFact(at, keys);
  if (part === 'finalAnswer') return answered ? 'some' : [null];
  if (part !== 'lifecycle') return 'any';
  const pick = (ifAnswered: Possible, ifFailed: Possible, otherwise: Possible): Possible =>
    answered ? ifAnswered : failed ? ifFailed : otherwise;
  switch (keys[0]) {
    case 'finished':
      return pick([true], [true], [null, false]);
    case 'error':
      return pick([false], [true], [null, false]);
    case 'blocked':
      return pick([false], [true, false], [null, false]);
    case 'status':
      return pick(['ANSWER'], FAULTS, chain ? [null, chain] : [null, ...SKIPS]);
    case 'outcome':
      return pick([chain!], ['ERROR', 'BLOCKED'], [null, 'SKIPPED']);
    case 'errorMessage':
      return pick([null], 'some', [null]);
    case 'phase':
      return pick(['POST_AGENT_MCP'], ['POST_AGENT_MCP'], 'any');
    default:
      return 'any';
  }
}

function directFact({ direct }: Situation, [key]: string[]): Possible {
  if (!direct) return [null];
  const failed = direct === 'ERROR';
  const known: Record<string, Possible> = {
    status: [direct],
    outcome: [direct],
    finished: [true],
    error: [failed],
    toolExecuted: [!failed],
    errorMessage: failed ? 'some' : [null],
    result: failed ? [null] : 'any',
  };
  return key === undefined ? 'some' : (known[key] ?? 'any');
}
