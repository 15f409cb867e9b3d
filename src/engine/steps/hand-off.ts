import { isObject } from '../../data/json.ts';
import { idsIn } from '../choices/wishes.ts';
import { dropGuesses } from '../message/checks.ts';
import { doubtConfirmation } from '../run/confirmation.ts';
import { isUnderway } from '../run/flow-runs.ts';
import { cancelledRun } from '../message/cancelling.ts';
import { awaitedApprovals } from '../people/approvals.ts';
import { stop, type Step, type StepOutcome } from '../turn/step.ts';
import type { ConversationEvent } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { requestForPerson } from '../../language/index.ts';
import { readInRun } from '../message/situation.ts';
import { actsIn, askAgain, handOn } from './idle-run.ts';
import { withListing } from '../choices/listing.ts';
import { hasOpenQuestion } from '../people/attention.ts';
import { classify } from '../message/classify.ts';

/** Once a person has answered, no message reaches a flow, a rule or the model. Until then, flows go on working. */
export const handOff: Step = {
  name: 'HandOffStep',
  run(turn) {
    const { handoff } = turn.state;
    if (!handoff) return asksForPerson(turn) ? handOver(turn) : undefined;
    handoff.unanswered = true;
    // Once an operator has spoken, "cancel" may be an answer to them.
    if (handoff.operator === null) {
      if (asksForPerson(turn)) return keepForOperator(turn);
      const cancels = !hasOpenQuestion(turn.state) && actsIn(turn, turn.pass.text).includes('cancel');
      return cancels ? handBack(turn, 'USER') : undefined;
    }
    // The user was told that "cancel" takes such a request back, and another operator may be about to approve it.
    if (awaitedApprovals(turn.run).length > 0 && asksToCancel(turn)) return handOn(turn, 'cancel');
    return keepForOperator(turn);
  },
};

/** Whether a message that has been read is for the person who has yet to answer, and not for any flow. */
export function isForOperator(turn: Turn): boolean {
  const { state, pass } = turn;
  if (state.handoff?.operator !== null || hasOpenQuestion(turn.state)) return false;
  const { request, cancels, certain } = pass.understanding;
  const goesOn = certain && (pass.has('resume') || (pass.offersValues && !pass.reading.bare));
  const namesFlow = request?.candidates.length || classify(turn, pass.text).length > 0;
  return !namesFlow && !cancels && !(goesOn && isUnderway(turn.run));
}

export function keepForOperator(turn: Turn): StepOutcome {
  turn.audit('HANDOFF_MESSAGE');
  pauseQuestion(turn);
  return stop(turn, turn.state.handoff!.operator === null ? turn.say('handoffWaiting') : '');
}

/** An operator who speaks has the conversation, whether or not the user asked for one. */
export function operatorActs(turn: Turn, event: ConversationEvent & { kind: 'operator' }): StepOutcome {
  const { state } = turn;
  if (event.handBack) delete state.missedHandoff;
  if (event.handBack) return state.handoff ? handBack(turn, 'OPERATOR') : stop(turn, '');
  if (!state.handoff) begin(turn, 'OPERATOR');
  pauseQuestion(turn);
  state.handoff = { since: state.handoff!.since, operator: event.by, unanswered: false };
  return stop(turn, event.text);
}

/** The user is no longer kept waiting, and an operator can still take the request up. */
export function nobodyCame(turn: Turn): StepOutcome {
  const { state } = turn;
  state.missedHandoff = state.handoff!.since;
  turn.notice('nobodyCame');
  if (!hasOpenQuestion(turn.state)) return handBack(turn, 'TIMEOUT');
  // A flow is in mid-question, and an answer may be on its way.
  delete state.handoff;
  turn.audit('HANDOFF_ENDED', { by: 'TIMEOUT' });
  const value = state.clarification?.question ?? turn.run.waiting.question;
  return value ? stop(turn, withListing(turn, { type: 'TEXT', value }).value) : askAgain(turn);
}

function asksToCancel(turn: Turn): boolean {
  const { text } = turn.pass;
  return actsIn(turn, text).includes('cancel') || cancelledRun(turn, text) === turn.run;
}

function asksForPerson(turn: Turn): boolean {
  const { settings } = turn.active;
  if (!settings['turnkeep.handoff.enabled'] || turn.message.choiceId !== undefined) return false;
  const text = turn.secretText ?? turn.pass.text;
  if (settings['turnkeep.handoff.patterns'].some((matches) => matches(text))) return true;
  const request = requestForPerson(text, turn.active.lexicon);
  // A pack with an intent for these very words has its own way to a person.
  if (!request || turn.active.classify(request.words).length > 0) return false;
  const offers = (slot: string): boolean =>
    turn.form?.slot(slot)?.kind === 'choice' || turn.run.listing?.slot === slot;
  // "Agent" may be one of the choices that were just offered.
  const picks =
    request.bare &&
    turn.asked.some(offers) &&
    Object.values(readInRun(turn, text).values).some((value) => !isObject(value) || idsIn(value).length > 0);
  return !picks;
}

function handOver(turn: Turn): StepOutcome {
  begin(turn, 'USER');
  return stop(turn, turn.say('handoffStarted'));
}

function begin(turn: Turn, by: string): void {
  const { state, input, active } = turn;
  const givesUpAt = turn.after(active.settings['turnkeep.handoff.wait-minutes']) ?? undefined;
  state.handoff = { since: state.missedHandoff ?? input.now, operator: null, unanswered: true, givesUpAt };
  delete state.missedHandoff;
  pauseQuestion(turn);
  turn.audit('HANDOFF_STARTED', { by });
}

/** No question stays open: a "yes" or a code from now on is meant for the operator. */
function pauseQuestion({ state, run }: Turn): void {
  delete state.clarification;
  doubtConfirmation(run);
  dropGuesses(run);
  run.waiting.paused = true;
  if ('slots' in run.waiting) run.waiting.slots = [];
}

function handBack(turn: Turn, by: string): StepOutcome {
  delete turn.state.handoff;
  turn.audit('HANDOFF_ENDED', { by });
  if (!isUnderway(turn.run)) return stop(turn, turn.say('handedBack'));
  turn.notice('handedBack');
  return askAgain(turn);
}
