/** The reader: what a message means, given a form and the open question. It does no I/O and calls no model. */
export { momentsOf, type OfferedList, type Option } from './choices/options.ts';
export { pickFrom } from './choices/pick.ts';
export { compileForm, type Form } from './form/form.ts';
export type { Need } from './form/needs.ts';
export { DECLARED_TEXT_KINDS } from './form/slot-kind.ts';
export type { Slot } from './form/slot.ts';
export { checkWordList, compileLexicon, successorOf, type Lexicon } from './lexicon.ts';
export { DEFAULT_LOCALE, type WordingName } from './locale.ts';
export { locateValues } from './message/locate.ts';
export { readMessage } from './message/read-message.ts';
export {
  leadingGreeting,
  namedCancel,
  proposesCancelling,
  requestForPerson,
  withoutNegatedRequests,
} from './message/requests.ts';
export { blankReading, type Act, type Doubt, type Reading, type Situation } from './reading.ts';
export { showValue } from './show.ts';
export { nameWords } from './tokens.ts';
export { wallClock } from './values/calendar.ts';
