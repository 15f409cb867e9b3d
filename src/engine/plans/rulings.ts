import type { Ruling } from '../contract/plan.ts';
import { isSecret } from '../masking/secrets.ts';
import { clearSlots } from '../run/slots.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import type { StepEnding } from './ending.ts';
import { countRefusal } from './attempts.ts';

/** Ends the walk at a business "no". `answer` is its text, where that has been rendered already. */
export function stopAt(
  turn: Turn,
  ruling: Ruling,
  answer = ruling.answer.render(templateScope(turn)),
): StepEnding {
  const { run } = turn;
  const { clear, state } = ruling;
  delete run.stalled;
  for (const name of clear) countRefusal(turn, name);
  clearSlots(turn, clear);
  // A wrong code leaves the "yes" standing. Any other value, confirmed afresh, is a new request with its own key.
  if (clear.some((name) => !isSecret(turn, name))) {
    run.confirmations = run.confirmations.filter(({ acceptedTurn }) => acceptedTurn !== null);
  }
  // A plan that has a last state goes on by itself. Any other hands back to the rules.
  if (clear.length > 0 && !state && turn.plan?.state) return { kind: 'again', ruling, answer };
  if (clear.length > 0) turn.notices.push(answer);
  // With no state to go to, the rules would take the stop for the end of the plan.
  return state || clear.length > 0
    ? { kind: 'stopped', answer, state }
    : { kind: 'abandoned', status: 'STOPPED', text: answer };
}
