/** What is stored between turns. */
import type { Json, JsonObject } from '../../data/json.ts';
import { UNKNOWN, type Scoped } from './scope-index.ts';
import type { Digest } from './turn-contract.ts';
import type { Waiting } from './waiting.ts';

/** Raised whenever a stored state needs `upgradeState` to be opened. */
export const STATE_FORMAT = 2;

export interface ConversationState {
  format: typeof STATE_FORMAT;
  run: FlowRun;
  /** Interrupted runs, the latest last. */
  stack: FlowRun[];
  /** The caller's allow-listed `inputParams`. All others last one turn. */
  params: JsonObject;
  /** A question that the engine asked, to be answered by picking one of its options. */
  clarification?: Clarification;
  /** The last text that the user was shown, for "say that again". */
  lastReply: string;
  memory: Memory;
  /** The last locale and time zone that the caller gave. */
  locale?: string;
  timeZone?: string;
  /** The last turn whose reply asked for a secret. */
  secretAskedIn?: number;
  /** When the last yes to a check arrived, in epoch milliseconds. */
  checkAcceptedAt?: number;
  /** The verified claims of the last message's sender, which the events that follow it go by. */
  claims?: JsonObject;
  /** Set while the user waits for a person, until `givesUpAt`, or talks to one. `operator` is null until one has spoken. */
  handoff?: { since: number; operator: string | null; unanswered: boolean; givesUpAt?: number };
  /** When the user asked for a person who did not come in time. The request stays in the operators' inbox. */
  missedHandoff?: number;
  /** By secret slot, how many wrong values have been typed, and until when they count. A reset keeps this. */
  wrongSecrets?: Record<string, { count: number; until: number }>;
  /** When to ask the open question again, in epoch milliseconds. */
  remindAt?: number;
  /** Spellings of sensitive values, to be masked wherever they come up again. */
  concealed?: string[];
}

/** One go at an intent. Everything here ends with it. */
export interface FlowRun extends Scoped {
  /** Unique within the conversation. */
  id: string;
  version: number;
  entryState: string;
  /** The last schema in force, which stays so in states that have none of their own. */
  formId: number | null;
  slots: JsonObject;
  /** Optional slots that the user chose not to give. */
  skipped: string[];
  /** What rules have stored. */
  params: JsonObject;
  /** What each step has produced. Only `run/records.ts` drops any of it. */
  steps: StepRecord[];
  /** One for each state that has asked for a yes. The last is the open one, or the one that covers the next write. */
  confirmations: Confirmation[];
  waiting: Waiting;
  /** The slots that were filled last, which "I meant" corrects. */
  answered?: string[];
  /** Likely values, which the user has yet to say are right. No step, rule or template sees them. */
  guesses?: JsonObject;
  /** How many messages in a row were not understood. */
  misses: number;
  /** Where the run stopped, until a retry gets past it or its values change. */
  stalled?: Stall;
  /** A message of this run matched a guardrail pattern. */
  sensitive?: boolean;
  /** The pending action picked among several, kept for its retries. */
  actionKey?: string;
  /** The slots at which its plan has halted, and how many the step has in all. */
  collecting?: { slots: string[]; optional: boolean; of?: number };
  /** The choices on display: a page of them all, or of those that tie. */
  listing?: { slot: string; among: string[] | null; from: number };
  /** What the user has said of a choice, until there is a list to look it up in. */
  wishes?: Record<string, Wish>;
  /** For each choice made, the slots from which its list was read. */
  chosenFrom?: Record<string, string[]>;
  /** The message that began the run, and the choices that it has been searched for. */
  opening?: { text: string; tried: string[] };
  /** For each slot, how many of its values a plan has refused. */
  refusals?: Record<string, number>;
  /** Each step's latest request for an operator's approval. */
  approvals?: Approval[];
  undoing?: Undoing;
  /** It began in format 1, whose write keys cover neither the yes's message nor the arguments. */
  firstKeys?: true;
}

/** What one step has produced, and what it read. */
export interface StepRecord {
  /**
   * A call's name, `confirm:STATE`, or the step's place in its plan, such as `#3.then.1`. No address has a slash,
   * which is left free to join on a loop's round or a calling flow.
   */
  address: string;
  /** Whether the step's condition held. */
  taken?: boolean;
  /** The slots behind the step's conditions. Those behind a call's arguments are in `made.uses`. */
  reads?: string[];
  made?: MadeCall;
  /** For a write, the addresses of the steps that led to it. They are sealed while the write stands. */
  follows?: string[];
  /** Set where the user said no to this confirmation: the slots that it was about. */
  declined?: string[];
  /** The text that the step said in passing. */
  said?: string;
  /** How often the call was refused or sent anew. Each round has a write key of its own. */
  round?: number;
  /** How often the user has asked for the call to be sent again. */
  resends?: number;
  wait?: Callback;
}

export const confirmationAddress = (state: string): string => `confirm:${state}`;

/** Words to look for among the choices, with the message that had them, or the ids of those that they fit. */
export type Wish = string | { words: string; within: string } | { ids: string[] };

/** A call's wait for the callback that brings its result. */
export interface Callback {
  id: string;
  /** When the callback is overdue, in epoch milliseconds. Set once the call is made. */
  deadline?: number;
  result?: Json;
  over?: boolean;
}

/** A request for an operator's leave to make a write. */
export interface Approval {
  id: string;
  /** A hash of the write's key and arguments. */
  covers: string;
  step: string;
  action: string;
  description: string;
  args: JsonObject;
  since: number;
  /** When the request lapses, or the approval once it is granted, in epoch milliseconds. */
  expiresAt: number | null;
  /** The last turn that the write was held back in. */
  askedIn: number;
  takesSecret?: boolean;
  granted?: boolean;
}

/** Why the run's writes are being undone, and how far that has got. */
export interface Undoing {
  text: string;
  /** Where the run goes afterwards. Without one, it ends. */
  state?: string;
  /** The step that was turned down, and so has nothing to undo. */
  refused?: string;
  undone: string[];
}

export interface Call {
  kind: 'tool' | 'task';
  name: string;
  /** The address of the step that makes it. One confirmation allows one write at each address. */
  step: string;
  /** What asked for the call, where no plan or planner did. A retry goes back to it. */
  origin?: { kind: 'rule'; id: number } | { kind: 'action'; key: string } | { kind: 'request' };
  /** The name under which expressions find its result. */
  as?: string;
  args: JsonObject;
  /** The slots that its arguments come from. */
  uses: string[];
  /** It compensates a write of this run, whose own confirmation covers it. */
  undoes?: boolean;
  /** See `CallStep.transient`. */
  transient?: boolean;
}

export interface MadeCall extends Call {
  result: Json;
  write: boolean;
  /** The turn of the "yes" after which it was made, if any. */
  acceptedTurn: number | null;
}

/** The call that a run cannot get past. */
export interface Stall {
  /** Absent where the fault was in the planner or in a result, and not in a call. */
  call?: Call;
  /** A `held` write waits for an approval, and a `blocked` one for news of an earlier write by the same tool. */
  outcome: 'failed' | 'unknown' | 'blocked' | 'held';
  /** The key of a write, which a retry must use again. */
  writeKey?: string;
  /** An operator has found that the write went through, so the next attempt only fetches its result. */
  settled?: boolean;
  /** The message whose call failed. A retry stands for it. */
  messageId?: string;
  /** The last turn in which a write was held back for an approval. */
  heldIn?: number;
}

/** What the user was shown and asked to agree to. Only `run/confirmation.ts` writes one. */
export interface Confirmation {
  /** Stays while the same values are asked about again, so that their write keeps its key. */
  id: string;
  state: string;
  slots: JsonObject;
  /** The slots that its text names. */
  named: string[];
  /** The tool results that it displayed, by path. */
  shown: { path: string[]; value: Json }[];
  /** A "yes" counts only from a sender who has seen this turn. Null: it must be shown again first. */
  shownTurn: number | null;
  expiresAt: number | null;
  /** A timer has noted its expiry. */
  expired?: boolean;
  acceptedTurn: number | null;
  /** The id of the first message that said yes to these values. Their write's key covers it. */
  acceptedBy?: string;
}

export interface Option {
  id: string;
  label: string;
}

export type Clarification =
  | { kind: 'intent'; question: string; text: string; options: (Option & Scoped)[] }
  | { kind: 'action'; question: string; options: Option[] };

export interface Memory {
  summary: string;
  /** The latest exchanges, as the summary quotes them. */
  recent: string[];
  digest?: Digest;
  digestAskedAt?: number;
  /** The turn of the last reset. Nothing up to it is recalled or shown to a model. */
  since: number;
}

export function newRun(
  id: string,
  version: number,
  scope: Scoped = { intent: UNKNOWN, state: UNKNOWN },
): FlowRun {
  return {
    id,
    version,
    intent: scope.intent,
    state: scope.state,
    entryState: scope.state,
    formId: null,
    slots: {},
    skipped: [],
    params: {},
    steps: [],
    confirmations: [],
    waiting: { kind: 'nothing', question: '' },
    misses: 0,
  };
}

export function newConversation(version: number, since = 0): ConversationState {
  return {
    format: STATE_FORMAT,
    run: newRun(`${since}`, version),
    stack: [],
    params: {},
    lastReply: '',
    memory: { summary: '', recent: [], since },
  };
}
