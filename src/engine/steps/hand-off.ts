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

/** While a person has the conversation, no message reaches a flow, a rule or the model. */
export const handOff: Step = {
  name: 'HandOffStep',
  run(turn) {
    const { handoff } = turn.state;
    if (!handoff) return asksForPerson(turn) ? handOver(turn) : undefined;
    // Once an operator has spoken, "cancel" may be an answer to them.
    if (handoff.operator === null && actsIn(turn, turn.pass.text).includes('cancel'))
      return handBack(turn, 'USER');
    handoff.unanswered = true;
    // The user was told that "cancel" takes such a request back, and another operator may be about to approve it.
    if (awaitedApprovals(turn.run).length > 0 && asksToCancel(turn)) return handOn(turn, 'cancel');
    turn.audit('HANDOFF_MESSAGE');
    return stop(turn, handoff.operator === null ? turn.say('handoffWaiting') : '');
  },
};

/** An operator who speaks has the conversation, whether or not the user asked for one. */
export function operatorActs(turn: Turn, event: ConversationEvent & { kind: 'operator' }): StepOutcome {
  if (event.handBack) return turn.state.handoff ? handBack(turn, 'OPERATOR') : stop(turn, '');
  if (!turn.state.handoff) begin(turn, 'OPERATOR');
  Object.assign(turn.state.handoff!, { operator: event.by, unanswered: false });
  return stop(turn, event.text);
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

/** No question stays open: a "yes" or a code from now on is meant for the operator. */
function begin(turn: Turn, by: string): void {
  const { state, run } = turn;
  state.handoff = { since: turn.input.now, operator: null, unanswered: true };
  delete state.clarification;
  doubtConfirmation(run);
  dropGuesses(run);
  if ('slots' in run.waiting) run.waiting.slots = [];
  turn.audit('HANDOFF_STARTED', { by });
}

function handBack(turn: Turn, by: string): StepOutcome {
  delete turn.state.handoff;
  turn.audit('HANDOFF_ENDED', { by });
  if (!isUnderway(turn.run)) return stop(turn, turn.say('handedBack'));
  turn.notice('handedBack');
  return askAgain(turn);
}
