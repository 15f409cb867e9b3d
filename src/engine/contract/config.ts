/** One published version of the `ce_*` tables, compiled. Disabled rows are left out; codes are in upper case. */
import type { RetryPolicy, Safety } from '../../effects/effects.ts';
import type { Expression } from '../../expressions/expression.ts';
import type { JsonPath } from '../../expressions/json-path.ts';
import type { Json, JsonObject } from '../../data/json.ts';
import type { Plan } from './plan.ts';
import type { TextTest } from '../../data/regex.ts';
import type { Scoped, ScopeIndex } from './scope-index.ts';
import type { Settings } from './settings/settings.ts';
import type { DialogueAct } from '../convengine/signals.ts';
import type { Template } from '../../expressions/templates/template.ts';
import type { Form, Lexicon } from '../../language/index.ts';
import type { Wording } from './wording.ts';

export interface Config {
  version: number;
  settings: Settings;
  wording: Wording;
  lexicon: Lexicon;
  /** The intents by code, in order of priority. */
  intents: Map<string, Intent>;
  /** The rows that match a text, by priority. */
  classify(text: string): Classifier[];
  classifiers: Classifier[];
  /** For each intent, its own words: those of its descriptions and its patterns. */
  topics: Map<string, string>;
  policies: Policy[];
  schemas: ScopeIndex<Schema>;
  schemaById: Map<number, Schema>;
  prompts: ScopeIndex<Prompt>;
  responses: ScopeIndex<Response>;
  rules: Record<Phase, ScopeIndex<Rule>>;
  /** The `inputParams` keys that some rule sets, and that a caller therefore cannot. */
  ruleParams: Set<string>;
  pendingActions: ScopeIndex<PendingAction>;
  tools: ScopeIndex<Tool>;
  /** The enabled tools, by their codes in lower case. */
  toolByCode: Map<string, Tool>;
  disabledTools: Set<string>;
  planners: ScopeIndex<Planner>;
  verbose: ScopeIndex<Verbose>;
  verboseDeterminants: Set<string>;
  containers: ScopeIndex<Container>;
  /** The intents with a template that names what memory recalls. */
  recalling: Set<string>;
}

interface Row extends Scoped {
  id: number;
}

export type Validator = (value: Json) => string | undefined;

export interface Intent {
  code: string;
  /** An intent that has one is listed when the user is told what they can do. */
  displayName: string | null;
  /** A message that begins it, for the console's playground. */
  starter: string | null;
  description: string;
  hint: string | null;
}

export interface Classifier extends Row {
  priority: number;
}

export interface Policy {
  id: number;
  type: string;
  pattern: string;
  matches: TextTest;
  responseText: string;
}

export interface Schema extends Row {
  description: string | null;
  form: Form;
}

export type Permission = 'affirm' | 'edit' | 'retry' | 'reset';

export interface Interaction {
  mode: string;
  allows: Permission[];
  contract: JsonObject;
}

const NO_INTERACTION: Interaction = { mode: 'NORMAL', allows: [], contract: {} };

export function interactionAt({ prompts }: Config, scope: Scoped): Interaction {
  return prompts.inForce(scope).find((row) => row.interaction)?.interaction ?? NO_INTERACTION;
}

export interface Prompt extends Row {
  type: 'TEXT' | 'JSON' | 'SCHEMA_JSON';
  system: Template;
  user: Template;
  temperature: number;
  interaction: Interaction | undefined;
}

export interface Response extends Row {
  format: 'TEXT' | 'JSON';
  locale: string | null;
  type: 'EXACT' | 'DERIVED';
  exact: Template | undefined;
  hint: string | null;
  schema: { definition: JsonObject; check: Validator } | undefined;
}

export const PHASES = [
  'POST_DIALOGUE_ACT',
  'POST_AGENT_INTENT',
  'POST_SCHEMA_EXTRACTION',
  'POST_TOOL_EXECUTION',
  'PRE_AGENT_MCP',
  'POST_AGENT_MCP',
  'PRE_RESPONSE_RESOLUTION',
] as const;
export type Phase = (typeof PHASES)[number];

export interface Rule extends Row {
  phase: Phase;
  type: string;
  pattern: string;
  condition:
    { on: 'nothing' } | { on: 'text'; matches: TextTest } | { on: 'facts' | 'context'; path: JsonPath };
  action: Action;
  actionValue: string | null;
}

export type Action =
  | { kind: 'SET_STATE'; state: string }
  | { kind: 'SET_INTENT'; intent: string }
  | { kind: 'SET_DIALOGUE_ACT'; act: DialogueAct; confidence?: number; source?: string; query?: string }
  | { kind: 'SET_INPUT_PARAM'; values: JsonObject }
  | { kind: 'SET_JSON'; key: string; path: JsonPath }
  | { kind: 'SET_TASK'; bean: string; methods: string[] }
  | { kind: 'GET_CONTEXT' | 'GET_SCHEMA_JSON' | 'GET_SESSION'; key: string };

export interface PendingAction extends Row {
  key: string;
  bean: string;
  methods: string[];
  priority: number;
  description: string | null;
}

/** What the effect boundary must know about a tool or a task. */
export interface CallPolicy {
  safety: Safety;
  needsConfirmation: boolean;
  /** Whether, or when, a write waits for an operator. */
  needsApproval?: boolean | Expression;
  timeoutMs: number;
  retry: RetryPolicy;
}

export interface Tool extends Row, CallPolicy {
  code: string;
  group: string;
  description: string | null;
  argsSchema: JsonObject | undefined;
  /** The arguments that its schema, request or SQL names. */
  params: string[];
  /** The arguments that only a verified claim may fill. */
  claimed: [argument: string, claim: string][];
  checkArgs: Validator;
  /** Whether the model planner may call the tool, which it may not if a rule or a container row does. */
  plannable: boolean;
  target: JsonObject;
}

export interface Planner extends Row {
  system: Template;
  user: Template;
  plan: Plan | undefined;
}

export interface Verbose extends Row {
  determinant: string;
  source: { matches(step: string, metadata: JsonObject): boolean; score: number };
  ruleId: number | null;
  toolCode: string | null;
  message: Template | undefined;
  errorMessage: Template | undefined;
  priority: number;
}

export interface Container extends Row {
  ids: { pageId: number; sectionId: number; containerId: number };
  inputParam: string;
  source: { kind: 'tool' | 'task'; name: string };
}
