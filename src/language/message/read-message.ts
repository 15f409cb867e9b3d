import type { Form } from '../form/form.ts';
import type { Lexicon } from '../lexicon.ts';
import { blankReading, type Reading, type Situation } from '../reading.ts';
import { findMarks } from './marks.ts';
import { parse } from './parse.ts';
import { MAX_TOKENS, Scan } from './scan.ts';
import { verdictOn } from './verdict.ts';
import { asWholeAnswer } from './whole-answers.ts';

/** A message with more values than this answers no form. The limit also keeps the parse short. */
const MAX_MARKS = 32;

/** "I meant Dana Cole" and "*Cole" are most likely about the last answer, and not about the open question. */
function asAmendment(scan: Scan): Reading | undefined {
  const { text, form, situation, lexicon } = scan;
  const { awaiting, answered = [] } = situation;
  if (awaiting !== 'slots' || answered.length === 0) return undefined;
  const next = scan.after('amending', 0);
  const rest = next ? text.slice(scan.tokens[next - 1]!.end) : /^\s*\*([^*]+)$/.exec(text)?.[1];
  if (!rest || scan.asked.some(({ schema }) => schema['x-verbatim'])) return undefined;
  const reading = readMessage(rest, form, { ...situation, awaiting: 'change', asked: answered }, lexicon);
  const guesses = { ...reading.values, ...reading.guesses };
  if (!reading.bare || !Object.keys(guesses).some((name) => answered.includes(name))) return undefined;
  return { ...blankReading('guessing'), why: 'LOOSE_VALUE', acts: ['edit'], guesses };
}

/** Reads a message against a form and the open question. */
export function readMessage(
  text: string,
  form: Form | undefined,
  situation: Situation,
  lexicon: Lexicon,
): Reading {
  const scan = new Scan(text, form, situation, lexicon);
  const amended = asAmendment(scan);
  if (amended) return amended;
  const marks = scan.tokens.length > MAX_TOKENS ? undefined : findMarks(scan);
  const phrases = marks && marks.length <= MAX_MARKS ? parse(scan) : undefined;
  const reading: Reading = phrases
    ? verdictOn(scan, marks!, phrases)
    : { ...blankReading('lost'), why: 'TOO_LONG', unread: text.trim() };
  const answering =
    (situation.awaiting === 'slots' || situation.awaiting === 'change') && scan.asked.length === 1;
  return answering && text.trim() ? asWholeAnswer(scan, scan.asked[0]!, phrases ?? [], reading) : reading;
}
