/** Weighs the parts of a message into one of the three answers: sure, guessing or lost. */
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { blankReading, type Act, type Doubt, type Reading, type Reason } from '../reading.ts';
import { actsOf, asksForChange, hasKind, slotsNamed } from './acts.ts';
import { APPROVING } from './agreement.ts';
import { readingsOf, type Mark } from './marks.ts';
import { mentionsOf, type Mention } from './mentions.ts';
import { outcomeOf, type Outcome } from './outcome.ts';
import type { Phrase, PhraseKind } from './parse.ts';
import { place } from './placement.ts';
import type { Scan } from './scan.ts';
import { clauseAround, setStances } from './stances.ts';

const STATING: PhraseKind[] = ['statement', 'openingQuestion', 'echo', 'proposedOrder', 'otherOrder'];
const BESIDE_A_NAME: PhraseKind[] = [
  'slotName',
  'changeRequest',
  'statement',
  'no',
  'refusal',
  'correctionCue',
  'polite',
  'filler',
  'and',
  'pause',
  'stop',
];

/** The text of the stretches, with neighbours kept together as they were typed. */
function textOf(scan: Scan, stretches: { from: number; next: number }[]): string {
  const runs: [from: number, next: number][] = [];
  for (const { from, next } of stretches.toSorted((a, b) => a.from - b.from)) {
    const last = runs.at(-1);
    if (last && last[1] >= from) last[1] = Math.max(last[1], next);
    else runs.push([from, next]);
  }
  return runs
    .map(([from, next]) => scan.typed(from, next))
    .join(' ')
    .trim();
}

/** In a first message, a clause that has the flow's own words and no value is the request itself. */
function isRequest(scan: Scan, { from }: Phrase): boolean {
  const [start, next] = clauseAround(scan, from);
  const places = scan.tokens.slice(start, next).map((_, at) => start + at);
  return (
    places.some((at) => scan.isTopic(at)) &&
    !places.some((at) => scan.markAt[at] || scan.starts(at, 'not', 'exception'))
  );
}

function hasNewWord(scan: Scan, { from, next }: Phrase): boolean {
  for (let at = from; at < next; at = scan.markAt[at]?.next ?? scan.label(at)?.next ?? at + 1)
    if (!scan.markAt[at] && !scan.label(at) && scan.isNew(at)) return true;
  return false;
}

/** Praise that runs straight into a value may be part of it, as in "Good Friday" or "great 50". */
function runsIntoValue(phrases: Phrase[]): boolean {
  return phrases.some(
    ({ kind }, at) =>
      kind === 'statement' && ['praise', 'verdict', 'slotName'].includes(phrases[at - 1]?.kind ?? ''),
  );
}

/** "But" sets a value against something. Only after a yes, a no or another value is it clear against what. */
function contrastsWithNothing(phrases: Phrase[]): boolean {
  const at = phrases.findIndex(({ kind }) => kind === 'contrast');
  return (
    at >= 0 &&
    !hasKind(phrases.slice(0, at), ...APPROVING, 'no', 'refusal', 'correctionCue', 'thanks', 'statement')
  );
}

/** The answer to the one yes-or-no slot that was asked for. */
function takeYesOrNo(scan: Scan, phrases: Phrase[], acts: Set<Act>, outcome: Outcome): void {
  const [slot, other] = scan.asked.filter(({ kind }) => kind === 'boolean');
  if (!slot || other || scan.situation.awaiting === 'check') return;
  const first = phrases.find(({ kind }) => !['filler', 'pause', 'stop', 'greeting'].includes(kind))?.kind;
  const leads = first === 'yes' ? true : first === 'no' ? false : undefined;
  const answer = acts.has('affirm')
    ? true
    : acts.has('negate') && !acts.has('edit')
      ? false
      : acts.has('conditional')
        ? undefined
        : leads;
  if (
    answer === undefined ||
    (Object.hasOwn(outcome.values, slot.name) && outcome.values[slot.name] !== answer)
  )
    return;
  // "No, 4 people" may only correct the number.
  outcome.loose ||=
    (answer && !acts.has('affirm')) ||
    (!answer && Object.keys(outcome.values).some((name) => name !== slot.name));
  if (scan.held(slot) !== answer) outcome.values[slot.name] = answer;
  for (const act of ['affirm', 'negate', 'nearYes'] as const) acts.delete(act);
}

/** A guess is one value. A tie or a wish for a list that has not been read is none. */
function guessesIn(scan: Scan, { values }: Outcome): JsonObject {
  const single = ([name, value]: [string, Json]): boolean => {
    const list = scan.situation.lists?.[name];
    return list === undefined || (isObject(value) && Array.isArray(value.ids) && value.ids.length === 1);
  };
  return Object.fromEntries(Object.entries(values).filter(single));
}

/** "Just cancel the wretched thing" most likely leaves the flow. */
function mayCancel(scan: Scan, phrases: Phrase[], acts: Set<Act>): boolean {
  const denied = scan.tokens.some(
    (_, at) => scan.starts(at, 'not', 'condition') && !scan.starts(at, 'cancel'),
  );
  return (
    acts.has('cancel') &&
    !denied &&
    !scan.question.ends &&
    !hasKind(phrases, 'yes') &&
    scan.situation.awaiting !== 'nothing'
  );
}

/** A slot's name says which to change only where the message says little else: "no, the amount". */
function withoutStrayNames(phrases: Phrase[]): Phrase[] {
  const alone = phrases.every(({ kind }) => BESIDE_A_NAME.includes(kind));
  return alone
    ? phrases
    : phrases.map((phrase) => (phrase.kind === 'slotName' ? { ...phrase, kind: 'unread' } : phrase));
}

export function verdictOn(scan: Scan, marks: Mark[], parsed: Phrase[]): Reading {
  const phrases = withoutStrayNames(parsed);
  const { opening, awaiting } = scan.situation;
  const kindAt = ({ from, next }: Mark): PhraseKind =>
    phrases.find((phrase) => phrase.from <= from && next <= phrase.next)?.kind ?? 'unread';
  const live = marks.filter((mark) => kindAt(mark) === 'unread' || STATING.includes(kindAt(mark)));
  const shown = (mark: Mark): boolean =>
    kindAt(mark) !== 'unread' && kindAt(mark) !== 'statement' && mark.fits.size === 0 && !opening;
  const mentions = mentionsOf(
    scan,
    live.filter((mark) => !shown(mark)),
    (mark) => kindAt(mark) !== 'unread',
  );
  setStances(scan, mentions, phrases);
  const editing = asksForChange(scan, phrases);
  const named = opening ? [] : slotsNamed(scan, phrases);
  const left = phrases.filter((phrase) => phrase.kind === 'unread' && !(opening && isRequest(scan, phrase)));
  // Among words that were not read, a bare number that nobody asked for may be about anything.
  const idle = ({ mark, labelled, parsed, small, fits }: Mention): boolean =>
    left.length > 0 &&
    (!parsed || scan.isNew(mark.from - 1)) &&
    !labelled &&
    !mark.evident &&
    !mark.isText &&
    !small.has('for') &&
    !scan.isContent(mark.next) &&
    !editing &&
    !scan.asked.some((slot) => fits.has(slot));
  const placement = place(
    scan,
    mentions.filter((mention) => !idle(mention)),
    named.flat(),
    editing,
  );
  const outcome = outcomeOf(scan, placement, left.length === 0);
  const unstated = new Set(named.filter((slots) => !slots.some((slot) => placement.given.has(slot))).flat());
  if (mentions.length === 0 || hasKind(phrases, 'changeRequest'))
    outcome.doubts.push(...[...unstated].map(({ name }): Doubt => ({ kind: 'unstated', slot: name })));

  const offers = (): boolean => Object.keys(outcome.values).length > 0 || outcome.doubts.length > 0;
  const { acts, mixed } = actsOf(scan, phrases, offers());
  takeYesOrNo(scan, phrases, acts, outcome);
  const overwrites = [...Object.keys(outcome.values)].some((name) =>
    Object.hasOwn(scan.situation.values, name),
  );
  if (offers() && (awaiting === 'confirmation' || awaiting === 'change' || overwrites || unstated.size > 0))
    acts.add('edit');
  // "Set the amount to 500", when it is 500, leaves nothing to change.
  const restates = mentions.length > 0 && mentions.every(({ stance, small }) => !stance && small.has('to'));
  if (restates && !offers() && !acts.has('negate') && !hasKind(phrases, 'changeRequest')) acts.delete('edit');

  const refused = mentions.filter(({ stance }) => stance === 'refused' || stance === 'negated');
  const unread = textOf(scan, [...left, ...placement.stray.map(({ mark }) => mark)]);
  const reasons: [Reason, boolean][] = [
    ['VALUE_REFUSED', refused.some(({ stance }) => stance === 'refused')],
    ['UNREAD_WORDS', unread !== ''],
    ['HESITATION', offers() && hasKind(phrases, 'hesitation')],
    ['MIXED', mixed || (!opening && acts.size === 0 && !offers() && mentions.length === 0)],
    ['LOOSE_VALUE', outcome.loose || (offers() && (runsIntoValue(phrases) || contrastsWithNothing(phrases)))],
  ];
  const why = reasons.find(([, holds]) => holds)?.[0];
  const questions = phrases.filter(({ kind }) => kind === 'question');
  const reading: Reading = {
    ...blankReading('sure'),
    acts: [...acts].filter((act) => !(why && act === 'affirm') && (!opening || act === 'greeting')),
    refused: refused.flatMap(({ fits }) =>
      [...fits].flatMap(([slot, own]) => readingsOf(own).map((value): [string, Json] => [slot.name, value])),
    ),
    spans: outcome.spans,
    bare:
      (mentions.length > 0 || offers()) && !editing && !mentions.some(namesItsSlot) && unstated.size === 0,
    unfamiliar: phrases.some((phrase) => phrase.kind === 'statement' && hasNewWord(scan, phrase)),
    aside: textOf(
      scan,
      questions.map(({ from, next }) => ({ from, next: next + Number(scan.tokens[next]?.kind === 'stop') })),
    ),
    unread,
  };
  // What is left of a request matters only if it may hold a value.
  if (!why || (opening && mentions.length === 0))
    return { ...reading, values: outcome.values, doubts: outcome.doubts };
  const guesses = guessesIn(scan, outcome);
  if (Object.keys(guesses).length > 0) return { ...reading, certainty: 'guessing', why, guesses };
  return mayCancel(scan, phrases, acts) && !offers()
    ? { ...reading, certainty: 'guessing', why, guessedAct: 'cancel' }
    : { ...reading, certainty: 'lost', why, spans: [] };
}

/** A unit that is the slot's own says as much as a label. */
function namesItsSlot({ labelled, directed, mark: { value }, fits }: Mention): boolean {
  return (
    labelled ||
    directed ||
    (value?.kind === 'quantity' && value.unit !== undefined && [...fits.keys()].some(({ unit }) => unit))
  );
}
