import { takesText } from './fit.ts';
import { has, isUnknown, NO_LISTS, type Piece } from './pieces.ts';
import type { Passage } from './questions.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { touches } from './tokens.ts';

const MAX_NAME_WORDS = 5;
const MAX_ANSWER_WORDS = 12;

const capitalised = (scan: Scan, piece: Piece | undefined): boolean =>
  piece !== undefined && /^\p{Lu}./u.test(scan.tokens[piece.from]!.text);

const isWord = (scan: Scan, piece: Piece | undefined): boolean =>
  isUnknown(piece) && scan.tokens[piece!.from]!.kind === 'word';

/** Whether a name may start here: at an unknown word, or at the known one of "to Grand Hotel" or "new delhi". */
function startsName(scan: Scan, pieces: Piece[], at: number): boolean {
  const [piece, next] = [pieces[at]!, pieces[at + 1]];
  if (isWord(scan, piece)) return true;
  if (piece.value || piece.mark || !has(pieces[at - 1], 'link', 'from', 'in')) return false;
  if (has(piece, 'namePart')) return isWord(scan, next);
  return capitalised(scan, piece) && capitalised(scan, next) && isWord(scan, next);
}

/** The index after the name that starts at `at`: unknown words, and known ones that are written as part of it. */
function nameEnd(scan: Scan, pieces: Piece[], at: number): number {
  const cased = capitalised(scan, pieces[at]);
  let end = at + 1;
  for (let piece = pieces[end]; piece && !piece.mark; piece = pieces[++end]) {
    const next = pieces[end + 1];
    const hyphen = scan.tokens[piece.from]!.key === '-' && touches(scan.tokens, piece.from);
    const opensValue =
      has(piece, 'from', 'to', 'polite', 'change') ||
      (piece.names && (has(next, 'link') || next?.value || isWord(scan, next)));
    const written = cased ? capitalised(scan, piece) && !piece.value && !opensValue : isWord(scan, piece);
    if (!hyphen && !written) break;
  }
  return end;
}

/** Whether the words around a run of unknown words show that it is a text slot's value. */
function offered(scan: Scan, pieces: Piece[], at: number, end: number, changing: boolean): boolean {
  const { situation, form } = scan;
  const asked = (slot: Slot): boolean => situation.asked.includes(slot.name);
  const slots = form!.slots.filter(takesText);
  const [before, after, then] = [pieces[at - 1], pieces[end], pieces[end + 1]];
  const cased = capitalised(scan, pieces[at]) && pieces[at]!.from > 0;
  const closed = !after || after.mark !== undefined || has(after, 'and', 'polite');
  const joined = has(after, 'to', 'from', 'at', 'for', 'in', 'filler', 'change', 'thanks', 'insteadOf');
  const leadsOn = has(after, 'to', 'from', 'insteadOf') || !isUnknown(then);
  const possessive = /['’]s$/.test(scan.tokens[pieces[end - 1]!.from]!.text);
  const bounded =
    closed ||
    (after.names && then) ||
    (joined && leadsOn) ||
    (cased && !possessive && (after.value || situation.opening));
  if (end - at > MAX_NAME_WORDS || !bounded) return false;

  const label = pieces[at - (has(before, 'link') ? 2 : 1)]?.names?.filter(takesText) ?? [];
  if (label.length) {
    const explicit = scan.tokens[before!.from]!.kind === 'symbol' || (changing && has(before, 'to'));
    if (cased || explicit || label.some(asked)) return true;
  }
  const role = has(before, 'from') ? 'from' : has(before, 'to') ? 'to' : undefined;
  if (role && slots.some((slot) => slot.role === role)) {
    // With no capital to go by, "to pune" is a place and "to save money" is not.
    const paired =
      role === 'from'
        ? has(after, 'to')
        : pieces.slice(Math.max(0, at - 5), at).some((piece) => has(piece, 'from'));
    return cased || paired || (end === at + 1 && closed && !has(before, 'deferral'));
  }
  if (has(before, 'in')) return cased && slots.some(({ kind }) => kind === 'place');
  const alone = (!before || before.mark !== undefined || has(before, 'and')) && closed;
  const among =
    situation.asked.length > 1
      ? pieces.length > end - at
      : pieces.some(({ names }, index) => names && pieces[index + 1]?.value);
  return alone && among && slots.some(asked);
}

/** Whether a word with no digit in it is offered as an id: "warehouse B", or "KXQPLM" when one was asked for. */
function isLetterCode(scan: Scan, pieces: Piece[], at: number): boolean {
  const piece = pieces[at]!;
  const { text, kind } = scan.tokens[piece.from]!;
  if (kind !== 'word' || piece.value || piece.names || piece.next > piece.from + 1) return false;
  const label = pieces[at - (has(pieces[at - 1], 'link') ? 2 : 1)]?.names;
  const { asked } = scan.situation;
  const slots = label ?? (asked.length === 1 ? [scan.form!.slot(asked[0]!)] : []);
  const slot = slots.find((each) => each?.kind === 'id');
  const last = !pieces[at + 1] || pieces[at + 1]!.mark !== undefined;
  if (!slot || !(isUnknown(piece) || (text.length === 1 && label && last))) return false;
  const capitals =
    text === text.toUpperCase() && (label !== undefined || last) && text !== text.toLowerCase();
  const shouted = pieces.length > 1 && scan.text === scan.text.toUpperCase() && text.length > 1;
  return capitals && !shouted;
}

/** The pieces, with each run of words that is offered as a value made into one. */
export function withTextValues(scan: Scan, pieces: Piece[]): Piece[] {
  if (!scan.form) return pieces;
  const textual = scan.form.slots.some(takesText);
  const changing = pieces.some((piece) => has(piece, 'change'));
  const result: Piece[] = [];
  for (let at = 0, end = 1; at < pieces.length; at = end) {
    const starts = textual && startsName(scan, pieces, at);
    end = starts ? nameEnd(scan, pieces, at) : at + 1;
    const span = { from: pieces[at]!.from, next: pieces[end - 1]!.next, lists: NO_LISTS };
    if (starts && offered(scan, pieces, at, end, changing)) result.push({ ...span, value: { kind: 'text' } });
    else if (end === at + 1 && isLetterCode(scan, pieces, at))
      result.push({ ...span, value: { kind: 'code' } });
    else result.push(...pieces.slice(at, end));
  }
  return result;
}

/** Whether a reply to a question for free text seems to be about something else. */
function looksLikeRequest(scan: Scan, pieces: Piece[], slot: Slot): boolean {
  // "Block my card" orders something, whatever its verb.
  if (isUnknown(pieces[0]) && has(pieces[1], 'determiner') && !capitalised(scan, pieces[1])) return true;
  return pieces.some((piece, at) => {
    const next = pieces[at + 1];
    if (piece.names && !piece.names.includes(slot) && (next?.value || has(next, 'link') || isUnknown(next)))
      return true;
    if (has(piece, 'from', 'to') && slot.role && next) return true;
    if (piece.value) return piece.value.kind === 'email';
    if (at > 0 && capitalised(scan, piece)) return false;
    if (has(piece, 'request', 'proposal', 'correctionCue', 'hesitation', 'condition', 'cancel', 'restart'))
      return true;
    if (at === 0 && has(piece, 'change')) return true;
    if (at === 0 && has(piece, 'action', 'aroundValues'))
      return !capitalised(scan, next) && next !== undefined;
    if (at === 0 && has(piece, 'no', 'yes') && next?.mark) return true;
    return slot.kind === 'place' && has(piece, 'not', 'no', 'or', 'vague', 'change');
  });
}

/** The message as the answer for the one text slot that was asked, unless it seems to be something else. */
export function plainAnswer(scan: Scan, passages: Passage[], slot: Slot): string | undefined {
  if (passages.some(({ kind, ending }) => kind !== 'statement' || ending.includes('?'))) return undefined;
  const pieces = passages.flatMap((passage) => passage.pieces);
  if (looksLikeRequest(scan, pieces, slot)) return undefined;

  // Drops "it's" or "my city is" before the answer, and "please" or "thanks" after it.
  const body = pieces.findIndex(
    (piece) =>
      !piece.mark && !has(piece, 'filler', 'determiner', 'link', 'greeting') && !piece.names?.includes(slot),
  );
  if (body < 0) return undefined;
  const lead = pieces.slice(0, body).findLastIndex((piece) => has(piece, 'link', 'itIs'));
  let last = pieces.length - 1;
  while (last > body && (pieces[last]!.mark || has(pieces[last], 'thanks', 'polite'))) last--;
  const answer = pieces.slice(lead + 1, last + 1);
  const place = slot.kind === 'place';
  const worded = answer.some(
    (piece) =>
      isWord(scan, piece) ||
      piece.value?.kind === 'code' ||
      (!place && piece.value?.kind === 'quantity' && piece.value.digits),
  );
  const sentence = answer.some(
    (piece) =>
      has(piece, 'filler', 'determiner', 'link') &&
      !has(piece, 'of', 'namePart') &&
      /^\p{Ll}|^I$/u.test(scan.tokens[piece.from]!.text),
  );
  if (!worded || answer.length > (place ? MAX_NAME_WORDS : MAX_ANSWER_WORDS) || (place && sentence))
    return undefined;
  return typed(scan, answer[0]!.from, answer.at(-1)!.next);
}
