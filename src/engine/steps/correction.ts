import { checkNow } from '../message/checks.ts';
import { turnPage } from '../choices/listing.ts';
import { onlyOperatorHelps } from '../people/approvals.ts';
import { resend } from '../plans/collect-step.ts';
import { acceptConfirmation } from '../run/confirmation.ts';
import { isUnderway, switchTo } from '../run/flow-runs.ts';
import {
  askWhatToChange,
  cancelRun,
  goBack,
  repeatReply,
  reprompt,
  restartRun,
  skipSlots,
  takeLeave,
} from '../run/repairs.ts';
import { retryTasks } from '../rules/tasks.ts';
import type { RoutingDecision } from '../convengine/signals.ts';
import { helpText } from '../reply/help.ts';
import { slotSummary } from '../reply/showing.ts';
import { storeValues } from '../run/slots.ts';
import { type Step, type StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { asksToRetry } from './dialogue-act.ts';
import { wait } from '../run/decision.ts';

/** Routes a message that belongs to the current run: a yes, a no, an edit, a retry, or a way out. */
export const correction: Step = {
  name: 'CorrectionStep',
  async run(turn) {
    await switchTo(turn, turn.pass.understanding.cancels ?? turn.run);
    const { run, pass } = turn;
    const act = pass.signals.dialogue_act;
    if (pass.has('repeat') && !pass.offersValues && turn.state.lastReply) return repeatReply(turn);
    if (!isUnderway(run) && !pass.offersValues) return;
    if (!pass.understanding.understood) return checkNow(turn) ? undefined : reprompt(turn);
    run.misses = 0;

    if (run.stalled?.outcome === 'unknown' && ['EDIT', 'RESET', 'NEGATE'].includes(act))
      return wait(run, `${turn.say('changeWhileUnknown')} ${turn.say('outcomeUnknown')}`);
    if (pass.understanding.wants === 'more') return turnPage(turn);
    if (pass.understanding.wants === 'resend') return resend(turn);
    if (act === 'RESET') return await restartRun(turn);
    if (pass.has('cancel') && !pass.offersValues) return cancelRun(turn);
    if (pass.offersValues) return act === 'ANSWER' ? route(turn, 'HANDLE_AS_ANSWER') : await correct(turn);
    const earlier =
      pass.has('resume') && act !== 'AFFIRM' && !pass.understanding.request && turn.state.stack.at(-1);
    if (earlier) return await goBack(turn, earlier);
    if (asksToRetry(turn)) return onlyOperatorHelps(turn) ? 'readyToAnswer' : await retryStalled(turn);
    if (turn.awaits === 'confirmation' && act === 'AFFIRM') return confirm(turn);
    if (pass.has('cancelWhich')) return askWhichCancel(turn);
    if (pass.has('farewell') && act !== 'NEGATE' && !pass.understanding.request) return takeLeave(turn);
    if (pass.has('help') && !pass.understanding.request) return void turn.notices.push(helpText(turn));
    if (pass.has('nearYes') || pass.has('conditional')) pass.closing = 'answerYesOrNo';
    if (pass.has('conditional'))
      return turn.awaits === 'confirmation' ? turn.notice('conditional') : undefined;
    if (pass.has('skip')) return skipSlots(turn);
    if (act === 'EDIT' || act === 'NEGATE') return askWhatToChange(turn);
  },
};

function askWhichCancel(turn: Turn): void {
  turn.notice('twoMeanings');
  turn.pass.closing = 'whichCancel';
}

/** Has the rest of the turn make the call at which the run stalled, under the key that it had. */
export async function retryStalled(turn: Turn): Promise<StepOutcome> {
  turn.pass.retryOf ??= turn.run.stalled?.messageId;
  route(turn, 'RETRY_IN_PLACE');
  return await retryTasks(turn);
}

function confirm(turn: Turn): void {
  acceptConfirmation(turn);
  route(turn, 'PROCEED_CONFIRMED');
}

/** Applies an edit. Where the state does not allow one in place, extraction takes the values like any others. */
async function correct(turn: Turn): Promise<StepOutcome> {
  const { pass, run, interaction } = turn;
  if (interaction.mode !== 'NORMAL' && turn.awaits !== 'slots' && !interaction.allows.includes('edit'))
    return;
  const changed = await storeValues(turn, pass.understanding.values, pass.understanding.doubts);
  pass.signals.correction_applied = changed.length > 0;
  pass.signals.correction_target_field = changed.join(',') || null;
  for (const field of changed) {
    const details = { routingDecision: 'APPLY_CORRECTION', field, value: run.slots[field] ?? null };
    turn.audit('CORRECTION_STEP_CORRECTION_PATCH_APPLIED', details, {
      determinant: 'CORRECTION_PATCH_APPLIED',
    });
  }
  // A confirmation shows the new value. A question about other slots does not.
  const filled = changed.filter((name) => Object.hasOwn(run.slots, name));
  if (filled.length > 0 && turn.missing.length > 0)
    turn.notice('updated', { values: slotSummary(turn, filled) });
  route(turn, 'APPLY_CORRECTION');
}

const STAGES: Partial<Record<RoutingDecision, string>> = {
  PROCEED_CONFIRMED: 'CONFIRM_ACCEPT',
  RETRY_IN_PLACE: 'RETRY_REQUESTED',
};

function route(turn: Turn, routingDecision: RoutingDecision): void {
  const { signals } = turn.pass;
  signals.routing_decision = routingDecision;
  signals.skip_intent_resolution = true;
  signals.skip_schema_extraction ||= routingDecision !== 'HANDLE_AS_ANSWER';
  const determinant = STAGES[routingDecision];
  if (determinant) turn.audit(`CORRECTION_STEP_${determinant}`, { routingDecision }, { determinant });
  turn.audit('ROUTING_DECISION', { routingDecision });
}
