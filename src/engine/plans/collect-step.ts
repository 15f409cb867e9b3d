import { momentsOf } from '../../language/index.ts';
import { keepGuesses } from '../message/checks.ts';
import { offersFor, type Offer } from '../choices/offers.ts';
import { idsIn, offersWished, readWithOffers } from '../choices/wishes.ts';
import { UnusableValue } from '../../expressions/expression.ts';
import { member, printed } from '../../expressions/scope.ts';
import type { ChoiceStep, CollectStep, Plan } from '../contract/plan.ts';
import { findRecord, frozenSlots, recordOf, repeatCalls, sealedSteps } from '../run/records.ts';
import { hasPassed } from '../run/slot-order.ts';
import { clearSlots } from '../run/slots.ts';
import type { Turn } from '../turn/turn.ts';
import type { StepEnding } from './ending.ts';
import { slotsBehind } from './plan-call.ts';
import { stopAt } from './rulings.ts';
import { hasNoAttemptsLeft } from './attempts.ts';

/** Halts the plan until the step's slots are filled. */
export function collect(turn: Turn, plan: Plan, step: CollectStep): StepEnding | undefined {
  const { run } = turn;
  const { slots, optional, attempts } = step;
  const ending = step.choices && choose(turn, step as ChoiceStep);
  if (ending) return ending;
  const open = turn.unfilled(slots, optional).filter((slot) => !wasUsed(turn, plan, slot));
  if (open.length === 0) return undefined;
  if (hasNoAttemptsLeft(turn, step, open)) {
    turn.notices.length = 0;
    return stopAt(turn, attempts!.then);
  }
  run.collecting = { slots: open, optional, of: slots.length };
  return { kind: 'asking', state: step.state };
}

/** Has the plan send the value again, if the step allows it. */
export function resend(turn: Turn): void {
  const { run } = turn;
  const allowed = turn.plan?.resendable.get(turn.asked[0]!);
  const sender = allowed && !sealedSteps(run).has(allowed.step) && recordOf(run, allowed.step);
  if (!sender || (sender.resends ?? 0) >= allowed.max) return turn.notice('noMoreResends');
  sender.resends = (sender.resends ?? 0) + 1;
  repeatCalls(run, (record) => record === sender);
  turn.pass.resent = true;
}

/** A secret is gone after its turn, and is asked for again only if a call still needs it. */
function wasUsed({ run, config }: Turn, plan: Plan, slot: string): boolean {
  const users = plan.calls.filter(({ secrets }) => secrets.includes(slot));
  // Finding out about a write takes no secret where nothing is sent: it is settled, or may be sent only once.
  const made = users.filter(
    ({ name, tool }) =>
      findRecord(run, name)?.made ||
      (run.stalled?.outcome === 'unknown' &&
        run.stalled.call?.step === name &&
        (run.stalled.settled || config.toolByCode.get(tool)?.safety === 'once')),
  );
  return (
    made.length > 0 &&
    users.every((call) => made.includes(call) || (call.when && run.stalled?.call?.step !== call.name))
  );
}

/** Fills the slot if just one offer fits what the user has said, and otherwise sets out the list to show. */
function choose(turn: Turn, { slots: [slot = ''], choices, optional }: ChoiceStep): StepEnding | undefined {
  const { run } = turn;
  const fixed = Object.hasOwn(run.slots, slot) && frozenSlots(run).includes(slot);
  if (fixed || (optional && run.skipped.includes(slot))) return undefined;
  const offers = offersFor(turn, choices);
  const sources = choices.from.paths.map(([root]) => root!);
  if (!offers) throw new UnusableValue(`${choices.from.source} is not a list.`, sources);
  const noteSources = (): void => {
    run.chosenFrom = { ...run.chosenFrom, [slot]: slotsBehind(turn, choices.from.paths) };
  };
  const take = ({ held }: Offer): undefined => {
    run.slots[slot] = held;
    noteSources();
    if (run.listing?.slot === slot) delete run.listing;
  };
  if (Object.hasOwn(run.slots, slot)) {
    const standing = offers.find(({ id }) => id === printed(member(run.slots[slot], 'value')));
    if (standing) return take(standing);
    clearSlots(turn, [slot]);
    turn.notice('noLongerOffered');
  }
  if (offers.length === 0) {
    noteSources();
    if (optional && !choices.empty) return void run.skipped.push(slot);
    return stopAt(
      turn,
      choices.empty ?? { answer: turn.config.wording.noChoices, state: undefined, clear: [] },
    );
  }

  const wish = run.wishes?.[slot];
  delete run.wishes?.[slot];
  const request = unsearchedRequest(turn, slot);
  const wished =
    wish === undefined ? fromRequest(turn, slot, request, offers) : offersWished(turn, slot, wish, offers);
  const days = slotsBehind(turn, choices.from.paths).map((name) => turn.form?.slot(name));
  const isOver = (offer: Offer): boolean =>
    momentsOf(offer, turn.timeZone).some(
      (moment) => moment.includes(':') && days.some((day) => hasPassed(turn, day, run.slots, moment)),
    );
  const fitting = wished.filter((offer) => !isOver(offer));
  if (fitting.length === 1) return take(fitting[0]!);
  const listing = run.listing?.slot === slot;
  // The only choice needs no question, as the confirmation shows it; unless the user has asked for another.
  if (offers.length === 1 && wish === undefined && !listing && !optional && !isOver(offers[0]!))
    return take(offers[0]!);
  if (wished.length > 0 && fitting.length === 0) turn.notice('passed', { value: wished[0]!.label });
  else if (wish) turn.notice(fitting.length > 0 ? 'severalFit' : 'notOffered');
  if (fitting.length > 0 || !listing)
    run.listing = { slot, from: 0, among: fitting.length > 0 ? fitting.map(({ id }) => id) : null };
  return undefined;
}

/** The message that began the run, the first time that a list asks for it. */
function unsearchedRequest({ run: { opening } }: Turn, slot: string): string | undefined {
  if (!opening || opening.tried.includes(slot)) return undefined;
  opening.tried.push(slot);
  return opening.text;
}

/** The choices that the request surely names. One that it only seems to name is checked first. */
function fromRequest(turn: Turn, slot: string, request: string | undefined, offers: Offer[]): Offer[] {
  if (request === undefined) return [];
  const { values, guesses } = readWithOffers(turn, request, slot, offers);
  if (Object.hasOwn(guesses, slot) && offers.length > 1) keepGuesses(turn, { [slot]: guesses[slot]! });
  return offersWished(turn, slot, { ids: idsIn(values[slot]) }, offers);
}
