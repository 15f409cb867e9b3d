/** What crosses the workflow's boundary. All of it may enter history, so none of it is configuration. */
import type { EffectRequest, Outcome, RetryPolicy } from '../effects/effects.ts';

export const WORKFLOW_TYPE = 'conversation';
export const USER_TURN = 'userTurn';
/** Says only that the inbox has an event. */
export const WAKE = 'wake';
export const STATUS = 'status';
export const WORKFLOW_TASK_TIMEOUT = '5s';
export const MAX_BODY_BYTES = 256 * 1024;

/** The search attributes, by the field of `Standing` that each shows. */
export const ATTRIBUTES = {
  intent: { name: 'TurnkeepIntent', type: 'KEYWORD' },
  state: { name: 'TurnkeepState', type: 'KEYWORD' },
  version: { name: 'TurnkeepConfigVersion', type: 'INT' },
  needsAttention: { name: 'TurnkeepNeedsAttention', type: 'BOOL' },
} as const;

export interface ConversationOptions {
  /** How long without a message before the workflow closes. Default: 7 days. */
  idleMs?: number;
  /** How many turns before it continues as new. Default: 200. */
  turnsPerRun?: number;
}

/** A signal's argument as JSON text, or why it has none. `key` is the same if the signal is handed over twice. */
export type ReceivedSignal = { key: string } & ({ json: string } | { problem: string });

export interface RejectedSignal {
  messageId: string | null;
  errorCode: string;
  message: string;
}

/** Names a request in a turn's journal. */
export interface EffectRef {
  kind: EffectRequest['kind'] | 'afterwards';
  messageId: string;
  key: string;
  retry: RetryPolicy;
  summary: string;
}

export interface EffectCall {
  conversationId: string;
  messageId: string;
  key: string;
}

export interface EffectReport {
  messageId: string;
  key: string;
  outcome: Outcome;
}

export interface AdvanceInput {
  conversationId: string;
  signals: ReceivedSignal[];
  reports: EffectReport[];
}

export interface Standing {
  intent: string;
  state: string;
  /** The last committed turn. */
  turn: number;
  /** Of the configuration that its flow runs on. */
  version: number | null;
  /** In words that follow "waiting for". */
  awaiting: string;
  /** It waits for an approval, an operator or the settling of a write. */
  needsAttention: boolean;
  lastReply: string | null;
}

export type Advance = { standing: Standing; rejected: RejectedSignal[] } & (
  | { effects: EffectRef[] }
  /** `done` is false while more messages wait. Nothing waits for `afterwards`. `searchable`: the namespace has the attributes. */
  | { done: boolean; wakeAt: number | null; searchable: boolean; afterwards?: EffectRef[] }
);

export interface Status extends Standing {
  /** The effects that the open turn waits for. */
  inFlight: string[];
  /** The latest signals of this run that did not become turns. */
  rejected: RejectedSignal[];
}

/** The worker did not try, as it has no place for the call or lacks its code. This is not an attempt. */
export interface HandedBack {
  kind: 'handedBack';
  /** The attempts that the activity had used before this. */
  attempts: number;
}

/**
 * Null when there is nothing to do for now, and the turn should be looked at again. A failure is thrown, with a
 * `Failure` as its detail.
 */
type EffectActivity = (call: EffectCall) => Promise<Outcome | HandedBack | null>;

export interface Activities {
  advanceTurn: (input: AdvanceInput) => Promise<Advance>;
  callModel: EffectActivity;
  callTool: EffectActivity;
  runTask: EffectActivity;
  runAfterwards: EffectActivity;
}
