import { DEFAULT_LOCALE, type WordingName } from '../../language/index.ts';
import { compileTemplate, type Template } from '../../expressions/templates/template.ts';

/** A sentence that the engine says in its own words. A pack replaces one with `turnkeep.wording.<name>`. */
export type Phrase = WordingName;
export type Wording = Record<Phrase, Template>;

export const DEFAULT_WORDING = Object.fromEntries(
  Object.entries(DEFAULT_LOCALE.wording).map(([name, text]) => [name, compileTemplate(text)]),
) as Wording;
