import { answerFault } from '../calls/call-faults.ts';
import { describeFault } from '../calls/call-result.ts';
import { callOnce } from '../calls/calls.ts';
import type { PendingAction } from '../contract/config.ts';
import { offeredActions, resumeYes } from '../run/confirmation.ts';
import { printed } from '../../expressions/scope.ts';
import type { Step, StepOutcome } from '../turn/step.ts';
import { taskCall } from '../calls/task-call.ts';
import type { Turn } from '../turn/turn.ts';
import { end } from '../run/decision.ts';

/** The offered actions that a "yes" could mean: the one picked by key, else those of the best priority. */
export function candidateActions(turn: Turn): PendingAction[] {
  const offered = offeredActions(turn);
  const key = turn.run.actionKey ?? printed(turn.pass.signals.pending_action_key);
  if (key) return offered.filter((action) => action.key.toLowerCase() === key.toLowerCase()).slice(0, 1);
  return offered.filter(({ priority }) => priority === offered[0]!.priority);
}

/** The confirmation record holds an action's life. This shows it under ConvEngine's names. */
export function noteLifecycle(turn: Turn, status: string): void {
  const [action] = candidateActions(turn);
  if (!action || !turn.settings['convengine.flow.action-lifecycle.enabled']) return;
  const { shownTurn = null, expiresAt = null } = turn.run.confirmations.at(-1) ?? {};
  const actionRef = `${action.bean}:${action.methods.join(',')}`;
  turn.pass.signals.pending_action_runtime_status = status;
  turn.pass.pendingActionRuntime = {
    status,
    action_key: action.key,
    action_ref: actionRef,
    created_turn: shownTurn,
    expires_at_epoch_ms: expiresAt ?? -1,
  };
  turn.audit('PENDING_ACTION_LIFECYCLE', { event: status, status, actionKey: action.key, actionRef });
}

export const actionLifecycle: Step = {
  name: 'ActionLifecycleStep',
  run(turn) {
    const decision = turn.pass.signals.policy_decision;
    // A pick lasts for its own attempt, and for the retries of that.
    if (turn.pass.retryOf === undefined) turn.run.actionKey = turn.pass.understanding.actionKey;
    if (decision === 'EXECUTE_PENDING_ACTION') noteLifecycle(turn, 'IN_PROGRESS');
    if (decision === 'REJECT_PENDING_ACTION') noteLifecycle(turn, 'REJECTED');
  },
};

/** Runs the action that the user has just confirmed, or whose failure they ask to retry. */
export const pendingAction: Step = {
  name: 'PendingActionStep',
  async run(turn) {
    const { signals } = turn.pass;
    const { policy_decision: policyDecision, routing_decision: routing } = signals;
    const retried = routing === 'RETRY_IN_PLACE' && turn.run.stalled?.call?.origin?.kind === 'action';
    if (signals.pending_action_result || !(retried || policyDecision.endsWith('_PENDING_ACTION'))) return;
    const [action, rival] = candidateActions(turn);
    if (!action) return policyDecision === 'EXECUTE_PENDING_ACTION' ? skip(turn, 'NOT_OFFERED') : undefined;
    const details = {
      policyDecision,
      pendingActionRef: action.bean,
      taskBean: action.bean,
      taskMethods: action.methods,
    };
    const conclude = (status: 'EXECUTED' | 'REJECTED' | 'FAILED', reason: string | null = null): void => {
      signals.pending_action_result = status;
      turn.audit(`PENDING_ACTION_${status}`, { ...details, status, pendingActionResult: status, reason });
    };
    if (policyDecision === 'REJECT_PENDING_ACTION') return conclude('REJECTED');
    if (signals.skip_pending_action_execution || !(retried || routing === 'PROCEED_CONFIRMED')) {
      return skip(turn, 'NOT_PERMITTED');
    }
    return rival ? skip(turn, 'AMBIGUOUS') : await execute(turn, action, conclude);
  },
};

/** The rules are held back as after a failure, or one of them could report that the action ran. */
function skip(turn: Turn, reason: string): void {
  turn.audit('PENDING_ACTION_SKIPPED', { reason });
  turn.pass.failedIn = turn.run.state;
  turn.pass.apology = turn.say('notDone');
}

async function execute(
  turn: Turn,
  { bean, methods, key }: PendingAction,
  conclude: (status: 'EXECUTED' | 'FAILED', reason?: string) => void,
): Promise<StepOutcome> {
  turn.run.actionKey = key;
  for (const method of methods) {
    const call = taskCall(turn, `${bean}:${method}`, {
      step: `action:${key}:${method}`,
      origin: { kind: 'action', key },
    });
    const result = await callOnce(turn, call);
    if (result.kind === 'succeeded') continue;
    conclude('FAILED', describeFault(result));
    return answerFault(turn, result, { call });
  }
  conclude('EXECUTED');
  resumeYes(turn);
  noteLifecycle(turn, 'EXECUTED');
  // If no rule moves the run on, its response would ask the question again.
  turn.pass.decision = {
    ...end(turn.say('done')),
    unlessLeft: turn.run.state,
    unlessNamed: ['pending_action_result'],
  };
}
