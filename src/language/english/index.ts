import { AGREEMENT } from './agreement.ts';
import { NAMES } from './names.ts';
import { STATEMENTS } from './statements.ts';
import { TALK } from './talk.ts';
import { VALUES } from './values.ts';
import * as wordForms from './word-forms.ts';
import { WORDING } from './wording.ts';

export const ENGLISH = {
  phrases: { ...AGREEMENT, ...TALK, ...STATEMENTS, ...NAMES },
  values: VALUES,
  wording: WORDING,
  wordForms,
};
