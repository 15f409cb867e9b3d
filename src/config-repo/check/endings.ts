/** Names the steps of a plan whose effect on finished writes the author may not have meant. */
import type { CallStep, Plan, PlanStep } from '../../engine/index.ts';
import { rootsOf } from '../compile/transient.ts';
import type { Review } from './review.ts';

export function checkEndings(review: Review): void {
  for (const { id, plan } of review.config.planners.rows) {
    if (!plan) continue;
    const warn = (code: string, message: string): void =>
      review.warn(code, { table: 'ce_mcp_planner', id }, message);
    undoableAfter(plan, plan.steps, undefined, warn);
    for (const sender of plan.calls.filter(({ seals, transient }) => seals && transient === undefined)) {
      const proof = plan.calls.find((call) => call.transient && rootsOf(call).includes(sender.name));
      if (proof)
        warn(
          'MAY_BE_TRANSIENT',
          `The transient call ${proof.name} takes the result of the write ${sender.name}. If that only sends a code, give it "transient: true", and otherwise "transient: false".`,
        );
    }
  }
}

/** Warns of each ending that follows a write with `compensate`, and gives such a write that the steps can leave behind. */
function undoableAfter(
  plan: Plan,
  steps: PlanStep[],
  before: CallStep | undefined,
  warn: (code: string, message: string) => void,
): CallStep | undefined {
  let write = before;
  for (const step of steps) {
    if (step.kind === 'call' && step.undo) write = step;
    else if (step.kind === 'confirm') undoableAfter(plan, step.declined ?? [], write, warn);
    else if (step.kind === 'branch')
      write = [step.then, step.else].map((arm) => undoableAfter(plan, arm, write, warn)).find(Boolean);
    else if (step.kind === 'say' && step.state) {
      if (write && !step.outcome && step.state !== plan.state)
        warn(
          'ENDING_KEEPS_WRITE',
          `The ending "${step.text.source}" counts as a success, so ${write.name} is not undone. Write "end: failure" to undo it, or "end: success" to keep it. In a plan's row the key is "outcome".`,
        );
      if (!step.when) return undefined;
    }
  }
  return write;
}
