/** Covers a message with whole phrases, leaving as few words unread as it can. */
import type { PhraseList } from '../locale.ts';
import { questionAt } from './questions.ts';
import type { Scan } from './scan.ts';

export const COMMANDS = [
  'cancel',
  'restart',
  'retry',
  'repeat',
  'skip',
  'resume',
  'more',
  'resend',
  'help',
] as const;

/** Of two lists that cover the same words, the earlier wins. */
const ANYWHERE = [
  'hesitation',
  'greeting',
  'thanks',
  'farewell',
  'no',
  'refusal',
  'yes',
  'goAhead',
  'verdict',
  'acknowledgement',
  'praise',
  'contentment',
  'polite',
  'correctionCue',
  'filler',
  'and',
  'contrast',
  'changeRequest',
] as const satisfies PhraseList[];
const AT_CONFIRMATION = [
  ...ANYWHERE,
  'proposedOrder',
  'otherOrder',
  'echo',
  'slotName',
  'statement',
] as const;
const AT_QUESTION = [...ANYWHERE, 'statement', 'slotName', 'bareRequest'] as const;
const AT_OPENING = [
  ...ANYWHERE,
  'statement',
  'openingQuestion',
  'bareRequest',
  'openingRequest',
  'slotName',
] as const;

export type PhraseKind =
  | (typeof AT_CONFIRMATION | typeof AT_OPENING | typeof COMMANDS)[number]
  | 'question'
  | 'stop'
  | 'pause'
  | 'unread';

export interface Phrase {
  kind: PhraseKind;
  from: number;
  next: number;
}

/** Fewer phrases are better than more, so that "yeah right" is one. The fractions settle ties. */
const COST = { command: 0.8, answer: 0.9, phrase: 1, question: 6, unread: 100 };

interface Cover {
  cost: number;
  first?: Phrase;
  rest?: Cover;
}

/** Whether a statement gives something that the open question takes, as "Nice" may for a town. */
function answers(scan: Scan, from: number, next: number): boolean {
  for (let at = from; at < next; at++) {
    const fits = scan.markAt[at]?.fits;
    if (fits && scan.asked.some((slot) => ['value', 'picks'].includes(fits.get(slot)?.kind ?? '')))
      return true;
  }
  return false;
}

function phrasesAt(scan: Scan, from: number): [Phrase, cost: number][] {
  const { awaiting, opening } = scan.situation;
  const found: [Phrase, number][] = [];
  const add = (kind: PhraseKind, next: number, cost: number): void => {
    // No phrase ends within a value.
    if (next > from && (!scan.markAt[next] || scan.markAt[next].from === next))
      found.push([{ kind, from, next }, cost]);
  };
  if (!scan.markAt[from] && scan.isBreak(from)) add(scan.isPause(from) ? 'pause' : 'stop', from + 1, 0);
  // What directly follows "not" belongs to the phrase that has that word: "don't cancel" is no cancel.
  if (
    found.length > 0 ||
    (!scan.markAt[from - 1] && scan.is(from - 1, 'not') && !scan.starts(from, 'polite', 'thanks'))
  )
    return found;
  for (const list of opening ? AT_OPENING : awaiting === 'confirmation' ? AT_CONFIRMATION : AT_QUESTION) {
    for (const next of scan.ends(list, from))
      add(list, next, list === 'statement' && answers(scan, from, next) ? COST.answer : COST.phrase);
  }
  for (const start of opening ? [] : scan.ends('commandLead', from)) {
    for (const command of COMMANDS)
      for (const end of scan.ends(command, start))
        for (const next of scan.ends('commandObject', end)) add(command, next, COST.command);
  }
  add('question', opening ? 0 : questionAt(scan, from), COST.question);
  return found.sort(([a], [b]) => b.next - a.next);
}

export function parse(scan: Scan): Phrase[] {
  const covers: Cover[] = [];
  covers[scan.tokens.length] = { cost: 0 };
  const coverFrom = (from: number): Cover => {
    let best = covers[from];
    if (best) return best;
    const consider = (first: Phrase, own: number): void => {
      // Anything that covers the rest costs a phrase more, unless it is only marks.
      if (best && best.cost < own + COST.command && !scan.isBreak(first.next)) return;
      const rest = coverFrom(first.next);
      if (!best || own + rest.cost < best.cost) best = { cost: own + rest.cost, first, rest };
    };
    for (const [phrase, cost] of phrasesAt(scan, from)) consider(phrase, cost);
    const next = scan.markAt[from]?.next ?? from + 1;
    if (!best || (best as Cover).cost >= COST.unread)
      consider({ kind: 'unread', from, next }, COST.unread * (next - from));
    return (covers[from] = best!);
  };
  const phrases: Phrase[] = [];
  for (let cover = coverFrom(0); cover.first; cover = cover.rest!) phrases.push(cover.first);
  return phrases;
}
