import { answerToCheck } from '../message/checks.ts';
import { readingForAudit } from '../message/audit-reading.ts';
import { asksForConfirmation, objectionToYes } from '../run/confirmation.ts';
import { understandByCode } from '../message/by-code.ts';
import { understandByModel, withoutYes } from '../message/by-model.ts';
import { readByModel } from '../message/model-reading.ts';
import { understood, type Understanding } from '../turn/pass.ts';
import { runRules } from '../rules/run-rules.ts';
import type { DialogueAct } from '../convengine/signals.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { isStall } from '../contract/waiting.ts';
import { isForOperator, keepForOperator } from './hand-off.ts';

const SETTLED = 0.95;
const UNSETTLED = 0.7;

/** Works out what the message means: by code where that is enough, and otherwise with one model call. */
export const dialogueAct: Step = {
  name: 'DialogueActStep',
  async run(turn) {
    const { pass, settings } = turn;
    const { signals } = pass;
    const code = understandByCode(turn);
    pass.understanding = code.understanding;
    pass.reading = code.reading;
    const unseen = isBeforeItsQuestion(turn);
    signals.dialogue_act = signals.dialogue_act_regex = actOf(turn, code.understanding);
    signals.dialogue_act_confidence = signals.dialogue_act_regex_confidence = code.settled
      ? SETTLED
      : UNSETTLED;

    const mode = settings['convengine.flow.dialogue-act.resolute'];
    const unsure = signals.dialogue_act_confidence < settings['convengine.flow.dialogue-act.llm-threshold'];
    const worthAsking =
      turn.input.hasModel &&
      !(unseen && code.reading.bare) &&
      pass.text.trim() !== '' &&
      turn.secretText === undefined &&
      turn.message.choiceId === undefined;
    if (worthAsking && (mode === 'LLM_ONLY' || (mode === 'REGEX_THEN_LLM' && unsure))) {
      const model = await readByModel(turn, 'understand');
      signals.dialogue_act_source = 'REGEX_FALLBACK';
      if (model) {
        pass.understanding = understandByModel(turn, code, model);
        if (Object.keys(model.values).length > 0) pass.modelValues = model;
        signals.dialogue_act = actOf(turn, pass.understanding);
        signals.dialogue_act_llm_candidate = actOf(turn, { ...model, acts: withoutYes(turn, model.acts) });
        signals.dialogue_act_confidence = signals.dialogue_act_llm_confidence = model.confidence;
        signals.standalone_query = signals.dialogue_act_llm_standalone_query = model.standaloneQuery;
        signals.dialogue_act_source = signals.dialogue_act_guard_applied ? 'REGEX_GUARD' : 'LLM';
      }
    }
    const settled = unseen && isBareAnswer(turn) ? askAgain(turn) : answerToCheck(turn, pass.understanding);
    if (settled !== pass.understanding) signals.dialogue_act = actOf(turn, (pass.understanding = settled));
    turn.audit('DIALOGUE_ACT_CLASSIFIED', {
      userText: pass.text,
      dialogueAct: signals.dialogue_act,
      acts: pass.understanding.acts,
      dialogueActConfidence: signals.dialogue_act_confidence,
      dialogueActSource: signals.dialogue_act_source,
      standaloneQuery: signals.standalone_query,
      dialogueActResolveMode: mode,
      ...readingForAudit(turn, code.reading),
    });
    if (isForOperator(turn)) return keepForOperator(turn);
    if (refusesYes(turn)) return 'readyToAnswer';
    if (asksToRetry(turn)) pass.retryOf = turn.run.stalled?.messageId ?? turn.message.id;
    return (await runRules(turn, 'POST_DIALOGUE_ACT')) ?? (refusesYes(turn) ? 'readyToAnswer' : undefined);
  },
};

/** Whether the message is known to have been sent before the open question could be seen. */
function isBeforeItsQuestion({ message, run, input }: Turn): boolean {
  return (
    message.seenTurn !== null && message.seenTurn < (run.waiting.askedIn ?? 0) && !input.state?.clarification
  );
}

/** Whether it gives a value that only the open question could make sense of. */
function isBareAnswer({ pass, message }: Turn): boolean {
  const { reading, understanding } = pass;
  const gives = pass.offersValues || Object.keys(understanding.guesses ?? {}).length > 0;
  const unplaced = reading.certainty === 'lost' && !reading.acts.includes('edit') && !understanding.request;
  return gives && (reading.bare || unplaced || message.choiceId !== undefined);
}

function askAgain(turn: Turn): Understanding {
  turn.notice('unseen');
  return understood({ certain: false });
}

export function asksToRetry({ awaits, pass }: Turn): boolean {
  const asks = pass.has('retry') || pass.signals.dialogue_act === 'AFFIRM';
  return isStall(awaits) && asks && !pass.offersValues && !pass.has('cancel');
}

/** A "yes" that does not count must not reach the rules either, or one of them could report a success. */
function refusesYes(turn: Turn): boolean {
  const { awaits } = turn;
  if (turn.pass.signals.dialogue_act !== 'AFFIRM') return false;
  const misplaced = (awaits === 'change' || awaits === 'slots') && asksForConfirmation(turn);
  const objection = awaits === 'confirmation' ? objectionToYes(turn) : misplaced && 'askingAgain';
  if (!objection) return false;
  turn.audit('CONFIRMATION_REJECTED', { reason: objection, seenTurn: turn.message.seenTurn });
  if (objection === 'expired' && turn.config.pendingActions.inForce(turn.run).length > 0) {
    turn.audit('PENDING_ACTION_LIFECYCLE', { event: 'EXPIRED', status: 'EXPIRED' });
  }
  turn.notice(objection);
  return true;
}

/** ConvEngine's single act for the message: the one that decides its route. */
function actOf(
  { run, pass, awaits }: Turn,
  { acts, values, doubts }: Pick<Understanding, 'acts' | 'values' | 'doubts'>,
): DialogueAct {
  const given = Object.keys(values);
  if (acts.includes('restart')) return 'RESET';
  if (given.length > 0 || doubts.length > 0) {
    return awaits === 'slots' && !given.some((name) => Object.hasOwn(run.slots, name)) ? 'ANSWER' : 'EDIT';
  }
  if (acts.includes('edit')) return 'EDIT';
  if (acts.includes('negate') || acts.includes('cancel')) return 'NEGATE';
  if (acts.includes('affirm') && !acts.includes('conditional')) return 'AFFIRM';
  if (acts.includes('question') || pass.text.trimEnd().endsWith('?')) return 'QUESTION';
  if (acts.includes('greeting') && acts.length === 1) return 'GREETING';
  return awaits !== 'nothing' && acts.length > 0 ? 'ANSWER' : 'NEW_REQUEST';
}
