import type { Turn } from './turn.ts';

/** Nothing means: on to the next step. */
export type StepOutcome = { kind: 'goTo'; step: string } | { kind: 'stop' } | void;

export interface Step {
  name: string;
  run(turn: Turn): StepOutcome | Promise<StepOutcome>;
}

export function goTo(step: string): StepOutcome {
  return { kind: 'goTo', step };
}

/** Leaves out the tools and rules, which must not act on this message. */
export const RESPOND_NOW = goTo('ResponseResolutionStep');

/** Ends the turn with this text. */
export function stop(turn: Turn, text: string): StepOutcome {
  turn.payload = { type: 'TEXT', value: text };
  return { kind: 'stop' };
}
