/** What the reader is given, and what it answers. */
import type { Json, JsonObject } from '../data/json.ts';
import type { OfferedList } from './choices/options.ts';
import type { Need } from './form/needs.ts';

/** What a message does. One message may do several. */
export type Act =
  | 'affirm'
  | 'negate'
  /** Wants a change, whether or not it gives the new value. */
  | 'edit'
  | 'question'
  | 'greeting'
  | 'thanks'
  | 'farewell'
  /** Asks what can be done here. */
  | 'help'
  | 'cancel'
  | 'restart'
  | 'retry'
  | 'repeat'
  | 'skip'
  /** Asks to go back to an interrupted flow. */
  | 'resume'
  /** Asks for the next page of choices. */
  | 'more'
  /** Asks for a code to be sent again. */
  | 'resend'
  /** Agrees only on a condition, or hesitates. Never comes together with `affirm`. */
  | 'conditional'
  /** Has approving words, and is no yes. */
  | 'nearYes'
  /** Says "cancel" to a question that proposes to cancel something. */
  | 'cancelWhich';

/** What the conversation is waiting for when the message arrives. */
export interface Situation {
  awaiting: 'nothing' | 'slots' | 'confirmation' | 'retry' | 'change' | 'check';
  /** Slots just asked for or checked, in that order. */
  asked: string[];
  /** The open question as the user saw it, or ''. */
  question: string;
  /** Slot values held so far. A choice from a list is held as `{value, label}`. */
  values: JsonObject;
  /** The message starts this flow. */
  opening: boolean;
  /** The flow's own words: its description, and those of its patterns. */
  topic?: string;
  /** For each slot that is chosen from a list, that list, or null while it has not been read. */
  lists?: Record<string, OfferedList | null>;
  /** The last answer to this question was not understood. */
  missed?: boolean;
  /** The slots that were filled last. */
  answered?: string[];
  /** Epoch milliseconds. */
  now: number;
  /** An IANA name. */
  timeZone: string;
  locale?: string;
}

/** Something offered as a value that must be asked about and not stored. */
export type Doubt =
  | { kind: 'invalid'; slot: string; text: string; need: Need }
  | { kind: 'range' | 'negated'; slot?: string; text: string }
  /** The text reads in several ways, such as 35.000 or 01/02/2027. */
  | { kind: 'ambiguous'; slot?: string; text: string; readings: Json[] }
  /** A number that is one choice's place in the list, and part of other choices' labels. They are given by id. */
  | { kind: 'either'; slot: string; text: string; atPosition: string; others: string[] }
  /** The value fits several slots. */
  | { kind: 'unplaced'; text: string; slots: string[] }
  /** The slot is named for a change, with no new value. */
  | { kind: 'unstated'; slot: string };

/** Why the reader is not sure. */
export type Reason =
  | 'UNREAD_WORDS'
  /** A negation, an exception or an offset governs the value. */
  | 'VALUE_REFUSED'
  /** Every word was read, but the value or its slot is only the likeliest of several. */
  | 'LOOSE_VALUE'
  | 'HESITATION'
  /** Every word was read, but the parts do not go together. */
  | 'MIXED'
  | 'TOO_LONG';

export interface Reading {
  /** `sure`: every word is part of a known phrase. `guessing`: something is likely, and must be checked. */
  certainty: 'sure' | 'guessing' | 'lost';
  why?: Reason;
  /** Unless the reader is sure, these are only hints, and `affirm` is never among them. */
  acts: Act[];
  /**
   * Valid values by slot, less those that only repeat what is held. A choice from a list is `{ids, words}`:
   * every choice that fits, and what was typed. These and the doubts are empty unless the reader is sure.
   */
  values: JsonObject;
  doubts: Doubt[];
  /** The likely values, or the likely act. Both are empty unless the reader is guessing. */
  guesses: JsonObject;
  guessedAct?: 'cancel';
  /** Values that the message turns down, which no other reader should take from it either. */
  refused: [slot: string, value: Json][];
  /** Where each value or guess stands in the text. */
  spans: { slot: string; start: number; end: number }[];
  /** Nothing but the open question says what its values are for. */
  bare: boolean;
  /** It names something for which the flow has no word, as "I want a loan for 5000" may. */
  unfamiliar: boolean;
  /** Clauses that only ask for information, as typed, or ''. */
  aside: string;
  /** The words that are part of no known phrase, as typed, or ''. */
  unread: string;
}

export function blankReading(certainty: Reading['certainty']): Reading {
  return {
    certainty,
    acts: [],
    values: {},
    doubts: [],
    guesses: {},
    refused: [],
    spans: [],
    bare: false,
    unfamiliar: false,
    aside: '',
    unread: '',
  };
}
