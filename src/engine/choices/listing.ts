/** Which choices are on display. Each keeps its number, whichever page or tie it is shown in. */
import type { Payload } from '../contract/extensions.ts';
import type { Turn } from '../turn/turn.ts';
import { offersOfSlot, type Offer } from './offers.ts';

function pageOf({ run, settings }: Turn, all: Offer[]): { shown: Offer[]; more: boolean } {
  const { among, from } = run.listing!;
  const tied = among && new Set(among);
  const offers = tied ? all.filter(({ id }) => tied.has(id)) : all;
  const next = from + settings['turnkeep.choices.page-size'];
  return { shown: offers.slice(from, next), more: next < offers.length };
}

/** The offers for a slot that are on display. */
export function shownAmong(turn: Turn, slot: string, offers: Offer[]): Offer[] {
  return turn.run.listing?.slot === slot && turn.asked.includes(slot) ? pageOf(turn, offers).shown : [];
}

export function listedOffers(turn: Turn): { slot: string; shown: Offer[]; more: boolean } | undefined {
  const { listing } = turn.run;
  if (!listing || !turn.asked.includes(listing.slot)) return undefined;
  return { slot: listing.slot, ...pageOf(turn, offersOfSlot(turn, listing.slot)) };
}

/** After the last page comes the first of the whole list. */
export function turnPage(turn: Turn): void {
  const { slot, shown, more } = listedOffers(turn)!;
  if (more) turn.run.listing!.from += shown.length;
  else turn.run.listing = { slot, among: null, from: 0 };
}

/** Numbered lines, for channels that have no buttons. */
export function withListing(turn: Turn, payload: Payload): Payload {
  const listed =
    payload.type === 'TEXT' && turn.run.waiting.kind !== 'check' ? listedOffers(turn) : undefined;
  if (!listed) return payload;
  const lines = listed.shown.map(({ number, label }) => `${number}. ${label}`);
  return {
    ...payload,
    value: [payload.value, ...lines, ...(listed.more ? [turn.say('moreChoices')] : [])].join('\n'),
  };
}
