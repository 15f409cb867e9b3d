import { has, type Piece } from './pieces.ts';
import type { Scan } from './scan.ts';

/** A sentence, or the part of one before or from the point where a question starts. */
export interface Passage {
  pieces: Piece[];
  /** A `proposal` is worded as a question but may ask for a change: "can you make it 3?" */
  kind: 'statement' | 'question' | 'proposal';
  /** The marks that end it, or '' where a question follows in the same sentence. */
  ending: string;
}

/** How far into a request its verb or the thing asked for may lie. */
const REACH = 7;

const isLeadIn = (piece: Piece): boolean =>
  !piece.value && has(piece, 'filler', 'and', 'proposal', 'request', 'determiner');

/** Whether "give me the address" or "could you tell me" starts here. */
function asksForInformation(pieces: Piece[], at: number): boolean {
  let verb = at;
  while (verb < at + REACH && pieces[verb] && isLeadIn(pieces[verb]!) && !has(pieces[verb], 'fetch')) verb++;
  const words = pieces.slice(at, verb + REACH);
  const end = words.findIndex((piece) => piece.mark);
  const clause = end < 0 ? words : words.slice(0, end);
  const enquiry = clause.findIndex((piece) => has(piece, 'enquiry'));
  if (enquiry >= 0 && clause.slice(0, enquiry).every(isLeadIn)) return true;
  const fetches = has(pieces[verb], 'fetch') || clause.some((piece) => has(piece, 'request'));
  return (
    fetches &&
    clause.some((piece) => has(piece, 'information')) &&
    !pieces.slice(at, at + 30).some((piece) => piece.value)
  );
}

function opening(pieces: Piece[], at: number, start: boolean, asked: boolean): Passage['kind'] | undefined {
  const [before, piece, after] = [pieces[at - 1], pieces[at]!, pieces[at + 1]];
  if (has(piece, 'whQuestion')) {
    // "That is what I said" and "which is fine" ask nothing.
    return start && !(has(after, 'link') && has(pieces[at + 2], 'approval')) ? 'question' : undefined;
  }
  if (!start) return undefined;
  if (has(piece, 'enquiry', 'fetch', 'request', 'proposal') && asksForInformation(pieces, at))
    return 'question';
  if (has(piece, 'proposal')) return 'proposal';
  if (!has(piece, 'yesNoQuestion') || !after || after.mark) return undefined;
  // People drop the subject: "yes, is correct", "will be fine".
  const judgement = pieces.slice(at + 1, at + 3).find((next) => !has(next, 'link'));
  return asked || !(has(judgement, 'approval', 'acknowledgement') || before?.names) ? 'question' : undefined;
}

function splitSentence(pieces: Piece[], ending: string): Passage[] {
  let start = true;
  for (const [at, piece] of pieces.entries()) {
    const kind = opening(pieces, at, start, ending.includes('?'));
    if (kind) {
      const rest: Passage = { pieces: pieces.slice(at), kind, ending };
      return at ? [{ pieces: pieces.slice(0, at), kind: 'statement', ending: '' }, rest] : [rest];
    }
    const closes = has(
      piece,
      'yes',
      'approval',
      'acknowledgement',
      'no',
      'and',
      'contrast',
      'thanks',
      'greeting',
    );
    const passes =
      has(piece, 'filler', 'correctionCue', 'hesitation') && !has(pieces[at + 1], 'yesNoQuestion');
    const agreed =
      has(piece, 'filler') && has(pieces[at - 1], 'yes', 'approval') && has(pieces[at + 1], 'whQuestion');
    start = piece.mark !== undefined || closes || agreed || (start && passes);
  }
  return [{ pieces, kind: 'statement', ending }];
}

export function splitPassages(scan: Scan, pieces: Piece[]): Passage[] {
  const passages: Passage[] = [];
  let first = 0;
  for (let at = 0; at <= pieces.length; at++) {
    const piece = pieces[at];
    if (piece && piece.mark !== 'stop') continue;
    const ending = piece ? scan.tokens[piece.from]!.key : '';
    if (at > first) passages.push(...splitSentence(pieces.slice(first, at), ending));
    else if (passages.length) passages.at(-1)!.ending += ending;
    first = at + 1;
  }
  return passages;
}

/** Whether a question also carries an answer or an order, as in "what is the fee, and make it 3". */
export function carriesMore({ pieces }: Passage): boolean {
  const joint = pieces.findIndex((piece) => piece.mark || has(piece, 'and', 'contrast'));
  const tail = joint < 0 ? [] : pieces.slice(joint);
  return (
    tail.some((piece, at) => piece.value || (at === 1 && has(piece, 'cancel', 'restart', 'no', 'change'))) ||
    (pieces.some((piece) => piece.value) && pieces.some((piece) => has(piece, 'change', 'insteadOf')))
  );
}

/** Whether a question that comes with a "yes" may take it back, or hint at something else. */
export function unsettles(
  scan: Scan,
  { pieces, kind }: Passage,
  restates: (piece: Piece) => boolean,
): boolean {
  if (kind === 'proposal') return true;
  const polar = has(pieces[0], 'yesNoQuestion');
  const enquires = pieces.some((piece) => has(piece, 'enquiry'));
  return pieces.some((piece, at) => {
    if (piece.value) return !restates(piece);
    if (has(piece, 'condition')) return !enquires || at > REACH * 2;
    if (has(piece, 'change', 'insteadOf', 'vague', 'not', 'no', 'wrong', 'contrast', 'hesitation'))
      return true;
    if (has(piece, 'cancel', 'restart', 'correctionCue')) return true;
    const { kind: sort, text } = scan.tokens[piece.from]!;
    if (sort === 'symbol' && !piece.lists.size && /\p{Extended_Pictographic}/u.test(text)) return true;
    // "Is it free in Leeds?" may offer another place, and "are you sure?" doubts the whole.
    if (polar && has(piece, 'yes')) return true;
    const named =
      !piece.lists.size &&
      /^\p{Lu}\p{Ll}/u.test(text) &&
      has(pieces[at - 1], 'in', 'at', 'to', 'from', 'for', 'with');
    return named && !scan.situation.question.toLowerCase().includes(text.toLowerCase());
  });
}
