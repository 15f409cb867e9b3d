/** A run waits for one thing. `settle` in `run/settle.ts` sets it at the end of each turn. */
import type { Situation } from '../../language/index.ts';

export type Awaiting =
  | { kind: 'nothing' | 'confirmation' | 'callback' }
  /** Values for empty slots, picked from a list or typed; or a change to a slot that has a value. */
  | { kind: 'slots' | 'change'; slots: string[] }
  /** A call has stalled, until the user tries again, an operator approves it, or its outcome becomes known. */
  | { kind: 'retry' | 'approval' | 'unknownWrite' };

/** Asks whether a guess is right: the run's `guesses`, or an `act`. Once it is answered, the run waits for `behind`. */
export interface Check {
  kind: 'check';
  shownTurn: number;
  act?: 'cancel';
  behind: Awaiting;
}

export type Waiting = (Awaiting | Check) & {
  /** The text that asked for it. */
  question: string;
  /** The turn that first asked it. A bare answer that was sent before that turn is not for it. */
  askedIn?: number;
  /** When it was last asked, in epoch milliseconds. */
  askedAt?: number;
  /** The run was left idle, and the user has been asked whether to go on. */
  dormant?: boolean;
  /** A hand-off has come since the question was asked, so the user's next words may be meant for a person. */
  paused?: boolean;
};

/** What the run waits for, leaving aside an open check. */
export function awaitedBy({ waiting }: { waiting: Waiting }): Awaiting {
  return waiting.kind === 'check' ? waiting.behind : waiting;
}

/** The slots that the run's open question asks for. */
export function askedBy(run: { waiting: Waiting }): string[] {
  const awaited = awaitedBy(run);
  return 'slots' in awaited ? awaited.slots : [];
}

export function isStall(kind: Waiting['kind'] | 'end'): boolean {
  return kind === 'retry' || kind === 'approval' || kind === 'unknownWrite';
}

/** The kind of message that answers the wait. No message answers a callback, and "try again" answers any stall. */
export function answerTo(kind: Waiting['kind']): Situation['awaiting'] {
  return isStall(kind) ? 'retry' : kind === 'callback' ? 'nothing' : (kind as Situation['awaiting']);
}
