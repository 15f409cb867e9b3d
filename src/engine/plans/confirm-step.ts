import { doubtConfirmation, passConfirmation } from '../confirmation.ts';
import { changeState } from '../flow-runs.ts';
import type { ConfirmStep } from '../plan.ts';
import type { Turn } from '../turn.ts';
import { forgetCall } from './rulings.ts';

export function confirm(turn: Turn, { state }: ConfirmStep): 'passed' | 'declined' | 'asking' {
  const { run } = turn;
  if (run.declined?.includes(state)) return 'declined';
  const passed = passConfirmation(turn, state);
  // Proof of identity was given for a "yes", and ends with it.
  const accepted = run.confirmations.map(({ acceptedTurn }) => acceptedTurn);
  for (const { step, transient, acceptedTurn } of run.observations) {
    if (transient && acceptedTurn !== null && !accepted.includes(acceptedTurn)) forgetCall(turn, step);
  }
  if (passed) return 'passed';
  changeState(turn, state);
  return 'asking';
}

/** Notes a "no" to a confirmation for which the plan has a branch. False if it has none. */
export function declineInPlan({ run, plan, message }: Turn): boolean {
  if (run.awaiting !== 'confirmation' || !plan?.declinable.has(run.state)) return false;
  // Like a "yes", it answers only a question that its sender had seen. Otherwise that is asked again.
  const { shownTurn } = run.confirmations.at(-1)!;
  if ((message.seenTurn ?? Infinity) >= (shownTurn ?? 0)) run.declined = [...(run.declined ?? []), run.state];
  doubtConfirmation(run);
  return true;
}
