import { fit, takesText, type Fit } from './fit.ts';
import { has, isUnknown, type Piece, type Value } from './pieces.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';

/** A value in the message, with what the words around it say about it. */
export interface Mention {
  piece: Piece;
  text: string;
  /** What it comes to in each slot that takes its sort, narrowed by any label or role word. */
  fits: Map<Slot, Fit>;
  labelled: boolean;
  /** Its unit or form says what it is, so it is more than a bare number or word. */
  evident: boolean;
  /** `old` is the X of "from X to Y", which may be the value that Y replaces. */
  stance?: 'negated' | 'old' | 'range';
  /** Words that the reader does not know stand next to it, and may say that it is something else. */
  strange: boolean;
}

/** How many small words may stand between a slot's name and its value. */
const REACH = 6;

const isSmall = (piece: Piece | undefined): boolean =>
  !piece?.names &&
  has(piece, 'link', 'filler', 'determiner', 'for', 'at', 'from', 'to', 'change', 'correctionCue');

/** The index of the nearest piece before `at` that is not a small word. */
function headBefore(pieces: Piece[], at: number): number {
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

function bindLabel(scan: Scan, pieces: Piece[], at: number, mention: Mention): void {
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
  } else if (!mention.evident || !mention.fits.size || between.length) {
    mention.fits = new Map([[slot, { kind: 'invalid', expected: slot.expected }]]);
    mention.labelled = before.used = true;
  }
}

function bindRole(pieces: Piece[], at: number, mention: Mention): void {
  let lead = at - 1;
  while (lead > at - 3 && has(pieces[lead], 'determiner')) lead--;
  const word = pieces[lead];
  if (has(word, 'at') && !mention.labelled) narrow(mention, ({ kind }) => kind === 'time');
  if (has(word, 'of') && !mention.labelled) narrow(mention, ({ kind }) => kind === 'number');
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
  if (narrow(mention, (slot) => slot.role === role)) mention.evident = true;
  else if ([...mention.fits.keys()].some((slot) => slot.role)) narrow(mention, (slot) => !slot.role);
}

function stanceOf(pieces: Piece[], at: number): Mention['stance'] {
  const head = headBefore(pieces, at);
  const word = pieces[pieces[head]?.names ? headBefore(pieces, head) : head];
  const changed = pieces.slice(head + 1, at).some((piece) => has(piece, 'change'));
  if (has(word, 'not', 'insteadOf') && !changed) {
    word!.used = true;
    return 'negated';
  }
  if (has(pieces[head], 'bound')) {
    pieces[head]!.used = true;
    return 'range';
  }
  return has(pieces[at - 1], 'from') && has(pieces[at + 1], 'to') && pieces[at + 2]?.value
    ? 'old'
    : undefined;
}

const isEvident = (value: Value): boolean =>
  value.kind === 'quantity' ? value.unit !== undefined : value.kind !== 'text' && value.kind !== 'code';

/** Whether two values with one word between them are offered as a span or a choice: "3 to 4", "Monday or Friday". */
function spans(scan: Scan, first: Mention, joint: Piece, second: Mention): boolean {
  const [a, b] = [first.piece.value!.kind, second.piece.value!.kind];
  if (a !== b && !(a === 'quantity' && (b === 'time' || b === 'date'))) return false;
  if (has(joint, 'or')) return true;
  if (has(joint, 'and')) return first.stance === 'range';
  const dash = /^[-–—]$/.test(scan.tokens[joint.from]!.key);
  const directed = [...second.fits.keys()].some(({ role }) => role === 'to');
  return (
    (dash || has(joint, 'to')) &&
    !directed &&
    first.stance !== 'old' &&
    a !== 'text' &&
    a !== 'code' &&
    a !== 'choice'
  );
}

/** "With breakfast", "no breakfast" and "breakfast: yes", for a boolean slot. */
function booleanMention(scan: Scan, pieces: Piece[], at: number): Mention | undefined {
  const piece = pieces[at]!;
  const slot = piece.names?.length === 1 && piece.names[0]!.kind === 'boolean' ? piece.names[0]! : undefined;
  if (!slot) return undefined;
  const answer = pieces[at + (has(pieces[at + 1], 'link') ? 2 : 1)];
  const word = has(answer, 'yes', 'no')
    ? answer
    : has(pieces[at - 1], 'with', 'without')
      ? pieces[at - 1]
      : undefined;
  if (!word || word.used) return undefined;
  piece.used = word.used = true;
  const fits = new Map<Slot, Fit>([[slot, { kind: 'value', value: has(word, 'yes', 'with') }]]);
  const negated = pieces.slice(Math.max(0, at - 4), at).some((before) => has(before, 'not'));
  return {
    piece,
    text: typed(scan, piece.from, piece.next),
    fits,
    labelled: true,
    evident: true,
    strange: false,
    stance: negated ? 'negated' : undefined,
  };
}

export function findMentions(scan: Scan, pieces: Piece[]): Mention[] {
  const mentions: Mention[] = [];
  for (const [at, piece] of pieces.entries()) {
    const { value } = piece;
    if (!value) {
      const flag = booleanMention(scan, pieces, at);
      if (flag) mentions.push(flag);
      continue;
    }
    const text = typed(scan, piece.from, piece.next);
    const fits = new Map<Slot, Fit>();
    for (const slot of scan.form?.slots ?? []) {
      const result = fit(scan, slot, value, text);
      if (result) fits.set(slot, result);
    }
    const mention: Mention = {
      piece,
      text,
      fits,
      labelled: false,
      evident: isEvident(value),
      strange: false,
    };
    const previous = mentions.at(-1);
    if (previous && previous.piece === pieces[at - 2] && spans(scan, previous, pieces[at - 1]!, mention)) {
      previous.stance = 'range';
      previous.text = typed(scan, previous.piece.from, piece.next);
      if (!previous.labelled) previous.fits = fits;
      piece.used = pieces[at - 1]!.used = true;
      continue;
    }
    mention.stance = stanceOf(pieces, at);
    bindLabel(scan, pieces, at, mention);
    bindRole(pieces, at, mention);
    const lead = pieces[at - 1];
    const subject = has(lead, 'link') && !has(lead, 'of', 'to') ? pieces[at - 2] : lead;
    const counts = value.kind === 'quantity' && value.digits !== undefined && isUnknown(pieces[at + 1]);
    mention.strange = !mention.labelled && value.kind === 'quantity' && (counts || isUnknown(subject));
    mentions.push(mention);
  }
  return mentions;
}
