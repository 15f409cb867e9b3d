import type { FlowRun } from '../contract/state.ts';
import type { Awaiting, Check } from '../contract/waiting.ts';

/** What a run does next, with a reply in the engine's own words. Without one, the run's state decides both. */
export interface Decision {
  next: Awaiting | Check | { kind: 'end' };
  text: string;
  /** Rules that move the run out of this state have dealt with the matter, and the decision is dropped. */
  unlessLeft?: string;
  /** The decision is also dropped if the state's own response reads any of these names. */
  unlessNamed?: string[];
}

export function ask(kind: 'slots' | 'change', slots: string[], text: string): Decision {
  return { next: { kind, slots }, text };
}

/** Has the run wait for whatever its stalled call needs. */
export function wait(run: FlowRun, text: string): Decision {
  return { next: stalledOn(run), text };
}

export function end(text: string): Decision {
  return { next: { kind: 'end' }, text };
}

export function stalledOn(run: FlowRun): Awaiting {
  if (undecidedApprovals(run).length > 0) return { kind: 'approval' };
  return { kind: run.stalled?.outcome === 'unknown' ? 'unknownWrite' : 'retry' };
}

/** The requests for approval that the stalled call made, and that no operator has granted. */
export function undecidedApprovals({ approvals = [], stalled }: FlowRun): NonNullable<FlowRun['approvals']> {
  return approvals.filter(({ granted, askedIn }) => !granted && askedIn === stalled?.heldIn);
}
