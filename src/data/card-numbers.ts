/** Finds payment card numbers in a text: those with an issuer's prefix, its length and a right check digit. */
import cardValidator from 'card-validator';
import { REDACTED, replaceSpans, type Span } from './mask.ts';

const RUN_OF_GROUPS = /\p{Nd}(?:[\s.\p{Pd}]{0,3}\p{Nd}){11,}/gu;
/** The lengths of the groups in which cards are printed. A list of other numbers rarely falls that way. */
const USUAL_GROUPS = /^(\d+|4,4,4(,[1-4])?|4,4,4,4,[1-3]|4,6,[45]|8,8)$/;
const MOST_GROUPS = 5;
/** A run of this many digits is taken for a card however it is grouped. */
const SURE_LENGTH = 15;

export function cardNumbersIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(RUN_OF_GROUPS)) {
    const groups = [...run.matchAll(/\p{Nd}+/gu)];
    const digits = groups.map(([group]) => group).join('');
    if (digits.length >= SURE_LENGTH && isCardNumber(digits)) {
      spans.push([index, index + run.length]);
      continue;
    }
    // An amount may stand before the number, and its expiry or security code after it.
    for (let first = 0; first < groups.length; first++) {
      let taken = groups.slice(first, first + MOST_GROUPS).map(([group]) => group);
      while (taken.length > 0 && !isPrinted(taken)) taken = taken.slice(0, -1);
      if (taken.length === 0) continue;
      const last = groups[first + taken.length - 1]!;
      spans.push([index + groups[first]!.index, index + last.index + last[0].length]);
      first += taken.length - 1;
    }
  }
  return spans;
}

export function withoutCardNumbers(text: string): string {
  return replaceSpans(text, cardNumbersIn(text), () => REDACTED);
}

function isPrinted(groups: string[]): boolean {
  return USUAL_GROUPS.test(groups.map(({ length }) => length).join()) && isCardNumber(groups.join(''));
}

function isCardNumber(digits: string): boolean {
  const fits = digits.length >= 12 && digits.length <= 19;
  return fits && cardValidator.number(digits.normalize('NFKC'), { luhnValidateUnionPay: true }).isValid;
}
