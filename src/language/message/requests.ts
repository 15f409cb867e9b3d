/** What a message asks for, apart from any form: a person, a cancel by name, or that something not be done. */
import type { Lexicon } from '../lexicon.ts';
import type { Situation } from '../reading.ts';
import { Scan } from './scan.ts';
import { clauseAround } from './stances.ts';

const NOWHERE: Situation = {
  awaiting: 'nothing',
  asked: [],
  question: '',
  values: {},
  opening: false,
  now: 0,
  timeZone: 'UTC',
};

const MAX_CANCEL_TOKENS = 16;

const scanOf = (text: string, lexicon: Lexicon): Scan => new Scan(text, undefined, NOWHERE, lexicon);

/** The index after the courtesies, interjections and marks at `from`. */
function pastCourtesies(scan: Scan, from: number): number {
  if (from >= scan.tokens.length) return from;
  const lists = [
    'polite',
    'greeting',
    'thanks',
    'filler',
    'correctionCue',
    'no',
    'acknowledgement',
    'promptly',
    'adverb',
  ] as const;
  const next = scan.isBreak(from) ? from + 1 : Math.max(...lists.map((list) => scan.after(list, from)));
  return next ? pastCourtesies(scan, next) : from;
}

/** The words that ask for a person. `bare` says that they only name one, as "agent" does, and may be an answer. */
export function requestForPerson(
  text: string,
  lexicon: Lexicon,
): { words: string; bare: boolean } | undefined {
  const scan = scanOf(text, lexicon);
  if (!scan.has('person') && !scan.has('anybody')) return undefined;
  const first = pastCourtesies(scan, 0);
  let end = first;
  while (scan.starts(end, 'person')) end = pastCourtesies(scan, scan.after('person', end));
  if (end > first && end >= scan.tokens.length)
    return { words: scan.typed(first, scan.after('person', first)), bare: true };
  for (const at of scan.tokens.keys()) {
    const [start] = clauseAround(scan, at);
    const next =
      scan.after('personRequest', at) ||
      ((pastCourtesies(scan, start) === at || scan.isPause(at - 1)) && scan.after('reaching', at));
    // "I need an agent code" asks for a code.
    const qualifies = next && scan.isContent(next) && pastCourtesies(scan, next) === next;
    const denied = scan.tokens
      .slice(start, at)
      .some((_, index) => scan.starts(start + index, 'negatedRequest', 'negatedOrder', 'condition'));
    if (next && !qualifies && !denied) return { words: scan.typed(at, next), bare: false };
  }
  return undefined;
}

/** The text without its clauses that say what the user does not want. */
export function withoutNegatedRequests(text: string, lexicon: Lexicon): string {
  const scan = scanOf(text, lexicon);
  if (!scan.has('negatedOrder') && !scan.has('negatedRequest')) return text;
  let [kept, position] = ['', 0];
  for (let at = 0; at < scan.tokens.length; at++) {
    if (!scan.starts(at, 'negatedRequest', 'negatedOrder')) continue;
    const [start, end] = clauseAround(scan, at);
    const order = pastCourtesies(scan, start) >= at && scan.after('negatedOrder', at);
    if (
      !scan.starts(at, 'negatedRequest') &&
      (!order ||
        scan.is(order, 'ownState') ||
        scan.starts(at, 'cancel') ||
        scan.lexicon.wordForms.isPast(scan.key(order)))
    )
      continue;
    kept += text.slice(position, scan.tokens[at]!.start);
    position = scan.tokens[end]?.start ?? text.length;
    at = end;
  }
  return kept + text.slice(position);
}

/** Where the whole text is like "cancel my transfer": its verb, what follows that, and the words that name the thing. */
export function namedCancel(
  text: string,
  lexicon: Lexicon,
): { verb: string; object: string; nouns: string[] } | undefined {
  const scan = scanOf(text, lexicon);
  if (scan.tokens.length > MAX_CANCEL_TOKENS) return undefined;
  const first = pastCourtesies(scan, 0);
  const verb = [0, ...scan.ends('commandLead', first)].findLast((at) => scan.starts(at, 'cancel'));
  if (verb === undefined) return undefined;
  const next = scan.after('cancel', verb);
  const rest = scan.tokens.map((_, at) => at).slice(next);
  if (rest.some((at) => scan.starts(at, 'not', 'condition', 'contrast', 'and', 'or'))) return undefined;
  const nouns = rest.filter(
    (at) => !scan.isBreak(at) && !scan.is(at, 'functionWord', 'polite', 'thanks', 'topic', 'filler'),
  );
  return {
    verb: scan.key(verb),
    object: text.slice(scan.tokens[next - 1]!.end),
    nouns: nouns.map((at) => scan.key(at)),
  };
}

/** The greeting with which the text begins. */
export function leadingGreeting(text: string, lexicon: Lexicon): string | undefined {
  const scan = scanOf(text, lexicon);
  const next = scan.after('greeting', 0);
  return next ? scan.typed(0, next) : undefined;
}

/** Whether a question proposes to cancel something, so that "cancel" is no clear way out of it. */
export function proposesCancelling(question: string, lexicon: Lexicon): boolean {
  const scan = new Scan('', undefined, { ...NOWHERE, awaiting: 'confirmation', question }, lexicon);
  return [...lexicon.rules.cancel.firstWords].some(
    (word) => lexicon.rules.ending.firstWords.has(word) && scan.question.proposes(word),
  );
}
