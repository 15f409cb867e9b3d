/** The packs' own steps and hooks, as the pipeline runs them. */
import { turnAccess } from './access.ts';
import { callOnce } from '../calls/calls.ts';
import { doubtConfirmation, reopenConfirmation } from '../run/confirmation.ts';
import type { CustomStep, Extensions, StepHook } from '../contract/extensions.ts';
import { storableText } from '../../data/json.ts';
import { stop, type Step, type StepOutcome } from './step.ts';
import { endGuard } from '../steps/end-guard.ts';
import { messageOf } from '../../data/errors.ts';
import type { Turn } from './turn.ts';

/** Throws if a custom step or a hook names a step that is not there. */
export function withPackSteps(builtIn: Step[], extensions: Extensions): Step[] {
  const steps = extensions.steps.reduce(withCustomStep, builtIn);
  const known = steps.map(({ name }) => name);
  for (const hook of extensions.hooks) {
    const stray = hook.steps?.find((name) => !known.includes(name));
    if (stray) throw new Error(`The hook ${hook.name} names ${stray}. The steps are ${known.join(', ')}.`);
  }
  return steps;
}

export async function runHooks(
  turn: Turn,
  hooks: StepHook[],
  phase: 'before' | 'after' | 'onError',
  cause?: unknown,
): Promise<void> {
  for (const hook of hooks) {
    try {
      await hook[phase]?.(turn.step, turnAccess(turn, callOnce), cause);
    } catch (error) {
      const errorMessage = storableText(messageOf(error));
      turn.audit('STEP_HOOK_ERROR', { step: turn.step, phase, hookClass: hook.name, errorMessage });
    }
  }
}

function withCustomStep(steps: Step[], custom: CustomStep): Step[] {
  const neighbour = 'before' in custom ? custom.before : custom.after;
  const at = steps.findIndex(({ name }) => name === neighbour) + ('before' in custom ? 0 : 1);
  const known = steps.map(({ name }) => name);
  if (!known.includes(neighbour) || at > known.indexOf(endGuard.name)) {
    const places = known.slice(0, known.indexOf(endGuard.name)).join(', ');
    throw new Error(`The step ${custom.name} cannot go next to ${neighbour}. It can go next to ${places}.`);
  }
  if (known.includes(custom.name)) throw new Error(`Two steps are named ${custom.name}.`);
  const run = async (turn: Turn): Promise<StepOutcome> => {
    const result = await custom.run(turnAccess(turn, callOnce));
    if (!result) return;
    // A "yes" that the step has turned down must not allow a write in a later turn.
    const unused = turn.run.confirmations.at(-1)?.acceptedTurn === turn.number && turn.writes.length === 0;
    if (unused) reopenConfirmation(turn);
    doubtConfirmation(turn.run);
    return stop(turn, storableText(result.reply));
  };
  return steps.toSpliced(at, 0, { name: custom.name, run });
}
