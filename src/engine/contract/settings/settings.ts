/** Every setting, by its name: `config_type` and `config_key` of `ce_config`, joined by a dot. */
import { compileRegex, quoteRegex } from '../../../data/regex.ts';
import { DEFAULT_LOCALE } from '../../../language/index.ts';
import { DIALOGUE_ACTS, POLICY_DECISIONS } from '../../convengine/signals.ts';
import { flag, itemsOf, list, map, number, oneOf, template, text, whole, wholeText } from './kinds.ts';
import * as prompts from './prompts.ts';

const upper = (item: string): string => item.toUpperCase();
const codes = (value: string): string[] => itemsOf(value).map(upper);
const stagePattern = (glob: string) => compileRegex(`^${glob.split('*').map(quoteRegex).join('.*')}$`);
const SITUATIONS: string[] = ['PENDING_ACTION', 'PENDING_SLOT', 'NONE'].flatMap((subject) =>
  DIALOGUE_ACTS.map((act) => `${subject}:${act}`),
);
const MINUTES_IN_A_YEAR = 525_600;

export const SETTINGS = {
  'convengine.flow.dialogue-act.resolute': oneOf('REGEX_THEN_LLM', [
    'REGEX_ONLY',
    'LLM_ONLY',
    'REGEX_THEN_LLM',
  ]),
  'convengine.flow.dialogue-act.llm-threshold': number(0.9, 0, 1),
  'convengine.flow.query-rewrite.enabled': flag(true),
  'convengine.flow.conversation-history.max-turns': whole(20, 0, 500),
  'convengine.flow.interaction-policy.execute-pending-on-affirm': flag(true),
  'convengine.flow.interaction-policy.reject-pending-on-negate': flag(true),
  'convengine.flow.interaction-policy.fill-pending-slot-on-non-new-request': flag(true),
  'convengine.flow.interaction-policy.require-resolved-intent-and-state': flag(true),
  'convengine.flow.interaction-policy.matrix': map(
    oneOf('RECLASSIFY_INTENT', POLICY_DECISIONS).read,
    oneOf('', SITUATIONS).read,
  ),
  'convengine.flow.action-lifecycle.enabled': flag(true),
  'convengine.flow.action-lifecycle.ttl-turns': whole(3, -1, 1000),
  'convengine.flow.action-lifecycle.ttl-minutes': number(30, -1, MINUTES_IN_A_YEAR),
  'convengine.flow.disambiguation.enabled': flag(true),
  'convengine.flow.disambiguation.max-options': whole(5, 2, 100),
  'convengine.flow.guardrail.enabled': flag(true),
  'convengine.flow.guardrail.sanitize-input': flag(true),
  'convengine.flow.guardrail.require-approval-for-sensitive-actions': flag(false),
  'convengine.flow.guardrail.approval-gate-fail-closed': flag(false),
  'convengine.flow.guardrail.sensitive-patterns': list([], (pattern) => compileRegex(pattern)),
  'convengine.flow.tool-orchestration.enabled': flag(true),
  'convengine.flow.state-graph.enabled': flag(true),
  'convengine.flow.state-graph.soft-block-on-violation': flag(false),
  'convengine.flow.state-graph.allowed-transitions': map(codes),
  'convengine.flow.memory.enabled': flag(true),
  'convengine.flow.memory.summary-max-chars': whole(1200, 50, 100_000),
  'convengine.flow.memory.recent-turns-for-summary': whole(3, 1, 100),

  'convengine.mcp.tool-max-loops': whole(10, 1, 50),
  'convengine.mcp.guardrail.enabled': flag(false),
  'convengine.mcp.guardrail.fail-closed': flag(true),
  'convengine.mcp.guardrail.allowed-next-by-current-tool': map(codes),
  'convengine.mcp.http-api.defaults.read-timeout-ms': whole(10_000, 1, 3_600_000),
  'convengine.mcp.http-api.defaults.max-attempts': whole(4, 1, 100),
  'convengine.mcp.http-api.defaults.initial-backoff-ms': whole(200, 1, 3_600_000),
  'convengine.mcp.http-api.defaults.backoff-multiplier': number(2, 1, 100),
  'convengine.mcp.http-api.defaults.max-backoff-ms': whole(2000, 1, 3_600_000),
  'convengine.mcp.http-api.defaults.circuit-breaker-enabled': flag(true),
  'convengine.mcp.http-api.defaults.circuit-failure-threshold': number(10, 1, 10_000),
  'convengine.mcp.http-api.defaults.circuit-open-ms': number(2000, 1, 3_600_000),
  'convengine.mcp.http-api.defaults.retry-status-codes': list(
    [408, 429, 500, 502, 503, 504],
    whole(0, 400, 599).read,
  ),

  'convengine.audit.enabled': flag(true),
  'convengine.audit.level': oneOf('STANDARD', ['ALL', 'STANDARD', 'ERROR_ONLY', 'NONE']),
  'convengine.audit.persist-meta': flag(false),
  'convengine.audit.cache-inspector': flag(false),
  'convengine.audit.include-stages': list([], stagePattern),
  'convengine.audit.exclude-stages': list([], stagePattern),

  'DialogueActStep.REGEX_AFFIRM': wholeText(),
  'DialogueActStep.REGEX_NEGATE': wholeText(),
  'DialogueActStep.REGEX_EDIT': wholeText(),
  'DialogueActStep.REGEX_RESET': wholeText(),
  'DialogueActStep.REGEX_GREETING': wholeText(),
  'DialogueActStep.SYSTEM_PROMPT': template(prompts.UNDERSTAND_SYSTEM),
  'DialogueActStep.USER_PROMPT': template(prompts.UNDERSTAND_USER),
  'DialogueActStep.QUERY_REWRITE_SYSTEM_PROMPT': template(prompts.REWRITE_SYSTEM),
  'DialogueActStep.QUERY_REWRITE_USER_PROMPT': template(prompts.REWRITE_USER),
  'AgentIntentResolver.MIN_CONFIDENCE': number(0.55, 0, 1),
  'AgentIntentResolver.COLLISION_GAP_THRESHOLD': number(0.1, 0, 1),
  'AgentIntentResolver.SYSTEM_PROMPT': template(prompts.INTENT_SYSTEM),
  'AgentIntentResolver.USER_PROMPT': template(prompts.INTENT_USER),
  'IntentResolutionStep.STICKY_INTENT': flag(true),
  'ResetResolvedIntentStep.RESET_INTENT_CODES': list(['RESET_SESSION'], upper),
  'DisambiguationStep.QUESTION_TEMPLATE': template(DEFAULT_LOCALE.wording.whichIntent),
  'DisambiguationStep.ENABLE_LLM': flag(false),
  'DisambiguationStep.LLM_SYSTEM_PROMPT': template(prompts.QUESTION_SYSTEM),
  'DisambiguationStep.LLM_USER_PROMPT': template(prompts.QUESTION_USER),
  'McpPlanner.SYSTEM_PROMPT': template(prompts.PLANNER_SYSTEM),
  'McpPlanner.USER_PROMPT': template(prompts.PLANNER_USER),

  'turnkeep.confirmation.ttl-minutes': number(30, -1, MINUTES_IN_A_YEAR),
  'turnkeep.reminder.after-minutes': number(0, 0, MINUTES_IN_A_YEAR),
  'turnkeep.approval.ttl-minutes': number(7 * 24 * 60, 0, MINUTES_IN_A_YEAR),
  'turnkeep.secret.lock-minutes': number(60, 0, MINUTES_IN_A_YEAR),
  'turnkeep.handoff.wait-minutes': number(15, 0, MINUTES_IN_A_YEAR),
  'turnkeep.handoff.enabled': flag(true),
  'turnkeep.handoff.patterns': list([], (pattern) => compileRegex(pattern)),
  'turnkeep.flow.idle-hours': number(24, -1, 100_000),
  'turnkeep.choices.page-size': number(10, 2, 100),
  'turnkeep.input-params': list<string>([], String),
  'turnkeep.time-zone': text(
    'UTC',
    (timeZone) => Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone,
  ),
  'turnkeep.model.affirm-confidence': number(0.9, 0, 1),
  'turnkeep.model.timeout-ms': whole(20_000, 1, 600_000),
  'turnkeep.model.max-attempts': whole(3, 1, 20),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { readonly [Name in SettingName]: (typeof SETTINGS)[Name]['fallback'] };

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, { fallback }]) => [name, fallback]),
) as Settings;
