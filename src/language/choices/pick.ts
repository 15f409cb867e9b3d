import { compileForm, type Form } from '../form/form.ts';
import type { Lexicon } from '../lexicon.ts';
import { readMessage } from '../message/read-message.ts';
import type { Situation } from '../reading.ts';
import type { OfferedList } from './options.ts';

const forms = new WeakMap<Lexicon, Form>();

/** The ids of the options that the text surely names, as an answer to a question with just this list. */
export function pickFrom(
  text: string,
  list: OfferedList,
  clock: Pick<Situation, 'now' | 'timeZone' | 'locale'>,
  lexicon: Lexicon,
): string[] {
  const form =
    forms.get(lexicon) ?? forms.set(lexicon, compileForm({ properties: { _: {} } }, lexicon)).get(lexicon);
  const situation: Situation = {
    ...clock,
    awaiting: 'slots',
    asked: ['_'],
    question: '',
    values: {},
    opening: false,
    lists: { _: list },
  };
  const picked = readMessage(text, form, situation, lexicon).values._ as { ids: string[] } | undefined;
  return picked?.ids ?? [];
}
