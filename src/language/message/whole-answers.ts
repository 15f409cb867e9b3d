/** Where one slot alone was asked for, the message as a whole may be its value. */
import type { Slot } from '../form/slot.ts';
import { blankReading, type Reading } from '../reading.ts';
import { isCapital, isPerson, isPlace } from '../text/runs.ts';
import { among } from '../values/fit.ts';
import { hasKind } from './acts.ts';
import { repeatsHeld } from './marks.ts';
import { COMMANDS, type Phrase } from './parse.ts';
import type { Scan } from './scan.ts';

/** A longer answer is no name, place or title. */
const MAX_ANSWER_TOKENS = 10;

function taken(scan: Scan, slot: Slot, text: string, sure: boolean): Reading | undefined {
  const own = among(slot, [text]);
  const start = scan.text.indexOf(text);
  const reading = {
    ...blankReading(sure ? 'sure' : 'guessing'),
    bare: true,
    spans: [{ slot: slot.name, start, end: start + text.length }],
  };
  if (own.kind === 'invalid')
    return sure
      ? { ...reading, doubts: [{ kind: 'invalid', slot: slot.name, text, need: own.need }] }
      : undefined;
  if (own.kind !== 'value' || repeatsHeld(scan, slot, own)) return reading;
  return sure
    ? { ...reading, values: { [slot.name]: own.value } }
    : { ...reading, why: 'LOOSE_VALUE', guesses: { [slot.name]: own.value } };
}

/** The message without the courtesies and marks around it. */
function core(scan: Scan, phrases: Phrase[]): [from: number, next: number] | undefined {
  const inner = phrases.filter(
    ({ kind }) => !['greeting', 'thanks', 'polite', 'stop', 'pause'].includes(kind),
  );
  return inner.length > 0 ? [inner[0]!.from, inner.at(-1)!.next] : undefined;
}

/** `reading` is what the message comes to when it is taken apart. `phrases` is empty where it is too long for that. */
export function asWholeAnswer(scan: Scan, slot: Slot, phrases: Phrase[], reading: Reading): Reading {
  const { certainty, acts, values, doubts, guesses } = reading;
  const sure = certainty === 'sure';
  if (
    sure &&
    COMMANDS.some((command) => acts.includes(command) && !['more', 'resend', 'help'].includes(command))
  )
    return reading;
  if (slot.schema['x-verbatim'] === true) return taken(scan, slot, scan.text.trim(), true)!;
  if (slot.kind !== 'text' || scan.situation.lists?.[slot.name] !== undefined) return reading;
  const gives = Object.keys(values).length > 0 || doubts.length > 0;
  const span = core(scan, phrases);
  const talk = sure && !gives && !hasKind(phrases, 'bareRequest', 'statement');
  if (talk || acts.includes('question') || (sure && gives && !(slot.textKind === 'remark' && reading.bare)))
    return reading;
  if (slot.textKind === 'remark') {
    // "I need a loan" may be a request for another flow.
    const requests =
      span !== undefined &&
      (scan.starts(span[0], 'wanting', 'cancel', 'correctionCue') ||
        (scan.isContent(span[0]) && scan.is(span[0] + 1, 'determiner')));
    return taken(scan, slot, scan.text.trim(), !requests) ?? reading;
  }
  if (!span || (reading.why === 'VALUE_REFUSED' && slot.textKind !== 'other')) return reading;
  const [from, next] = span;
  const named = isPerson(slot.textKind) || isPlace(slot.textKind);
  const short = next - from <= MAX_ANSWER_TOKENS;
  const written =
    short &&
    isCapital(scan, from) &&
    isCapital(scan, next - 1) &&
    next - from > 2 &&
    !scan.starts(from, 'frame', 'item', 'rejecting', 'no', 'yes');
  const unsaid = Object.keys(guesses).length === 0 && !hasKind(phrases, 'hesitation', 'correctionCue');
  const aboutUser = scan.tokens.slice(from, next).some((_, at) => scan.is(from + at, 'subject'));
  const likely =
    (written && !named) ||
    (unsaid && (slot.textKind === 'other' || (short && (scan.situation.missed || (!named && !aboutUser)))));
  const guess = likely ? taken(scan, slot, scan.typed(from, next), false) : undefined;
  return guess ? { ...guess, unread: reading.unread } : reading;
}
