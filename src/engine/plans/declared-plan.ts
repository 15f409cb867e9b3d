import type { Plan, PlanStep, PlanStop, Tool } from '../config.ts';
import { UnusableValue } from '../expressions/expression.ts';
import { changeState } from '../flow-runs.ts';
import { clearSlots } from '../slots.ts';
import type { Call } from '../state.ts';
import type { Turn } from '../turn.ts';
import { templateScope } from '../view.ts';
import { withSlots } from './bind-arguments.ts';
import { callInChain } from './chain-call.ts';
import { faulted, type Ending } from './ending.ts';

/** Walks the plan from its first step. A step whose observation still holds is passed without a call. */
export async function runPlan(turn: Turn, plan: Plan): Promise<Ending> {
  const scope = templateScope(turn);
  let previous: string | undefined;
  try {
    for (const step of plan.steps) {
      if (step.when && !step.when.test(scope)) continue;
      const tool = turn.config.toolByCode.get(step.tool);
      if (!tool) return faulted('UNKNOWN_TOOL', `The plan names ${step.tool}, which is disabled.`);
      const ending = await callInChain(turn, tool, callOf(turn, step, tool), previous);
      const status =
        ending?.kind === 'faulted' && ending.fault.kind === 'failed' && ending.fault.error.status;
      const stop = step.stops.find(({ when, statuses }) =>
        ending ? statuses.includes(status || 0) : when?.test(scope),
      );
      if (stop) return stopAt(turn, stop);
      if (ending) return ending;
      previous = tool.code;
    }
    return { kind: 'answered', answer: plan.answer?.render(scope) ?? '' };
  } catch (error) {
    if (!(error instanceof UnusableValue)) throw error;
    // The reads are dropped, so that a retry asks again and does not judge the same answer.
    turn.run.observations = turn.run.observations.filter(
      ({ write, as }) => write || !error.roots.includes(as!),
    );
    return faulted('INVALID_TOOL_RESULT', error.message);
  }
}

function callOf(turn: Turn, step: PlanStep, tool: Tool): Call {
  const named = { kind: 'tool' as const, name: tool.code, step: step.name, as: step.name };
  const { slots, observations } = turn.run;
  if (!step.args) return { ...named, args: withSlots(turn, tool, {}, true), uses: Object.keys(slots) };
  const scope = templateScope(turn);
  const args = step.args.flatMap(([key, expression]) => {
    const value = expression.evaluate(scope);
    if (value === undefined) throw new UnusableValue(`Nothing provides ${expression.source}.`, []);
    return value === null ? [] : [[key, value] as const];
  });
  const uses = step.args
    .flatMap(([, { paths }]) => paths.map(([root, key]) => (SLOT_HOLDERS.has(root!) ? key : root)))
    .flatMap((root) =>
      root === undefined ? Object.keys(slots) : (observations.find(({ as }) => as === root)?.uses ?? [root]),
    );
  return { ...named, args: Object.fromEntries(args), uses: [...new Set(uses)] };
}

const SLOT_HOLDERS = new Set(['context', 'slots', 'schema_json']);

function stopAt(turn: Turn, stop: PlanStop): Ending {
  const answer = stop.answer.render(templateScope(turn));
  delete turn.run.stalled;
  clearSlots(turn, stop.clear);
  if (stop.clear.length > 0) {
    turn.notices.push(answer);
    // The same values, confirmed afresh, are then a new request with a key of its own.
    turn.run.confirmations = turn.run.confirmations.filter(({ acceptedTurn }) => acceptedTurn !== null);
  }
  if (stop.state) changeState(turn, stop.state);
  return { kind: 'stopped', answer };
}
