import { takesText } from './fit.ts';
import { has, isUnknown, type Piece } from './pieces.ts';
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
  has(piece, 'filler', 'and', 'proposal', 'request', 'infinitive', 'determiner');

const isProper = ({ tokens }: Scan, piece: Piece): boolean =>
  !piece.lists.size && /^\p{Lu}\p{Ll}/u.test(tokens[piece.from]!.text);

/** Whether "give me the address" or "could you tell me" starts here. */
function asksForInformation(scan: Scan, pieces: Piece[], at: number): boolean {
  const words = pieces.slice(at, at + 2 * REACH);
  const end = words.findIndex((piece) => piece.mark);
  const clause = end < 0 ? words : words.slice(0, end);
  const verb = clause.findIndex((piece) => !isLeadIn(piece) || has(piece, 'fetch', 'enquiry'));
  if (has(clause[verb], 'enquiry')) return true;
  const wants = clause.slice(0, verb + 1).some((piece) => has(piece, 'fetch', 'request', 'suggestion'));
  const thing = clause.findIndex((piece) => has(piece, 'information'));
  if (
    !wants ||
    thing < 0 ||
    (isUnknown(clause[thing + 1]) && !has(clause[thing + 1], 'information', 'subject'))
  )
    return false;
  // "Send it to my work address" and "I need a fixed rate" ask for something, not about it.
  const plain = (piece: Piece): boolean => {
    if (has(piece, 'to', 'at', 'in', 'from', 'with', 'change')) return false;
    const { text } = scan.tokens[piece.from]!;
    const familiar =
      /['’]s$/.test(text) || scan.situation.question.toLowerCase().includes(text.toLowerCase());
    return (
      piece.names !== undefined || isLeadIn(piece) || has(piece, 'fetch', 'suggestion', 'for') || familiar
    );
  };
  return clause.slice(0, thing).every(plain) && !pieces.slice(at).some((piece) => piece.value);
}

function opening(scan: Scan, pieces: Piece[], at: number, asked: boolean): Passage['kind'] | undefined {
  const [piece, after] = [pieces[at]!, pieces[at + 1]];
  const single = piece.next === piece.from + 1;
  const subject = has(after, 'subject', 'determiner', 'itIs', 'request', 'infinitive', 'deferral');
  if (has(piece, 'whQuestion')) {
    // "Which is fine", "when it arrives" and "what I really want" ask nothing.
    if (has(after, 'link') && has(pieces[at + 2], 'approval') && !asked) return undefined;
    if (has(piece, 'temporal') && after && !has(after, 'yesNoQuestion', 'proposal', 'and')) return undefined;
    return single && subject && !asked && !has(after, 'determiner') ? undefined : 'question';
  }
  if (has(piece, 'availability'))
    return pieces.slice(at).some(({ value }) => value) ? 'proposal' : 'question';
  if (
    has(piece, 'enquiry', 'fetch', 'request', 'proposal', 'suggestion') &&
    asksForInformation(scan, pieces, at)
  )
    return 'question';
  if (has(piece, 'proposal', 'suggestion')) return 'proposal';
  if (!has(piece, 'yesNoQuestion') || !after || after.mark) return undefined;
  // People drop the subject: "yes, is correct", "will pay in cash".
  return asked || !single || subject ? 'question' : undefined;
}

function splitSentence(scan: Scan, pieces: Piece[], ending: string): Passage[] {
  let start = true;
  for (const [at, piece] of pieces.entries()) {
    const kind = start && opening(scan, pieces, at, ending.includes('?'));
    if (kind) {
      const rest: Passage = { pieces: pieces.slice(at), kind, ending };
      return at ? [{ pieces: pieces.slice(0, at), kind: 'statement', ending: '' }, rest] : [rest];
    }
    const next = pieces[at + 1];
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
    const dash = /^[-–—]$/.test(scan.tokens[piece.from]!.key) && !has(next, 'determiner');
    // In "it is" the verb follows its subject, and opens no question.
    const subject = has(next, 'yesNoQuestion') && next!.next === next!.from + 1;
    const passes = has(piece, 'filler', 'correctionCue', 'hesitation') && !subject;
    start = piece.mark !== undefined || closes || dash || (start && passes);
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
    if (at > first) passages.push(...splitSentence(scan, pieces.slice(first, at), ending));
    else if (passages.length) passages.at(-1)!.ending += ending;
    first = at + 1;
  }
  return passages;
}

/** Whether a clause that starts with these two pieces tells us to do something. */
function orders(verb: Piece, object: Piece | undefined): boolean {
  if (has(verb, 'cancel', 'restart', 'no', 'change')) return true;
  const acts = has(verb, 'action', 'aroundValues') || (isUnknown(verb) && !verb.lists.size);
  return acts && !has(verb, 'fetch') && has(object, 'determiner');
}

/** Whether a question also carries an answer or an order, as in "what is the fee, and make it 3". */
function carriesMore(pieces: Piece[]): boolean {
  const joint = pieces.findIndex((piece) => piece.mark || has(piece, 'and', 'contrast'));
  const tail = joint < 0 ? [] : pieces.slice(joint);
  return (
    tail.some(
      (piece, at) =>
        piece.value ||
        ((tail[at - 1]?.mark || has(tail[at - 1], 'and', 'contrast', 'polite')) &&
          orders(piece, tail[at + 1])),
    ) ||
    (pieces.some((piece) => piece.value) && pieces.some((piece) => has(piece, 'change', 'insteadOf')))
  );
}

/** Whether a passage only asks for information. */
export function isAside(scan: Scan, { kind, pieces, ending }: Passage): boolean {
  if (kind === 'question') return !carriesMore(pieces);
  const acts = pieces.some(
    (piece) =>
      piece.value ||
      has(piece, 'change', 'vague', 'cancel', 'restart', 'retry', 'repeat', 'skip', 'resume', 'yes'),
  );
  if (acts) return false;
  if (kind === 'statement') {
    return (
      ending.includes('?') &&
      !pieces.some((piece) => has(piece, 'approval', 'acknowledgement', 'no', 'greeting', 'hesitation'))
    );
  }
  // "Can you send it to my office?" may give a value in words that only a model can place.
  const worded = scan.form?.slots.some((slot) => takesText(slot) || slot.kind === 'choice');
  const offers = pieces.some(
    (piece) =>
      has(piece, 'suggestion', 'action', 'aroundValues', 'to', 'in', 'at', 'from') || isProper(scan, piece),
  );
  return !(worded && offers);
}

/** Whether a question may offer a new value. `restates` tells the values that are held already. */
export function offersChange(
  scan: Scan,
  { pieces, kind }: Passage,
  restates: (piece: Piece) => boolean,
): boolean {
  if (kind === 'proposal') return true;
  return pieces.some((piece, at) => {
    if (piece.value) return !restates(piece);
    if (has(piece, 'change', 'insteadOf', 'vague')) return true;
    // "Is it free in Leeds?"
    const placed = isProper(scan, piece) && has(pieces[at - 1], 'in', 'at', 'to', 'from', 'for', 'with');
    return (
      placed && !scan.situation.question.toLowerCase().includes(scan.tokens[piece.from]!.text.toLowerCase())
    );
  });
}

/** Whether a question may take back the "yes" that it comes with. */
export function castsDoubt(scan: Scan, { pieces }: Passage): boolean {
  // "Are you sure?", "is that right?"
  if (has(pieces[0], 'yesNoQuestion') && has(pieces.at(-1), 'yes', 'approval', 'acknowledgement'))
    return true;
  const enquires = pieces.some((piece) => has(piece, 'enquiry'));
  return pieces.some((piece, at) => {
    const before = pieces[at - 1];
    // "Tell me if" sets no condition, and neither "the wait" nor "have to wait" hesitates.
    if (has(piece, 'condition'))
      return !enquires || before?.mark !== undefined || piece.next > piece.from + 1;
    if (has(piece, 'hesitation')) return !has(before, 'determiner', 'infinitive', 'to');
    if (has(piece, 'not', 'no', 'wrong', 'contrast', 'cancel', 'restart', 'correctionCue', 'challenge'))
      return true;
    return !piece.lists.size && /\p{Extended_Pictographic}/u.test(scan.tokens[piece.from]!.text);
  });
}
