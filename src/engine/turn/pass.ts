import type { Response } from '../contract/config.ts';
import type { Json, JsonObject } from '../../data/json.ts';
import type { Scoped } from '../contract/scope-index.ts';
import { Signals } from '../convengine/signals.ts';
import type { FlowRun } from '../contract/state.ts';
import { blankReading, type Act, type Doubt, type Reading } from '../../language/index.ts';
import type { Decision } from '../run/decision.ts';

/** What the message means, by code or by the model. */
export interface Understanding {
  /** Where this is false, `acts`, `values` and `doubts` are empty. */
  understood: boolean;
  /** Code accounted for every word of it. */
  certain: boolean;
  acts: Act[];
  values: JsonObject;
  doubts: Doubt[];
  /** Where it was not understood: what it most likely means, for a check. */
  guesses?: JsonObject;
  guessedAct?: Reading['guessedAct'];
  /** The part of the message that asks for something other than the open question. */
  request?: Request;
  /** The run that it names for a cancel, which may be an interrupted one. */
  cancels?: FlowRun;
  /** The pending action that it picks. */
  actionKey?: string;
  /** The next page of choices, or a code sent again. */
  wants?: 'more' | 'resend';
}

export interface Request {
  text: string;
  /** The intents that fit the request. With several, the user is asked which they mean. */
  candidates: Scoped[];
  source: 'CLASSIFIER' | 'AGENT';
  /** The model that named the intent saw no value in it. */
  bare?: boolean;
}

/** The meaning of a message that code has fully accounted for. */
export function understood(meaning: Partial<Understanding> = {}): Understanding {
  return { understood: true, certain: true, acts: [], values: {}, doubts: [], ...meaning };
}

/**
 * One trip through the steps, for one request. A message that answers the open question and also asks for
 * something else takes two. Nothing here is stored.
 */
export class Pass {
  readonly signals = new Signals();
  understanding = understood({ understood: false, certain: false });
  /** How code read the message. */
  reading: Reading = blankReading('lost');
  /** What the model saw in a message that it was not sure of, in case a rule vouches for it. */
  modelValues: Pick<Understanding, 'values' | 'doubts'> = { values: {}, doubts: [] };
  /** The text started the current run, and no schema has read it yet. */
  opening = false;
  /** The state in which the run was found or entered. */
  startState = '';
  /** The states that the run has moved through since `startState`. */
  moves: string[] = [];
  /** The schema and the state for which extraction and the tools last ran. */
  extractedFor: number | null = null;
  plannedIn: string | null = null;
  slotsChanged = false;
  /** The plan is to send a code again. */
  resent = false;
  /** The scope whose containers were last fetched. */
  fetchedFor: string | undefined;
  /** The request that has yet to get its own pass. */
  deferred: Request | undefined;
  /** The state in which a tool, task or planner failed, or a confirmed action was not run. */
  failedIn: string | undefined;
  /** Where the user asks to try again: the id of the message whose call failed. */
  retryOf: string | undefined;
  /** `lifecycle`, `finalAnswer` and `toolExecution`. */
  mcp: JsonObject = {};
  containerData: Record<string, Json> = {};
  pendingActionRuntime: JsonObject | undefined;
  /** What the run is to do next, where a step has decided that. */
  decision: Decision | undefined;
  /** Set where the reply is to check what the message was guessed to mean. */
  check: { act?: 'cancel' } | undefined;
  /** The row that gave the reply. */
  response: Response | undefined;
  /** Goes before the reply, unless a rule or a value moves the run on after all. */
  apology = '';
  /** Goes after the reply, if that asks for a confirmation. */
  closing: 'answerYesOrNo' | 'whichCancel' | undefined;

  constructor(readonly text: string) {}

  get failed(): boolean {
    return this.failedIn !== undefined;
  }

  has(act: Act): boolean {
    return this.understanding.acts.includes(act);
  }

  /** Whether the message gives a value, good or doubtful. */
  get offersValues(): boolean {
    return Object.keys(this.understanding.values).length > 0 || this.understanding.doubts.length > 0;
  }
}
