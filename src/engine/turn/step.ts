import type { Decision } from '../run/decision.ts';
import type { Turn } from './turn.ts';

/** How far a step has brought the turn, where that is not just to the next step. The pipeline goes on from there. */
export type Progress =
  /** The message's meaning is known without reading it. */
  | 'understood'
  /** It is known whether the turn is for the current run or for a new request. */
  | 'routed'
  | 'runBegan'
  /** The run has values to take or calls to make. */
  | 'runHasWork'
  /** No tool or rule may act on this message, so the run's question is all that is left. */
  | 'readyToAnswer'
  | 'answered';

/** A step that returns a decision leaves no say to later tools and rules. */
export type StepOutcome = Progress | Decision | void;

export interface Step {
  name: string;
  run(turn: Turn): StepOutcome | Promise<StepOutcome>;
}

/** Ends the turn with this text. What the run waits for does not change. */
export function stop(turn: Turn, text: string): StepOutcome {
  turn.payload = { type: 'TEXT', value: text };
  return 'answered';
}
