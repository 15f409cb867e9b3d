/** What a language must supply. English sets the names of the lists, and another language is a sibling folder. */
import { ENGLISH } from './english/index.ts';

export type PhraseList = keyof typeof ENGLISH.phrases;
export type ValueList = keyof typeof ENGLISH.values;
export type WordingName = keyof typeof ENGLISH.wording;

export interface Locale {
  /** The grammar, in the notation of `grammar/rules.ts`. */
  phrases: Record<PhraseList, string>;
  values: Record<ValueList, string>;
  /** Templates for the engine's own sentences. */
  wording: Record<WordingName, string>;
  wordForms: typeof ENGLISH.wordForms;
}

export const DEFAULT_LOCALE: Locale = ENGLISH;
