/** Whether a message is a yes. One that is not made of whole approving phrases never is. */
import type { Phrase, PhraseKind } from './parse.ts';
import { unsettles } from './questions.ts';
import type { Scan } from './scan.ts';

const FIRM: PhraseKind[] = ['yes', 'goAhead', 'verdict', 'proposedOrder'];
const PRAISE: PhraseKind[] = ['praise', 'contentment'];
export const APPROVING: PhraseKind[] = [...FIRM, ...PRAISE, 'acknowledgement'];

const COURTESIES: PhraseKind[] = [
  'greeting',
  'thanks',
  'polite',
  'filler',
  'pause',
  'stop',
  'and',
  'otherOrder',
];
/** A bare "ok" before these only takes note. */
const AFTER_FIRM: PhraseKind[] = ['echo', 'farewell', 'question'];

/** The verb of ending in a phrase, if the question proposes that very thing. */
function proposedEnding(scan: Scan, { from, next }: Phrase): number | undefined {
  for (let at = from; at < next; at++)
    if (scan.is(at, 'cancel') && scan.question.proposes(scan.key(at))) return at;
  return undefined;
}

/** "Cancel", "cancel it" or "cancel my seat", said to a question that proposes to cancel something. */
export function cancelsEitherWay(scan: Scan, phrase: Phrase): boolean {
  return (
    ['cancel', 'proposedOrder', 'otherOrder'].includes(phrase.kind) &&
    proposedEnding(scan, phrase) !== undefined
  );
}

function approvesFirmly(scan: Scan, phrase: Phrase): boolean {
  if (PRAISE.includes(phrase.kind)) return !scan.question.ends;
  return FIRM.includes(phrase.kind) && !cancelsEitherWay(scan, phrase);
}

/**
 * A question may follow a yes only as a sentence of its own, or after "and". A comma ends a sentence where what
 * stands before it could be nothing but an answer: "yes," or "that's right,", but not "sure," or "great,".
 */
function standsApart(scan: Scan, phrases: Phrase[], at: number): boolean {
  const before = phrases.slice(0, at);
  const approving = before.filter(({ kind }) => APPROVING.includes(kind) || kind === 'polite');
  const between = before
    .slice(before.findLastIndex(({ kind }) => APPROVING.includes(kind)))
    .map(({ kind }) => kind);
  const clause =
    approving.length > 1 || approving.some(({ from, next }) => next > from + 1 || scan.is(from, 'plainYes'));
  const ended = between.includes('stop') || between.includes('and') || (clause && between.includes('pause'));
  return before.some((phrase) => approvesFirmly(scan, phrase)) && ended && !unsettles(scan, phrases[at]!);
}

/** "Yes?" asks, and "yes..." and "yes and" break off. */
function trailsOff(scan: Scan, phrases: Phrase[]): boolean {
  const asks = phrases.some(
    ({ kind, from }, at) =>
      kind === 'stop' &&
      (scan.key(from).includes('?') || (scan.key(from).includes('..') && at === phrases.length - 1)) &&
      phrases.findLast((one, index) => index < at && one.kind !== 'stop')?.kind !== 'question',
  );
  return asks || phrases.findLast(({ kind }) => kind !== 'stop' && kind !== 'pause')?.kind === 'and';
}

/** `also` are further kinds of phrase that may go along with it. */
export function isYes(scan: Scan, phrases: Phrase[], also: PhraseKind[] = []): boolean {
  if (!phrases.some(({ kind }) => APPROVING.includes(kind))) return false;
  const firm = phrases.some((phrase) => approvesFirmly(scan, phrase));
  if (!firm && !phrases.some(({ kind }) => kind === 'acknowledgement')) return false;
  const goesAlong = (phrase: Phrase, at: number): boolean => {
    const { kind } = phrase;
    if (cancelsEitherWay(scan, phrase)) return phrases.slice(0, at).some((one) => approvesFirmly(scan, one));
    if (kind === 'contentment' || kind === 'otherOrder' || kind === 'proposedOrder' || kind === 'praise') {
      // Beside a question about ending something, these may as well ask to keep it.
      return !scan.question.ends || (firm && (kind === 'praise' || hasProposedVerb(scan, phrase)));
    }
    if (kind === 'question' && !standsApart(scan, phrases, at)) return false;
    return (
      APPROVING.includes(kind) ||
      COURTESIES.includes(kind) ||
      also.includes(kind) ||
      (firm && AFTER_FIRM.includes(kind))
    );
  };
  return phrases.every(goesAlong) && !trailsOff(scan, phrases);
}

function hasProposedVerb(scan: Scan, { from, next }: Phrase): boolean {
  return scan.tokens
    .slice(from, next)
    .some((_, at) => scan.isContent(from + at) && scan.question.proposes(scan.key(from + at)));
}
