import type { Json } from '../../data/json.ts';
import type { Form } from '../form/form.ts';
import type { Slot } from '../form/slot.ts';
import type { Lexicon } from '../lexicon.ts';
import type { Situation } from '../reading.ts';
import { findMarks, readingsOf } from './marks.ts';
import { MAX_TOKENS, Scan } from './scan.ts';

/** A stretch of a message that may be a value. */
export interface Located {
  start: number;
  end: number;
  /** What it may come to, for each slot that takes its sort. */
  readings: Map<Slot, Json[]>;
  /** What it is as a plain number. */
  numbers: number[];
  /** It is a code or a garbled number, which might be anything. */
  shapeless: boolean;
}

/** Every value in a message, whether or not a reading would take it. Undefined where the message is too long to read. */
export function locateValues(
  text: string,
  form: Form,
  situation: Situation,
  lexicon: Lexicon,
): Located[] | undefined {
  const scan = new Scan(text, form, situation, lexicon);
  if (scan.tokens.length > MAX_TOKENS) return undefined;
  return findMarks(scan).map(({ from, next, value, fits }) => ({
    start: scan.tokens[from]!.start,
    end: scan.tokens[next - 1]!.end,
    readings: new Map([...fits].map(([slot, own]) => [slot, readingsOf(own)])),
    numbers: value?.kind === 'quantity' ? value.readings : [],
    shapeless: value?.kind === 'code' || value?.kind === 'garbled',
  }));
}
