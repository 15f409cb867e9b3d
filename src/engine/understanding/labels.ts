import { fit, takesText } from './fit.ts';
import type { Mention } from './mentions.ts';
import { has, type Piece } from './pieces.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';

/** How many small words may stand between a slot's name and its value. */
export const REACH = 6;

const isSmall = (piece: Piece | undefined): boolean =>
  !piece?.names &&
  has(piece, 'link', 'filler', 'determiner', 'for', 'at', 'from', 'to', 'change', 'correctionCue');

/** The index of the nearest piece before `at` that is not a small word. */
export function headBefore(pieces: Piece[], at: number): number {
  let head = at - 1;
  while (head > at - REACH && isSmall(pieces[head])) head--;
  return head;
}

function narrow(mention: Mention, keep: (slot: Slot) => boolean): boolean {
  const kept = [...mention.fits].filter(([slot]) => keep(slot));
  if (kept.length) mention.fits = new Map(kept);
  return kept.length > 0;
}

/** The slots that a name means, together with the names just before it: "return" and "date". */
function namedSlots(pieces: Piece[], at: number): Slot[] {
  let slots = pieces[at]!.names!;
  for (let back = at - 1; back >= at - 2 && pieces[back]?.names && !pieces[back]!.used; back--) {
    const both = slots.filter((slot) => pieces[back]!.names!.includes(slot));
    if (both.length) [slots, pieces[back]!.used] = [both, true];
  }
  return slots;
}

/** Narrows a mention to the slots that the name before or after it means. */
export function bindLabel(scan: Scan, pieces: Piece[], at: number, mention: Mention): void {
  const value = mention.piece.value!;
  const head = headBefore(pieces, at);
  const before = pieces[head]?.names && !pieces[head].used ? pieces[head] : undefined;
  const between = pieces.slice(head + 1, at);
  const take = (index: number): boolean => {
    const slots = namedSlots(pieces, index);
    mention.labelled = narrow(mention, (slot) => slots.includes(slot));
    return (pieces[index]!.used = mention.labelled);
  };

  // "2 rooms" and "1234 is my id", but not the name in "1234 amount 500", which has its own value.
  let tail = at + 1;
  while (tail < at + 4 && has(pieces[tail], 'link', 'determiner', 'for') && !pieces[tail]!.names) tail++;
  if (pieces[tail]?.names) {
    let beyond = tail + 1;
    while (beyond < tail + REACH && (has(pieces[beyond], 'link') || pieces[beyond]?.names)) beyond++;
    const owner = pieces[beyond]?.value;
    const counted = tail === at + 1 && !before && pieces[beyond + 1]?.names && !pieces[beyond + 2]?.value;
    const wanted =
      owner &&
      pieces[tail]!.names!.some((slot) =>
        fit(scan, slot, owner, typed(scan, pieces[beyond]!.from, pieces[beyond]!.next)),
      );
    // "My 2 orders" gives no order number.
    const counts =
      tail === at + 1 && value.kind === 'quantity' && pieces[tail]!.names!.every(({ kind }) => kind === 'id');
    if (counts && !wanted && !before && mention.text.length < 3) return mention.fits.clear();
    if ((!wanted || counted) && (tail === at + 1 || !before) && take(tail)) return;
  }
  if (!before) return;

  // "A room for 2" counts people, not rooms.
  const bare = value.kind === 'quantity' && !value.unit;
  if (
    bare &&
    between.some((piece) => has(piece, 'for')) &&
    before.names!.every((slot) => slot.kind === 'number' && !slot.unit)
  ) {
    mention.fits.clear();
    return;
  }
  if (
    bare &&
    between.some((piece) => has(piece, 'at')) &&
    narrow(mention, ({ kind }) => kind === 'time') &&
    !before.names!.some(({ kind }) => kind === 'time')
  )
    return;
  const tight = between.every((piece) => has(piece, 'link', 'change'));
  const textual = before.names!.filter(takesText);
  if (take(head) || !tight || before.names!.length > 1) return;
  const slot = before.names![0]!;
  if (textual.length) {
    const text = mention.evident ? undefined : fit(scan, slot, { kind: 'text' }, mention.text);
    if (text) [mention.fits, mention.labelled, before.used] = [new Map([[slot, text]]), true, true];
  } else if (!mention.evident || !scan.situation.opening) {
    mention.fits = new Map([[slot, { kind: 'invalid', expected: slot.expected }]]);
    mention.labelled = before.used = true;
  }
}

/** Narrows a mention by the small word before it: "from", "to", "at", "in", "of". */
export function bindRole(pieces: Piece[], at: number, mention: Mention): void {
  let lead = at - 1;
  while (lead > at - 3 && has(pieces[lead], 'determiner')) lead--;
  const word = pieces[lead];
  if (has(word, 'at') && !mention.labelled) narrow(mention, ({ kind }) => kind === 'time');
  if (has(word, 'of', 'action', 'request') && !mention.labelled)
    narrow(mention, ({ kind }) => kind === 'number');
  if (has(word, 'in') && !mention.labelled && mention.piece.value!.kind === 'text') {
    if (!narrow(mention, ({ kind }) => kind === 'place')) mention.fits.clear();
    mention.evident = true;
  }
  const role = has(word, 'from') ? 'from' : has(word, 'to') ? 'to' : undefined;
  if (!role) return;
  // In "change it to X" the word marks no direction.
  const changes = pieces
    .slice(Math.max(0, lead - 4), lead)
    .findLast((piece) => has(piece, 'change', 'from') || piece.mark);
  if (role === 'to' && has(changes, 'change')) return;
  if (mention.labelled && mention.fits.size === 1) return;
  if (narrow(mention, (slot) => slot.role === role)) mention.evident = mention.directed = true;
  else if ([...mention.fits.keys()].some((slot) => slot.role)) narrow(mention, (slot) => !slot.role);
}
