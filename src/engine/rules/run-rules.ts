import type { Phase, Rule } from '../contract/config.ts';
import { pathMatches } from '../../expressions/json-path.ts';
import type { JsonObject } from '../../data/json.ts';
import type { StepOutcome } from '../turn/step.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import { factsOf } from '../convengine/view.ts';
import { applyAction } from './actions.ts';
import { isHeldBack, makesCall } from './held-back.ts';

const SOURCES: Record<Phase, string> = {
  POST_DIALOGUE_ACT: 'DialogueActStep',
  POST_AGENT_INTENT: 'AgentIntentResolver',
  POST_SCHEMA_EXTRACTION: 'SchemaExtractionStep',
  POST_TOOL_EXECUTION: 'ToolOrchestrationStep PostTool',
  PRE_AGENT_MCP: 'McpToolStep PreMcp',
  POST_AGENT_MCP: 'McpToolStep',
  PRE_RESPONSE_RESOLUTION: 'RulesStep',
};
const PATTERNS_AUDITED = 10;
const EMITTER = { source: 'RulesStep' };

/**
 * Fires every rule of the phase that matches, most specific first. If they move the run, the rules of the new
 * scope follow. No rule fires twice, and a return to a scope already left is an error.
 */
export async function runRules(turn: Turn, phase: Phase): Promise<StepOutcome> {
  const fired = new Set<Rule>();
  const trail: string[] = [];
  for (;;) {
    const rules = turn.config.rules[phase]
      .inForce(turn.run)
      .filter((rule) => !fired.has(rule) && !turn.spentRules.has(rule.id));
    const here = `${turn.run.intent}/${turn.run.state}`;
    if (here === trail.at(-1)) return;
    if (trail.includes(here)) {
      const ids = [...fired].map(({ id }) => id).join(', ');
      throw new TurnError(
        'RULE_CYCLE',
        `Rules ${ids} of ${phase} go round: ${[...trail, here].join(' -> ')}.`,
      );
    }
    if (rules.length === 0) return;
    trail.push(here);
    const outcome = await runOnce(turn, phase, rules, fired);
    if (outcome) return outcome;
  }
}

async function runOnce(turn: Turn, phase: Phase, rules: Rule[], fired: Set<Rule>): Promise<StepOutcome> {
  Object.assign(turn.pass.signals, { rule_phase: phase, rule_execution_source: SOURCES[phase] });
  const where = { rulePhase: phase, ruleExecutionSource: SOURCES[phase] };
  const missed: Rule[] = [];
  let facts: JsonObject | undefined;
  const read = (): JsonObject => (facts ??= factsOf(turn));
  const earlier: Rule[] = [];
  for (const rule of rules) {
    if (
      isHeldBack(turn, rule) ||
      !(turn.host.suppose?.matches(turn, rule, read, earlier) ?? matches(turn, rule, read))
    ) {
      missed.push(rule);
      continue;
    }
    fired.add(rule);
    if (makesCall(rule.action)) turn.spentRules.add(rule.id);
    facts = undefined;
    const { id: ruleId, type, pattern, action, actionValue } = rule;
    turn.audit(
      'RULE_MATCH',
      { ruleId, action: action.kind, ruleType: type, ruleStateCode: rule.state, ...where },
      EMITTER,
    );
    const mover = earlier.findLast((other) => other.action.kind === 'SET_STATE');
    if (mover && action.kind === 'SET_STATE' && action.state !== turn.run.state)
      turn.audit('RULE_COLLISION', { ruleId, overwrites: mover.id });
    earlier.push(rule);
    const outcome = await applyAction(turn, rule);
    if (outcome) return outcome;
    turn.audit(
      'RULE_APPLIED',
      { ruleId, type, pattern, action: action.kind, actionValue, ...where },
      EMITTER,
    );
  }
  if (missed.length === 0) return;
  const patterns = missed.slice(0, PATTERNS_AUDITED).map(({ pattern }) => pattern);
  turn.audit('RULE_NO_MATCH', { ruleIds: missed.map(({ id }) => id), patterns, ...where }, EMITTER);
}

function matches(turn: Turn, { condition }: Rule, facts: () => JsonObject): boolean {
  switch (condition.on) {
    case 'nothing':
      return true;
    case 'text':
      return condition.matches(turn.pass.text);
    case 'facts':
      return pathMatches(condition.path, facts());
    case 'context':
      return pathMatches(condition.path, facts().context!);
  }
}
