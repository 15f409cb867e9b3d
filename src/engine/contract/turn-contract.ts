import type { CallPolicy, Config, Rule } from './config.ts';
import type { EffectRequest, Effects, Outcome } from '../../effects/effects.ts';
import type { Extensions } from './extensions.ts';
import type { Json, JsonObject } from '../../data/json.ts';
import type { Call, ConversationState } from './state.ts';
import type { Understanding } from '../turn/pass.ts';
import type { Turn } from '../turn/turn.ts';

/** What ends a long wait. It comes through the inbox as a message with no text, and takes a turn. */
export type ConversationEvent =
  | { kind: 'timer' }
  | { kind: 'callback'; wait: string; result: Json }
  | { kind: 'settled'; writeKey: string; tool: string; outcome: 'succeeded' | 'failed' }
  | { kind: 'approval'; approval: string; granted: boolean; by: string; reason?: string }
  /** An operator speaks in the conversation, taking it over if need be, and may hand it back. */
  | { kind: 'operator'; text: string; handBack: boolean; by: string };

/** The end user, as a verified token or a trusted app names them. */
export interface Caller {
  id: string;
  claims: JsonObject;
}

export interface Message {
  id: string;
  text: string;
  reset?: boolean;
  inputParams?: JsonObject;
  /** The last turn that the sender could have seen; null for a direct signal without `inReplyTo`. */
  seenTurn: number | null;
  /** When it reached the gateway, in epoch milliseconds. Set only where it has neither `inReplyTo` nor `sentAt`. */
  arrivedAt?: number;
  /** It came from a browser with no `inReplyTo`, so soon after a reply that it may have been typed before that showed. */
  hasty?: boolean;
  choiceId?: string;
  locale?: string;
  timeZone?: string;
  caller?: Caller;
  /** Sent with an end user's own token. Its `inputParams` then only fill slots. */
  fromUser?: true;
  /** Set by Turnkeep alone, never by a caller. An event that needs no word to the user gets an empty reply. */
  event?: ConversationEvent;
}

/** Everything that varies between turns. A re-run of a turn gets the same values. */
export interface TurnInput {
  conversationId: string;
  /** Random, stored with the conversation, and part of every write key. */
  nonce: string;
  /** 1 for the first turn. */
  number: number;
  /** Epoch milliseconds. */
  now: number;
  message: Message;
  /** The state after the last turn, or null before the first. The engine does not change it. */
  state: ConversationState | null;
  /** The active version when the turn began. */
  config: Config;
  hasModel: boolean;
  /** Where the gateway is reached from outside, with no slash at its end. */
  publicUrl?: string;
  /** The latest answer to a `summarise` request. */
  digest?: Digest | null;
}

/** The model's summary of the conversation, up to and including a turn. */
export interface Digest {
  through: number;
  text: string;
}

export interface PastTurn {
  turn: number;
  user: string;
  assistant: string;
}

/** Reads of what no longer changes, which are therefore safe to repeat and need no journal. */
export interface Archive {
  config(version: number): Promise<Config>;
  /** Up to `limit` of the latest turns after `afterTurn`, newest first. */
  recentTurns(afterTurn: number, limit: number): Promise<PastTurn[]>;
  /** Up to `limit` of the turns after `afterTurn` that best match the text, best first. */
  searchTurns(text: string, afterTurn: number, limit: number): Promise<PastTurn[]>;
}

export interface TurnHost {
  effects: Effects;
  archive: Archive;
  extensions: Extensions;
  log: TurnLog;
  suppose?: Suppositions;
}

/** What the checker answers for, when it runs a turn with no real message, values or services. */
export interface Suppositions {
  meaning(turn: Turn): Understanding;
  /** `earlier` has the rules of the same scope that have just fired. */
  matches(turn: Turn, rule: Rule, facts: () => JsonObject, earlier: Rule[]): boolean;
  outcome(turn: Turn, call: Call, policy: CallPolicy | undefined): Outcome;
  modelAnswer(turn: Turn, key: string): Outcome;
  /** Is told of each audit event. */
  note(turn: Turn, stage: string, payload: JsonObject): void;
}

export interface AuditEvent {
  stage: string;
  /** The step that was running. */
  step: string;
  payload: JsonObject;
}

export interface StepTiming {
  step: string;
  status: 'RUNNING' | 'OK' | 'ERROR';
  durationMs: number;
  error?: string;
}

/** Filled as the turn runs. A re-run repeats the same events in the same order before it adds any. */
export interface TurnLog {
  events: AuditEvent[];
  steps: StepTiming[];
}

export interface Reply {
  success: boolean;
  intent: string;
  state: string;
  payload: { type: 'TEXT' | 'JSON' | 'ERROR'; value: string };
  context: JsonObject;
  /** Which keys of `context` are slots. */
  slotNames: string[];
  errorCode: string | null;
  message: string | null;
  recoverable: boolean;
  modelCalls: number;
  choices?: Json[];
  expects?: JsonObject;
  /** Names the text, for a channel that sends its own approved wording, and gives the values that it shows. */
  responseKey?: string;
  variables?: JsonObject;
  waitingFor?: 'approval' | 'operator';
  /** A person wrote the text. */
  from?: 'operator';
}

export interface TurnResult {
  state: ConversationState;
  reply: Reply;
  /** `BLOCKED` after a policy hit. Such a turn stays out of the history. */
  status: 'RUNNING' | 'BLOCKED';
  /** Set where the message may hold a secret: what to store in place of its text. */
  maskedText?: string;
  /** A run with a secret slot is open, so the next message's text must stay out of Temporal's history. */
  expectsSecret?: boolean;
  /** For `ce_conversation.input_params_json`. */
  inputParams: JsonObject;
  /** When the conversation must be woken with no message, in epoch milliseconds. */
  wakeAt: number | null;
  /** Effects that no reply waits for, to be tried after the commit. A model's answer is the new digest. */
  afterwards?: EffectRequest[];
}
