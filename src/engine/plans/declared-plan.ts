import type { Plan, PlanStep } from '../plan.ts';
import { UnusableValue } from '../expressions/expression.ts';
import type { Turn } from '../turn.ts';
import { templateScope } from '../view.ts';
import { runCalls } from './call-step.ts';
import { undoWrites } from './compensation.ts';
import { faulted, type Ending } from './ending.ts';

/** Walks the plan from its first step. A step whose outcome still holds is passed without a call. */
export async function runPlan(turn: Turn, plan: Plan): Promise<Ending> {
  const { run } = turn;
  try {
    const ending = run.undoing ? undefined : await walk(turn, plan);
    return run.undoing ? await undoWrites(turn, plan, run.undoing) : ending!;
  } catch (error) {
    if (!(error instanceof UnusableValue)) throw error;
    // The reads are dropped, so that a retry asks again and does not judge the same answer.
    run.observations = run.observations.filter(({ write, as }) => write || !error.roots.includes(as!));
    return faulted('INVALID_TOOL_RESULT', error.message);
  }
}

async function walk(turn: Turn, plan: Plan): Promise<Ending> {
  const scope = templateScope(turn);
  const trail: string[] = [];
  for (const step of plan.steps) {
    if (step.when && !step.when.test(scope)) continue;
    const ending = await runStep(turn, plan, step, trail);
    if (ending) return ending;
  }
  return { kind: 'answered', answer: plan.answer?.render(scope) ?? '' };
}

function runStep(turn: Turn, plan: Plan, step: PlanStep, trail: string[]): Promise<Ending | undefined> {
  switch (step.kind) {
    case 'call':
      return runCalls(turn, plan, [step], trail);
    case 'parallel':
      return runCalls(
        turn,
        plan,
        step.calls.filter(({ when }) => when?.test(templateScope(turn)) ?? true),
        trail,
      );
  }
}
