/** What follows an operator's decision on a write that was held for approval. */
import { renewConfirmation } from '../run/confirmation.ts';
import { beginUndo } from '../plans/compensation.ts';
import { withWhatStands } from '../reply/what-stands.ts';
import { repeatCalls } from '../run/records.ts';
import type { FlowRun } from '../contract/state.ts';
import { type StepOutcome } from '../turn/step.ts';
import type { ConversationEvent } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { awaitedApprovals } from './approvals.ts';
import { end } from '../run/decision.ts';

type Verdict = ConversationEvent & { kind: 'approval' };

/** Gives the decision to the run, if the run waits for it. */
export function takeDecision(run: FlowRun, { approval: id, granted }: Verdict): boolean {
  const approval = awaitedApprovals(run).find((asked) => asked.id === id);
  if (approval && granted) approval.granted = true;
  return approval !== undefined;
}

/** The time that the operator took is not held against the user's "yes". */
export function onGranted(turn: Turn, { approval: id }: Verdict): void {
  const { run } = turn;
  turn.audit('APPROVAL_GRANTED');
  // In case a pack's step ends the turn before the write.
  run.waiting = { ...run.waiting, kind: 'retry', question: turn.say('offerRetry') };
  // The secret is long gone, so whatever sent it to the user is done again.
  if (run.approvals!.find((approval) => approval.id === id)!.takesSecret)
    repeatCalls(run, ({ made }) => made?.transient === true);
  renewConfirmation(turn);
  turn.notice('approved');
}

/** Ends the run, and undoes what can be undone. No rule runs, so none can report a success. */
export function onRefused(turn: Turn, { reason }: Verdict): StepOutcome {
  const { plan, run } = turn;
  turn.audit('APPROVAL_REFUSED');
  const text = turn.say('approvalRefused', { reason: reason ?? null });
  turn.pass.signals.skip_schema_extraction = true;
  if (plan && beginUndo(turn, plan, { text })) return 'runHasWork';
  delete run.stalled;
  return end(withWhatStands(turn, text));
}
