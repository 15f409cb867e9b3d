/** The rule action `SET_TASK`. */
import { answerFault } from '../calls/call-faults.ts';
import { describeFault } from '../calls/call-result.ts';
import { callOnce } from '../calls/calls.ts';
import { PHASES, type Rule } from '../contract/config.ts';
import { resumeYes } from '../run/confirmation.ts';
import { type StepOutcome } from '../turn/step.ts';
import { taskCall } from '../calls/task-call.ts';
import type { Turn } from '../turn/turn.ts';

export async function runTasks(turn: Turn, { id: ruleId, action }: Rule): Promise<StepOutcome> {
  if (action.kind !== 'SET_TASK') return;
  const { bean, methods } = action;
  for (const method of methods) {
    const call = taskCall(turn, `${bean}:${method}`, {
      step: `rule:${ruleId}:${method}`,
      origin: { kind: 'rule', id: ruleId },
    });
    const result = await callOnce(turn, call);
    if (result.kind !== 'succeeded') {
      turn.audit('SET_TASK_FAILED', { ruleId, beanName: bean, method, errorMessage: describeFault(result) });
      return answerFault(turn, result, { call }) ?? 'readyToAnswer';
    }
    turn.run.params.task_result = result.result;
  }
  turn.audit('SET_TASK', { ruleId, beanName: bean, beanMethodNames: methods.join(',') });
}

/** "Try again" does not match the rule whose task failed, so that rule is found from where the run stalled. */
export async function retryTasks(turn: Turn): Promise<StepOutcome> {
  const origin = turn.run.stalled?.call?.origin;
  if (origin?.kind !== 'rule') return;
  const rule = PHASES.flatMap((phase) => turn.config.rules[phase].rows).find(({ id }) => id === origin.id);
  if (!rule || turn.spentRules.has(rule.id)) return;
  turn.spentRules.add(rule.id);
  return (await runTasks(turn, rule)) ?? resumeYes(turn);
}
