/** What can go wrong within one turn, worded for the author. */
import { ANY, type Call, type Rule, type Scoped, type Tool, type Turn } from '../../../engine/index.ts';
import type { Judged, RuleJudge } from './rule-judge.ts';
import { describeTrail, scopeName, type Mishap, type RowRef, type Trail } from './state-graph.ts';

export function unconfirmedWrite(turn: Turn, call: Call, trail: Trail, guesses: Judged[]): Mishap {
  const [{ name }, row, wasAsked] = [call, rowBehind(turn, call), turn.run.confirmations.length > 0];
  const cause = wasAsked
    ? 'although the user has not said yes. Let the last move depend on routing_decision PROCEED_CONFIRMED'
    : 'without a confirmation. Put a confirm step, or a state that waits with interaction_mode CONFIRM, before it';
  return {
    code: 'UNCONFIRMED_WRITE',
    row,
    message: `The write ${name} is reached ${cause}. If it only reads, set its safety to read. The path: ${describeTrail(trail)}.`,
    // A condition that cannot be judged here may be the author's own test for a "yes".
    certain: !wasAsked || guesses.every(({ rule, fired }) => !fired || rule.condition.on === 'text'),
  };
}

function rowBehind({ config, run }: Turn, { name, origin }: Call): RowRef {
  if (origin?.kind === 'rule') return { table: 'ce_rule', id: origin.id };
  if (origin?.kind !== 'action')
    return { table: 'ce_mcp_tool', id: config.toolByCode.get(name.toLowerCase())!.id };
  return {
    table: 'ce_pending_action',
    id: config.pendingActions.inForce(run).find(({ key }) => key === origin.key)!.id,
  };
}

export function outOfScope({ id }: Rule, tool: Tool, at: Scoped): Mishap {
  const message = `It asks for ${tool.code} in ${scopeName(at)}, but that tool is scoped to ${scopeName(tool)}. Change the scope of one of them.`;
  return { code: 'TOOL_OUT_OF_SCOPE', row: { table: 'ce_rule', id }, message, certain: true };
}

/** `movers` are the rules that led round through `scopes`. Nothing, if no one turn could match them all. */
export function cycle(judge: RuleJudge, movers: Judged[], scopes: string[]): Mishap | undefined {
  const guesses = movers.filter(({ truth }) => truth === 'maybe');
  const alike = guesses.every(({ rule }) => rule.pattern === guesses[0]!.rule.pattern);
  if (!alike && !guesses.every((a) => guesses.every((b) => a === b || judge.overlap(a, b)))) return undefined;
  const ids = movers.map(({ rule }) => rule.id).sort((a, b) => a - b);
  return {
    code: 'RULE_CYCLE',
    row: { table: 'ce_rule', id: ids.at(-1)! },
    message: `Rules ${ids.join(', ')} of ${movers[0]!.rule.phase} loop within one turn, which fails it: ${scopes.join(' -> ')}. Give one of them a condition that the others exclude.`,
    certain: alike,
  };
}

const targetOf = ({ action }: Rule): string =>
  'state' in action ? action.state : 'intent' in action ? action.intent : '';

/** Every rule of a scope that matches fires, so of two moves the later one wins. */
export function collision(
  judge: RuleJudge,
  first: Judged,
  second: Judged,
  scope: string,
): Mishap | undefined {
  const [early, late] = [first.rule, second.rule];
  if (late.action.kind !== early.action.kind || targetOf(early) === targetOf(late)) return undefined;
  const shadows =
    late.condition.on === 'nothing' || (late.pattern === early.pattern && late.type === early.type);
  // A way out that is open in every state is meant to win.
  if (!shadows && late.state === ANY && early.state !== ANY && second.truth !== true) return undefined;
  const byWords = early.condition.on === 'text' || late.condition.on === 'text';
  const meet =
    first.truth === true || second.truth === true
      ? !byWords || early.condition.on === 'nothing' || shadows
      : judge.overlap(first, second);
  if (!meet) return undefined;
  const cause = shadows
    ? `It is shadowed by rule ${late.id}, which matches whenever it does`
    : `It collides with rule ${late.id}: both can match`;
  return {
    code: shadows ? 'SHADOWED_RULE' : 'RULE_COLLISION',
    row: { table: 'ce_rule', id: early.id },
    message: `${cause} in ${scope}. The later rule wins, so the move to ${targetOf(early)} ends in ${targetOf(late)}. Make their conditions exclude each other, or remove one.`,
    certain: shadows && (early.state !== ANY || late.state === ANY),
  };
}
