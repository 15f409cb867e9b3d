import type { Json, JsonObject } from '../../data/json.ts';

/** What a message does. One message may do several. */
export type Act =
  | 'affirm'
  | 'negate'
  /** Wants a change, whether or not it gives the new value. */
  | 'edit'
  | 'question'
  | 'greeting'
  /** Thanks, a goodbye or "that's all". */
  | 'thanks'
  | 'cancel'
  | 'restart'
  | 'retry'
  | 'repeat'
  | 'skip'
  /** Asks to go back to an interrupted flow. */
  | 'resume'
  /** Agrees only on a condition, or hesitates. Never comes together with `affirm`. */
  | 'conditional';

/** What the conversation is waiting for when the message arrives. */
export interface Situation {
  awaiting: 'nothing' | 'slots' | 'confirmation' | 'retry' | 'change';
  /** Slots just asked for, in the order asked. */
  asked: string[];
  /** The open question as the user saw it, or ''. */
  question: string;
  /** Slot values held so far. */
  values: JsonObject;
  /** The message starts this flow, so its words that carry no value are the request itself. */
  opening: boolean;
  /** Epoch milliseconds. */
  now: number;
  /** An IANA name. */
  timeZone: string;
  locale?: string;
}

/** Something offered as a value that must be asked about and not stored. */
export type Doubt =
  /** `expected` completes "<slot> must be ...", as in "between 6 and 480". */
  | { kind: 'invalid'; slot: string; text: string; expected: string }
  | { kind: 'range' | 'negated'; slot?: string; text: string }
  /** The text reads in several ways, such as 35.000 or 01/02/2027. */
  | { kind: 'ambiguous'; slot?: string; text: string; readings: Json[] }
  /** The value fits several slots. */
  | { kind: 'unplaced'; text: string; slots: string[] }
  /** The slot is named for a change, with no new value. */
  | { kind: 'unstated'; slot: string };

export interface Reading {
  acts: Act[];
  /** Valid values by slot, less those that only repeat what is held. */
  values: JsonObject;
  doubts: Doubt[];
  /** Clauses that only ask for information, as typed, or ''. */
  aside: string;
  /**
   * What the reader could not account for, as typed, or ''. Where there is any, the reader has abstained:
   * `acts` and `values` are then hints, and nothing may be done on them. In an opening message it holds only
   * leftovers that may carry a value, and `values` can be trusted regardless.
   */
  unread: string;
}
