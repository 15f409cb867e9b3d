import { doubtConfirmation, passConfirmation } from '../run/confirmation.ts';
import type { ConfirmStep } from '../contract/plan.ts';
import { findRecord, recordOf, repeatCalls, sealedSteps } from '../run/records.ts';
import { confirmationAddress } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';

/** `sealed` says that a write has followed this step, whose answer therefore stands whatever changes. */
export function confirm(
  turn: Turn,
  { address, state }: ConfirmStep,
  sealed: boolean,
): 'passed' | 'declined' | 'asking' {
  const { run } = turn;
  if (findRecord(run, address)?.declined) return 'declined';
  const passed = passConfirmation(turn, state, sealed);
  // A read or a proof of identity that was made for a "yes" ends with that "yes".
  const accepted = run.confirmations.map(({ acceptedTurn }) => acceptedTurn);
  repeatCalls(run, ({ made }) => {
    if (!made || made.acceptedTurn === null || (made.write && !made.transient)) return false;
    return !accepted.includes(made.acceptedTurn);
  });
  return passed ? 'passed' : 'asking';
}

/**
 * Records a "no" to a confirmation for which the plan has a branch. False if it has none, or if a write has been made
 * under an earlier "yes" to it, which that branch would deny.
 */
export function declineInPlan({ run, plan, message, awaits }: Turn): boolean {
  const address = confirmationAddress(run.state);
  if (awaits !== 'confirmation' || !plan?.confirms.get(run.state)?.declined || sealedSteps(run).has(address))
    return false;
  // Like a "yes", it answers only a question that its sender had seen. Otherwise that is asked again.
  const { shownTurn, slots } = run.confirmations.at(-1)!;
  if ((message.seenTurn ?? Infinity) >= (shownTurn ?? 0))
    recordOf(run, address).declined = Object.keys(slots);
  doubtConfirmation(run);
  return true;
}
