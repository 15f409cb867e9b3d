/** A choice slot takes only an offered value. Whatever else names one is kept as a wish until the list is there. */
import { member, printed } from '../expressions/scope.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import type { Wish } from '../state.ts';
import type { Turn } from '../turn.ts';
import type { Doubt } from '../understanding/reading.ts';
import { offersOfSlot, type Offer } from './offers.ts';
import { extending, pick } from './pick.ts';

/** How much of a message a run keeps, to search it for a choice. */
const KEPT_CHARACTERS = 500;

export const keptText = (text: string): string => text.slice(0, KEPT_CHARACTERS).toWellFormed();

function wishIn({ message }: Turn, given: Json): Wish {
  if (!isObject(given)) {
    const words = printed(given);
    return words && message.text.includes(words) ? { words, within: keptText(message.text) } : words;
  }
  return { ids: Array.isArray(given.ids) ? given.ids.map(printed) : [printed(given.value)] };
}

export function wishFor(turn: Turn, slot: string, given: Json): void {
  const { run } = turn;
  delete run.slots[slot];
  run.wishes = { ...run.wishes, [slot]: wishIn(turn, given) };
}

/** The list settles what the reader could not. A slot that is only named, or denied, is chosen afresh. */
export function doubtsAsWishes(
  { plan }: Turn,
  values: JsonObject,
  doubts: Doubt[],
): { values: JsonObject; doubts: Doubt[] } {
  const aboutChoice = (doubt: Doubt): doubt is Doubt & { slot: string } =>
    'slot' in doubt && plan?.choosing.has(doubt.slot!) === true;
  const wishes = doubts
    .filter(aboutChoice)
    .map(
      (doubt) =>
        [doubt.slot, doubt.kind === 'invalid' || doubt.kind === 'ambiguous' ? doubt.text : ''] as const,
    );
  return {
    values: { ...Object.fromEntries(wishes), ...values },
    doubts: doubts.filter((doubt) => !aboutChoice(doubt)),
  };
}

export function offersWished(turn: Turn, slot: string, wish: Wish, offers: Offer[]): Offer[] {
  if (typeof wish !== 'string') {
    if ('ids' in wish) return offers.filter(({ id }) => wish.ids.includes(id));
    const longer = extending(wish.words, wish.within, offers);
    return longer.length > 0 ? longer : offersWished(turn, slot, wish.words, offers);
  }
  const picked = pick(turn, slot, wish, offers);
  return picked?.kind === 'named' && picked.offers.length > 0
    ? picked.offers
    : offers.filter(({ id }) => id === wish);
}

/** Whether the value fits what has been chosen already. */
export function repeatsChoice(turn: Turn, slot: string, given: Json): boolean {
  if (!turn.plan?.choosing.has(slot) || !Object.hasOwn(turn.run.slots, slot)) return false;
  const wished = offersWished(turn, slot, wishIn(turn, given), offersOfSlot(turn, slot));
  return wished.some(({ id }) => id === printed(member(turn.run.slots[slot], 'value')));
}
