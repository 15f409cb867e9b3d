/** A choice slot takes only an offered value. Whatever else names one is kept as a wish until the list is there. */
import { member, printed } from '../../expressions/scope.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { readOpening } from '../message/situation.ts';
import type { Wish } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { pickFrom, type Doubt, type Reading } from '../../language/index.ts';
import { offersOfSlot, type Offer } from './offers.ts';

/** How much of a message a run keeps, to search it for a choice. */
const KEPT_CHARACTERS = 500;

export const keptText = (text: string): string => text.slice(0, KEPT_CHARACTERS).toWellFormed();

function wishIn({ message }: Turn, given: Json): Wish {
  if (!isObject(given)) {
    const words = printed(given);
    return words && message.text.includes(words) ? { words, within: keptText(message.text) } : words;
  }
  return { ids: Array.isArray(given.ids) ? idsIn(given) : [printed(given.value)] };
}

/** Keeps what the user said of a choice. Where the list is `outdated`, and will be read again, ids mean nothing and the words are kept. */
export function wishFor(turn: Turn, slot: string, given: Json, outdated: boolean): void {
  const { run } = turn;
  const words = outdated ? member(given, 'words') : undefined;
  delete run.slots[slot];
  run.wishes = { ...run.wishes, [slot]: typeof words === 'string' ? words : wishIn(turn, given) };
}

/** The list settles what the reader could not. A slot that is only named, or denied, is chosen afresh. */
export function doubtsAsWishes(
  { plan }: Turn,
  values: JsonObject,
  doubts: Doubt[],
): { values: JsonObject; doubts: Doubt[] } {
  const aboutChoice = (doubt: Doubt): doubt is Doubt & { slot: string } =>
    'slot' in doubt && doubt.kind !== 'either' && plan?.choosing.has(doubt.slot!) === true;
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

/** The ids of the choices that a reading's value or guess for a slot names. */
export function idsIn(given: Json | undefined): string[] {
  return isObject(given) && Array.isArray(given.ids) ? given.ids.map(printed) : [];
}

/** Reads an earlier message again, now that the slot's list is there. */
export function readWithOffers(turn: Turn, text: string, slot: string, options: Offer[]): Reading {
  return readOpening(turn, text, { [slot]: { options, shown: [] } });
}

export function offersWished(turn: Turn, slot: string, wish: Wish, offers: Offer[]): Offer[] {
  const having = (ids: string[]): Offer[] => {
    const wanted = new Set(ids);
    return offers.filter(({ id }) => wanted.has(id));
  };
  if (typeof wish !== 'string') {
    if ('ids' in wish) return having(wish.ids);
    const ids = idsIn(readWithOffers(turn, wish.within, slot, offers).values[slot]);
    return ids.length > 0 ? having(ids) : offersWished(turn, slot, wish.words, offers);
  }
  const picked = pickFrom(wish, { options: offers, shown: [] }, turn.clock, turn.config.lexicon);
  return having(picked.length > 0 ? picked : [wish]);
}

/** Whether the value fits what has been chosen already. */
export function repeatsChoice(turn: Turn, slot: string, given: Json): boolean {
  if (!turn.plan?.choosing.has(slot) || !Object.hasOwn(turn.run.slots, slot)) return false;
  const wished = offersWished(turn, slot, wishIn(turn, given), offersOfSlot(turn, slot));
  return wished.some(({ id }) => id === printed(member(turn.run.slots[slot], 'value')));
}
