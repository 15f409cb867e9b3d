/** Shares a message's runs of words out among the free-text slots. */
import type { Mark } from '../message/marks.ts';
import type { Scan } from '../message/scan.ts';
import { among } from '../values/fit.ts';
import { FRAMED, type Suit } from './suits.ts';

/**
 * Each run keeps the slots that it suits best, less those that another run suits better. One that is left with none is
 * no value after all. Runs that "from", "to" or a label frames never give way, as a message may deny or replace one.
 */
export function shareOut(scan: Scan, suitsOf: Map<Mark, Suit[]>): void {
  const all = [...suitsOf].flatMap(([mark, suits]) => suits.map((suit) => ({ mark, suit })));
  const taken = new Map<Suit['slot'], number>();
  const settled = new Map<Mark, number>();
  for (const { mark, suit } of all.sort((a, b) => b.suit.strength - a.suit.strength)) {
    const { slot, strength } = suit;
    const contrasted = scan.follows(mark.from, 'rejecting', 'or') || scan.is(mark.next, 'or');
    const outdone = strength < (taken.get(slot) ?? 0) && strength < FRAMED && !contrasted;
    if (outdone || strength < (settled.get(mark) ?? 0)) continue;
    const suits = suitsOf.get(mark)!;
    const tied =
      suits.filter((other) => other.strength === strength && other.slot.textKind !== 'lastName').length > 1;
    const loose =
      suit.loose ||
      (strength < suits[0]!.strength && !scan.asked.includes(slot)) ||
      (tied && strength < FRAMED && !suit.alone);
    const typed = scan.typed(mark.from, mark.next);
    const owner = slot.textKind === 'maker' || slot.textKind === 'person';
    mark.fits.set(
      slot,
      among(slot, [owner ? scan.lexicon.wordForms.withoutPossessive(typed) : typed], loose),
    );
    Object.assign(mark, { isText: true, evident: strength >= FRAMED });
    settled.set(mark, strength);
    if (!tied && !taken.has(slot)) taken.set(slot, strength);
  }
}
