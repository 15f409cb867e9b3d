import { fit, type Fit } from './fit.ts';
import { bindLabel, bindRole, headBefore, REACH } from './labels.ts';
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
  /** "From" or "to" has picked its slot. */
  directed?: boolean;
  /** The words around it may say that it is something else, as in "I earn 50k" or "35 years old". */
  strange: boolean;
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
    // "Over 3 years" after an amount is the time that it is spread over.
    const [amount, span] = [pieces[head - 1]?.value, pieces[at]!.value];
    const lasting = span?.kind === 'quantity' && /^(day|week|month|year)$/.test(span.unit ?? '');
    if (has(pieces[head], 'spread') && amount?.kind === 'quantity' && lasting) {
      pieces[head]!.used = true;
      return undefined;
    }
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
  const lead = pieces[at - (has(pieces[at - 1], 'determiner') ? 2 : 1)];
  const word = has(answer, 'yes', 'no') ? answer : has(lead, 'with', 'without') ? lead : undefined;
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
    if (
      previous?.piece.value &&
      previous.piece === pieces[at - 2] &&
      spans(scan, previous, pieces[at - 1]!, mention)
    ) {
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
    const near = pieces.slice(Math.max(0, at - REACH), at);
    const clause = near.slice(near.findLastIndex((word) => word.mark || has(word, 'and', 'contrast')) + 1);
    const aside =
      has(pieces[at + 1], 'background') ||
      clause.findLast((word) => has(word, 'background', 'request', 'infinitive'))?.lists.has('background');
    const odd = value.kind === 'quantity' && (counts || isUnknown(subject) || aside === true);
    mention.strange = (odd && !mention.labelled) || clause.some((word) => has(word, 'not') && !word.used);
    mentions.push(mention);
  }
  return mentions;
}
