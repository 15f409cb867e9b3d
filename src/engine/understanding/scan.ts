import type { Form } from './form.ts';
import type { ActList, Lexicon, ValueList } from './lexicon.ts';
import type { Situation } from './reading.ts';
import type { Token } from './tokens.ts';

/** One message with all that is needed to read it. */
export interface Scan {
  text: string;
  tokens: Token[];
  form: Form | undefined;
  situation: Situation;
  lexicon: Lexicon;
}

/** Something found in the tokens, and the index after it. */
export interface Found<T> {
  entry: T;
  next: number;
}

export function valueWord(scan: Scan, list: ValueList, at: number): Found<string> | undefined {
  return scan.lexicon.values[list].match(scan.tokens, at);
}

export function numericWord(scan: Scan, list: ValueList, at: number): Found<number> | undefined {
  const found = valueWord(scan, list, at);
  return found && { entry: Number(found.entry), next: found.next };
}

export function wordIs(scan: Scan, list: ActList, at: number): boolean {
  return scan.lexicon.acts.word(scan.tokens[at]?.key ?? '')?.has(list) ?? false;
}

/** The text of the tokens from `from` up to `next`, as typed. */
export function typed({ text, tokens }: Scan, from: number, next: number): string {
  return text.slice(tokens[from]!.start, tokens[next - 1]!.end);
}
