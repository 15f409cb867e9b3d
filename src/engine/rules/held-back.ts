/** Which rules may not fire while a call has failed, so that none carries the run past it into a success. */
import { FAILURE_NAMES } from '../calls/call-faults.ts';
import type { Action, Rule } from '../contract/config.ts';
import type { Turn } from '../turn/turn.ts';

const MESSAGE_NAMES = ['userText', 'resolvedUserInput', 'dialogue_act', 'routing_decision'];

export function makesCall(action: Action): boolean {
  if (action.kind === 'SET_INPUT_PARAM') return Object.hasOwn(action.values, 'tool_request');
  return action.kind === 'SET_TASK' || (action.kind === 'SET_JSON' && action.key === 'tool_request');
}

export function movesRun({ action }: Rule): boolean {
  return action.kind === 'SET_STATE' || action.kind === 'SET_INTENT';
}

export function isHeldBack(turn: Turn, rule: Rule): boolean {
  const { run, pass } = turn;
  if (!pass.failed && !run.stalled) return false;
  if (!(movesRun(rule) || makesCall(rule.action)) || reads(rule, [...FAILURE_NAMES, 'tool_result']))
    return false;
  // The state to which a rule has routed the failure knows why it was entered.
  if (pass.failed) return rule.state !== run.state || run.state === pass.failedIn;
  // In later turns the failure stands until a retry gets past it, or the user asks for something else.
  if (pass.retryOf !== undefined && rule.phase !== 'PRE_RESPONSE_RESOLUTION') return false;
  return turn.interaction.mode !== 'ERROR' && rule.condition.on !== 'text' && !reads(rule, MESSAGE_NAMES);
}

function reads({ condition }: Rule, names: string[]): boolean {
  return 'path' in condition && condition.path.paths.some((path) => path.some((key) => names.includes(key)));
}
