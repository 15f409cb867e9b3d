/** What the user is told, and where the run is left, when a call does not succeed. */
import { NOT_AUTHORIZED } from './authorization.ts';
import { APPROVAL_REQUIRED } from './guarded.ts';
import type { CallFault } from './call-result.ts';
import { acceptedConfirmation, reopenConfirmation } from '../run/confirmation.ts';
import { alreadyDone, withWhatStands } from '../reply/what-stands.ts';
import type { Call } from '../contract/state.ts';
import { type StepOutcome } from '../turn/step.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import { end, wait } from '../run/decision.ts';

/** A rule or a response that reads one of these knows about failures, and is trusted to deal with them. */
export const FAILURE_NAMES = [
  'lifecycle',
  'toolExecution',
  'tool_status',
  'mcp_status',
  'pending_action_result',
  'skip_pending_action_execution',
];

/** Rules may route a plain failure. In every other case they are left out, so none can report a success. */
export function answerFault(
  turn: Turn,
  fault: CallFault,
  { call, progressText }: { call?: Call; progressText?: string } = {},
): StepOutcome {
  const { run, pass } = turn;
  pass.failedIn = run.state;
  stall(turn, fault, call);
  switch (fault.kind) {
    case 'failed': {
      if (fault.error.code === NOT_AUTHORIZED && run.stalled?.outcome !== 'unknown')
        return end(withWhatStands(turn, turn.say('notAuthorized')));
      const text = progressText ?? turn.say('callFailed');
      pass.decision = { ...wait(run, text), unlessLeft: run.state, unlessNamed: FAILURE_NAMES };
      return;
    }
    case 'unknown':
    case 'blocked':
      return wait(run, turn.say(fault.kind === 'unknown' ? 'outcomeUnknown' : 'blocked'));
    case 'denied':
      Object.assign(pass.signals, { guardrail_blocked: true, guardrail_reason: APPROVAL_REQUIRED });
      turn.audit('GUARDRAIL_DENY', { result: 'DENY', reason: APPROVAL_REQUIRED, approvalGranted: false });
      return wait(run, turn.say('needsApproval'));
    case 'unconfirmed':
      if (run.confirmations.at(-1)?.acceptedTurn)
        turn.notice(acceptedConfirmation(turn) ? 'expired' : 'askingAgain');
      // The question is asked again for a later write, and must not sound as if nothing had been done.
      turn.notices.unshift(alreadyDone(turn));
      delete run.stalled;
      if (reopenConfirmation(turn)) return 'readyToAnswer';
      throw new TurnError(
        'UNCONFIRMED_WRITE',
        `${run.intent} reaches a write in ${run.state} without having asked for a confirmation.`,
      );
  }
}

/** The effect boundary has already noted a write that the run keeps, with its key. */
function stall({ run, pass, message, number }: Turn, { kind }: CallFault, call: Call | undefined): void {
  const outcome = kind === 'unknown' || kind === 'blocked' ? kind : kind === 'denied' ? 'held' : 'failed';
  const noted = run.stalled?.writeKey ? run.stalled : ({ call: call ?? run.stalled?.call, outcome } as const);
  run.stalled = {
    ...noted,
    messageId: pass.retryOf ?? message.id,
    heldIn: kind === 'denied' ? number : undefined,
  };
}
