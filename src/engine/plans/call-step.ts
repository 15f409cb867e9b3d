import { scopeOf, type Scope } from '../../expressions/scope.ts';
import type { CallStep, Plan, Ruling } from '../contract/plan.ts';
import { recordOf, repeatCalls } from '../run/records.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { callInChain } from './chain-call.ts';
import { beginUndo } from './compensation.ts';
import { faulted, type Ending, type StepEnding } from './ending.ts';
import { callbackLocals, lateResult } from './late-answer.ts';
import { planCall, slotsBehind } from './plan-call.ts';
import { stopAt } from './rulings.ts';
import { forgetRefusals } from './attempts.ts';

/** Makes the calls side by side, and then judges them in the order written. `previous` is the last tool before them. */
export async function runCalls(
  turn: Turn,
  plan: Plan,
  steps: CallStep[],
  previous: string | undefined,
): Promise<StepEnding | undefined> {
  const disabled = steps.find(({ tool }) => !turn.config.toolByCode.has(tool));
  if (disabled) return faulted('UNKNOWN_TOOL', `The plan names ${disabled.tool}, which is disabled.`);
  const calls = steps.map((step) => {
    const tool = turn.config.toolByCode.get(step.tool)!;
    const call = planCall(turn, step.name, tool, step, callbackLocals(turn, step));
    if (step.transient) call.transient = true;
    return { tool, call };
  });
  const faults = await Promise.all(calls.map(({ tool, call }) => callInChain(turn, tool, call, previous)));
  for (const [index, step] of steps.entries()) {
    const fault = faults[index];
    const conditions = [step.when, ...step.stops.map(({ when }) => when)].flatMap((one) => one?.paths ?? []);
    if (conditions.length > 0) recordOf(turn.run, step.address).reads = slotsBehind(turn, conditions);
    const ending = fault ? judgeFault(turn, plan, step, fault) : judgeResult(turn, plan, step);
    if (ending) return ending;
  }
  return undefined;
}

function judgeResult(turn: Turn, plan: Plan, step: CallStep): StepEnding | undefined {
  const scope = templateScope(turn);
  const standing = step.wait ? lateResult(turn, step, step.wait.ms) : 'answered';
  if (standing === 'waiting') return { kind: 'waiting', text: step.wait!.waiting.render(scope) };
  // With no answer, nobody knows what the other side has done, so nothing is undone.
  if (standing === 'late') return stopAt(turn, step.wait!.late);
  const stop = step.stops.find(({ when, statuses }) => statuses.length === 0 && when?.test(scope));
  if (!stop) forgetRefusals(turn, step.secrets);
  return stop && refuse(turn, plan, step, stop, scope);
}

function judgeFault(turn: Turn, plan: Plan, step: CallStep, ending: Ending): StepEnding {
  if (ending.kind !== 'faulted' || ending.fault.kind !== 'failed') return ending;
  const { status, final, body = {} } = ending.fault.error;
  // In a stop for a status, the call's name stands for the body that came with it.
  const scope = scopeOf({ [step.name]: body }, templateScope(turn));
  const stop = step.stops.find(
    ({ statuses, when }) => statuses.includes(status ?? 0) && (when?.test(scope) ?? true),
  );
  if (stop) return refuse(turn, plan, step, stop, scope);
  if (final && turn.config.toolByCode.get(step.tool)!.safety !== 'read') {
    beginUndo(turn, plan, { text: turn.say('failedForGood') });
  }
  return ending;
}

/** A "no" that ends the plan undoes the writes before it. One that asks again leaves them. */
function refuse(turn: Turn, plan: Plan, step: CallStep, stop: Ruling, scope: Scope): StepEnding {
  const text = stop.answer.render(scope);
  if (stop.clear.length === 0 && beginUndo(turn, plan, { text, state: stop.state, refused: step.name })) {
    return { kind: 'stopped', answer: text };
  }
  // A write that was turned down did nothing, so it may be made again with other values.
  if (turn.config.toolByCode.get(step.tool)!.safety !== 'read' && stop.clear.length > 0)
    repeatCalls(turn.run, ({ address }) => address === step.address);
  return stopAt(turn, stop, text);
}
