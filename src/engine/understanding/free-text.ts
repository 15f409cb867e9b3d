import { takesText } from './fit.ts';
import { has, isUnknown, NO_LISTS, type Piece } from './pieces.ts';
import type { Passage } from './questions.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { touches } from './tokens.ts';

const MAX_NAME_WORDS = 5;
const MAX_ANSWER_WORDS = 12;

const capitalised = (scan: Scan, piece: Piece): boolean => /^\p{Lu}./u.test(scan.tokens[piece.from]!.text);

const isWord = (scan: Scan, piece: Piece | undefined): piece is Piece =>
  isUnknown(piece) && scan.tokens[piece!.from]!.kind === 'word';

/** The index after the name that starts at `at`: unknown words, and known ones that are written as part of it. */
function nameEnd(scan: Scan, pieces: Piece[], at: number): number {
  const cased = capitalised(scan, pieces[at]!);
  let end = at;
  for (let piece = pieces[end]; piece && !piece.mark; piece = pieces[++end]) {
    const hyphen = scan.tokens[piece.from]!.key === '-' && touches(scan.tokens, piece.from);
    const opensValue =
      piece.names &&
      (has(pieces[end + 1], 'link') || pieces[end + 1]?.value || isWord(scan, pieces[end + 1]));
    const written = cased && capitalised(scan, piece) && !piece.value && !(opensValue && end > at);
    if (!hyphen && !written && !(isWord(scan, piece) && !cased)) break;
  }
  return end;
}

/** Whether the words around a run of unknown words show that it is a text slot's value. */
function offered(scan: Scan, pieces: Piece[], at: number, end: number, changing: boolean): boolean {
  const { situation, form } = scan;
  const asked = (slot: Slot): boolean => situation.asked.includes(slot.name);
  const slots = form!.slots.filter(takesText);
  const [before, after] = [pieces[at - 1], pieces[end]];
  const cased = capitalised(scan, pieces[at]!) && pieces[at]!.from > 0;
  const closed = !after || after.mark || has(after, 'and');
  const then = pieces[end + 1];
  const joined = has(after, 'to', 'from', 'at', 'for', 'in', 'filler', 'change', 'thanks', 'insteadOf');
  const leadsOn = has(after, 'to', 'from', 'insteadOf') || !isUnknown(then) || situation.opening;
  if (end - at > MAX_NAME_WORDS || !(closed || after.names || (joined && leadsOn))) return false;
  if (after?.names && !then) return false;

  const linked = has(before, 'link');
  const label = pieces[at - (linked ? 2 : 1)]?.names?.filter(takesText) ?? [];
  if (label.length) {
    const explicit = scan.tokens[before!.from]!.kind === 'symbol' || (changing && has(before, 'to'));
    if (cased || explicit || label.some(asked)) return true;
  }
  const role = has(before, 'from') ? 'from' : has(before, 'to') ? 'to' : undefined;
  if (role && slots.some((slot) => slot.role === role)) {
    const paired =
      role === 'from' ? has(after, 'to') : has(pieces[at - 3], 'from') || has(pieces[at - 4], 'from');
    return cased || paired || (end === at + 1 && Boolean(closed));
  }
  if (has(before, 'in')) return cased && slots.some(({ kind }) => kind === 'place');
  const alone = (!before || before.mark || has(before, 'and')) && closed;
  return Boolean(alone) && pieces.length > end - at && situation.asked.length > 1 && slots.some(asked);
}

/** The pieces, with each run of words that is offered as a text value made into one. */
export function withTextValues(scan: Scan, pieces: Piece[]): Piece[] {
  if (!scan.form?.slots.some(takesText)) return pieces;
  const changing = pieces.some((piece) => has(piece, 'change'));
  const result: Piece[] = [];
  for (let at = 0; at < pieces.length;) {
    const piece = pieces[at]!;
    const proper =
      has(piece, 'filler') && capitalised(scan, piece) && has(pieces[at - 1], 'link', 'from', 'in');
    const starts = isWord(scan, piece) || (proper && isWord(scan, pieces[at + 1]));
    const end = starts ? Math.max(nameEnd(scan, pieces, at), at + 1) : at + 1;
    if (starts && offered(scan, pieces, at, end, changing)) {
      result.push({
        from: piece.from,
        next: pieces[end - 1]!.next,
        lists: NO_LISTS,
        value: { kind: 'text' },
      });
    } else for (let index = at; index < end; index++) result.push(pieces[index]!);
    at = end;
  }
  return result;
}

/** The message as the answer for the one text slot that was asked, unless it seems to be something else. */
export function plainAnswer(scan: Scan, passages: Passage[], slot: Slot): string | undefined {
  if (passages.some(({ kind, ending }) => kind !== 'statement' || ending.includes('?'))) return undefined;
  const pieces = passages.flatMap((passage) => passage.pieces);
  const other = pieces.some((piece, at) => {
    const follower = pieces[at + 1];
    if (
      piece.names &&
      !piece.names.includes(slot) &&
      (follower?.value || has(follower, 'link') || isUnknown(follower))
    )
      return true;
    if (has(piece, 'from', 'to') && slot.role && at < pieces.length - 1) return true;
    if (piece.value) return piece.value.kind === 'email';
    if (at > 0 && capitalised(scan, piece)) return false;
    if (
      has(
        piece,
        'request',
        'proposal',
        'change',
        'correctionCue',
        'hesitation',
        'condition',
        'cancel',
        'restart',
      )
    )
      return true;
    if (
      at === 0 &&
      has(piece, 'action', 'no', 'not', 'yes') &&
      (follower?.mark || has(follower, 'determiner'))
    )
      return true;
    return slot.kind === 'place' && has(piece, 'not', 'no', 'or', 'vague');
  });
  // "Block my card" orders something, whatever its verb.
  if (
    other ||
    (isUnknown(pieces[0]) && !capitalised(scan, pieces[1] ?? pieces[0]!) && has(pieces[1], 'determiner'))
  )
    return undefined;

  // Drops "it's" or "my city is" before the answer, and "please" or "thanks" after it.
  const isLeadIn = (piece: Piece): boolean =>
    Boolean(piece.mark) ||
    has(piece, 'filler', 'determiner', 'link', 'greeting') ||
    Boolean(piece.names?.includes(slot));
  const body = pieces.findIndex((piece) => !isLeadIn(piece));
  if (body < 0) return undefined;
  const lead = pieces.slice(0, body).findLastIndex((piece) => has(piece, 'link', 'itIs') || piece.names);
  let last = pieces.length - 1;
  while (last > body && (pieces[last]!.mark || has(pieces[last], 'thanks', 'polite'))) last--;
  const answer = pieces.slice(lead + 1, last + 1);
  const limit = slot.kind === 'place' ? MAX_NAME_WORDS : MAX_ANSWER_WORDS;
  const worded = answer.some((piece) => isWord(scan, piece) || piece.value?.kind === 'code');
  if (!worded || answer.length > limit) return undefined;
  if (
    slot.kind === 'place' &&
    answer.some(
      (piece) =>
        has(piece, 'filler', 'determiner', 'link') &&
        !capitalised(scan, piece) &&
        !has(piece, 'of') &&
        scan.tokens[piece.from]!.kind === 'word',
    )
  )
    return undefined;
  return typed(scan, answer[0]!.from, answer.at(-1)!.next);
}
