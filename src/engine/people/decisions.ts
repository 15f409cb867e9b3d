/** What follows when a write that was held for approval gets a decision, or gets none in time. */
import { renewConfirmation } from '../run/confirmation.ts';
import { beginUndo } from '../plans/compensation.ts';
import { withWhatStands } from '../reply/what-stands.ts';
import { repeatCalls } from '../run/records.ts';
import type { Approval, FlowRun } from '../contract/state.ts';
import type { StepOutcome } from '../turn/step.ts';
import type { ConversationEvent } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { awaitedApprovals, isOverdue } from './approvals.ts';
import { end } from '../run/decision.ts';

/** Whether the event ends the run's wait for an approval: a decision on it, or a timer once it is overdue. */
export function endsApproval(turn: Turn, run: FlowRun, event: ConversationEvent): boolean {
  return awaitedApprovals(run).some((asked) =>
    event.kind === 'approval'
      ? asked.id === event.approval
      : event.kind === 'timer' && isOverdue(turn, asked),
  );
}

/** Gives nothing where the write may now be made. A decision that comes too late counts for no more than the timer. */
export function onApprovalEnded(turn: Turn, event: ConversationEvent): StepOutcome {
  const awaited = awaitedApprovals(turn.run);
  if (event.kind !== 'approval' || awaited.some((asked) => isOverdue(turn, asked))) {
    turn.audit('APPROVAL_EXPIRED');
    return giveUp(turn, turn.say('approvalExpired'));
  }
  if (event.granted)
    return grant(
      turn,
      awaited.find(({ id }) => id === event.approval)!,
    );
  turn.audit('APPROVAL_REFUSED');
  return giveUp(turn, turn.say('approvalRefused', { reason: event.reason ?? null }));
}

/** The time that the operator took is not held against the user's "yes". */
function grant(turn: Turn, approval: Approval): void {
  const { run } = turn;
  Object.assign(approval, {
    granted: true,
    expiresAt: turn.after(turn.settings['turnkeep.approval.ttl-minutes']),
  });
  turn.audit('APPROVAL_GRANTED');
  // In case a pack's step ends the turn before the write.
  run.waiting = { ...run.waiting, kind: 'retry', question: turn.say('offerRetry') };
  // The secret is long gone, so whatever sent it to the user is done again.
  if (approval.takesSecret) repeatCalls(run, ({ made }) => made?.transient === true);
  renewConfirmation(turn);
  turn.notice('approved');
}

/** Ends the run, and undoes what can be undone. No rule runs, so none can report a success. */
function giveUp(turn: Turn, text: string): StepOutcome {
  const { plan, run } = turn;
  turn.pass.signals.skip_schema_extraction = true;
  if (plan && beginUndo(turn, plan, { text })) return 'runHasWork';
  delete run.stalled;
  return end(withWhatStands(turn, text));
}
