/** Questions that ask for information. Their words need not be known, so they are told by how they begin. */
import { isCapital } from '../text/runs.ts';
import type { Mark } from './marks.ts';
import type { Phrase } from './parse.ts';
import type { Scan } from './scan.ts';

function sentenceEnd(scan: Scan, from: number): number {
  let at = from;
  while (scan.tokens[at] && (scan.tokens[at]!.kind !== 'stop' || scan.markAt[at])) at++;
  return at;
}

/** Whether a clause that begins here tells us something, or tells us to do something. */
function startsOrder(scan: Scan, at: number): boolean {
  if (scan.starts(at, 'whQuestion', 'enquiry')) return false;
  if (
    scan.starts(at, 'cancel', 'restart', 'no', 'change', 'correctionCue', 'request', 'proposal', 'suggestion')
  )
    return true;
  return scan.markAt[at]?.from === at || (scan.isContent(at) && scan.is(at + 1, 'it'));
}

function hasAny(scan: Scan, from: number, next: number, found: (at: number) => unknown): boolean {
  for (let at = from; at < next; at++) if (found(at)) return true;
  return false;
}

/** A capitalised word that only happens to stand in a question offers no value. */
function offersValue(mark: Mark | undefined): boolean {
  return (
    mark !== undefined &&
    mark.fits.size > 0 &&
    !mark.isHeld &&
    (mark.value !== undefined || (mark.evident && [...mark.fits.values()].some(({ loose }) => !loose)))
  );
}

/** Whether the words that begin here ask for information, and not for something to be done. */
export function opensEnquiry(scan: Scan, at: number): boolean {
  if (scan.starts(at, 'suggestion')) return scan.starts(scan.after('suggestion', at) + 1, 'information');
  return scan.starts(at, 'whQuestion', 'yesNoQuestion', 'enquiry', 'availability');
}

/** "Perfect and what is the cost?" is two things, though it has one question mark. */
function continuesAfterYes(scan: Scan, from: number, end: number): boolean {
  return (
    scan.starts(from, 'yes', 'verdict', 'praise') &&
    hasAny(scan, from + 1, end, (at) => opensEnquiry(scan, at))
  );
}

/** The index after the question that starts at `from`, or 0. */
export function questionAt(scan: Scan, from: number): number {
  const opensSentence = from === 0 || scan.tokens[from - 1]!.kind === 'stop';
  const opens =
    opensSentence ||
    scan.isPause(from - 1) ||
    scan.follows(
      from,
      'and',
      'contrast',
      'filler',
      'yes',
      'no',
      'acknowledgement',
      'greeting',
      'approval',
      'correct',
      'polite',
    );
  if (!opens) return 0;
  const end = sentenceEnd(scan, from);
  const asks = scan.key(end).includes('?');
  const enquires = opensEnquiry(scan, from);
  if (
    !enquires &&
    !(
      scan.starts(from, 'proposal') ||
      (asks &&
        opensSentence &&
        !scan.starts(from, 'and', 'filler', 'polite') &&
        !continuesAfterYes(scan, from, end))
    )
  )
    return 0;
  let next = from + 1;
  const joint = (at: number): number =>
    scan.markAt[at] ? 0 : scan.isPause(at) ? at + 1 : scan.after('and', at) || scan.after('contrast', at);
  while (next < end && !(joint(next) && startsOrder(scan, joint(next)))) next++;
  const valued = hasAny(scan, from, next, (at) => offersValue(scan.markAt[at]));
  const changes = hasAny(
    scan,
    from,
    next,
    (at) => !scan.markAt[at] && scan.starts(at, 'change', 'insteadOf'),
  );
  // "Can you make it 3?" and "do you have anything at 7?" offer a value. "What is the rate for 36 months?" does not.
  const answers =
    !scan.starts(from, 'whQuestion') &&
    hasAny(scan, from, next, (at) => scan.asked.some((slot) => scan.markAt[at]?.fits.has(slot)));
  if (valued && (changes || answers || !scan.starts(from, 'whQuestion', 'enquiry'))) return 0;
  return enquires || !(changes || hasAny(scan, from, next, (at) => scan.starts(at, 'vague', 'yes', 'cancel')))
    ? next
    : 0;
}

/** Whether a question may take back a yes or a change that it comes with, or be how another change is put. */
export function unsettles(scan: Scan, { from, next }: Phrase): boolean {
  const onlyNames = !hasAny(scan, from, next, (at) => !scan.is(at, 'information', 'determiner', 'and'));
  if (!opensEnquiry(scan, from) && !onlyNames) return true;
  const marked = scan.key(sentenceEnd(scan, from)).includes('?') && !scan.is(from, 'temporal');
  if (!marked && (!scan.starts(from, 'plainQuestion') || next === from + 1)) return true;
  // "Is that right?"
  if (scan.starts(from, 'yesNoQuestion') && scan.is(next - 1, 'approval', 'correct', 'acknowledgement'))
    return true;
  return hasAny(scan, from, next, (at) => {
    const mark = scan.markAt[at];
    const aboutOther = mark?.value?.kind === 'quantity' && mark.fits.size === 0;
    if (mark)
      return (
        (mark.value ? !mark.isHeld && !aboutOther : offersValue(mark)) && !scan.question.shows(scan.key(at))
      );
    // "Is it free in Leeds?"
    const elsewhere =
      isCapital(scan, at) && scan.follows(at, 'in', 'to', 'from') && !scan.question.shows(scan.key(at));
    const hedges = scan.starts(at, 'condition') && (scan.isPause(at - 1) || !scan.starts(from, 'enquiry'));
    const emoji = /\p{Extended_Pictographic}/u.test(scan.key(at)) && !scan.is(at, 'filler');
    const harmless = scan.follows(at + 1, 'harmless');
    const postpones = scan.starts(at, 'postponing') && scan.isBreak(at + 1);
    return elsewhere || hedges || emoji || postpones || (scan.starts(at, 'misgiving') && !harmless);
  });
}
