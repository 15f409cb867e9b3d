/** A declared plan, compiled. */
import type { Expression } from '../../expressions/expression.ts';
import type { Template } from '../../expressions/templates/template.ts';

export interface Plan {
  steps: PlanStep[];
  /** Every call, those that run side by side included. */
  calls: CallStep[];
  /** The steps that offer choices, by slot. */
  choosing: Map<string, ChoiceStep>;
  /** By slot, the call that sent the user its value, and how often they may ask for it again. */
  resendable: Map<string, { step: string; max: number }>;
  /** The steps that limit the attempts at a slot. */
  limited: CollectStep[];
  /** The confirm steps, by the state in which each asks. */
  confirms: Map<string, ConfirmStep>;
  /** The slots that its steps ask for. */
  collects: Set<string>;
  /** The states in which it can halt: those of its questions, and `busyState`. */
  halts: Set<string>;
  answer: Template | undefined;
  /** Where the run is once the plan is through, and where it is while a call has failed or is awaited. */
  state: string | undefined;
  busyState: string | undefined;
}

export type PlanStep = CallStep | ParallelStep | CollectStep | ConfirmStep | SayStep | BranchStep | StartStep;

interface Conditional {
  /** Where the run keeps this step's record. */
  address: string;
  when: Expression | undefined;
}

export interface ToolUse {
  /** Its code, in lower case. */
  tool: string;
  /** Where the step gives no arguments, each one that the tool names is taken from its slot. */
  args: [name: string, value: Expression][] | undefined;
}

export interface CallStep extends Conditional, ToolUse {
  kind: 'call';
  /** Names the step and its result. */
  name: string;
  stops: PlanStop[];
  /** What undoes this write. */
  undo: ToolUse | undefined;
  /** The secret slots among its arguments. */
  secrets: string[];
  /** A write that only proves who the user is. It seals nothing, and is made again for each "yes". */
  transient: boolean | undefined;
  /** It is a write and not transient, so once it is made the steps before it are sealed. */
  seals: boolean;
  /** Set where the result comes later, by a callback. */
  wait: { ms: number; waiting: Template; late: Ruling } | undefined;
}

export interface ParallelStep extends Conditional {
  kind: 'parallel';
  calls: CallStep[];
}

export interface CollectStep extends Conditional {
  kind: 'collect';
  slots: string[];
  /** The state whose response asks for them. */
  state: string;
  optional: boolean;
  choices: Choices | undefined;
  /** How many of its values a stop may refuse. */
  attempts: { max: number; then: Ruling } | undefined;
  resend: { step: string; max: number } | undefined;
}

export type ChoiceStep = CollectStep & { choices: Choices };

/** All but `from` are read with one item of the list as their scope. */
export interface Choices {
  from: Expression;
  value: Expression;
  label: Template;
  match: Expression[];
  /** The item's fields that the slot keeps, beside `value` and `label`. */
  keep: string[];
  empty: Ruling | undefined;
}

export interface ConfirmStep extends Conditional {
  kind: 'confirm';
  state: string;
  /** What follows a "no", after which the plan is through. Without it, the user is asked what to change. */
  declined: PlanStep[] | undefined;
}

export interface SayStep extends Conditional {
  kind: 'say';
  text: Template;
  /** Ends the plan in this state. */
  state: string | undefined;
  /** Only an ending that is a failure undoes the writes before it. One that does not say is a success. */
  outcome: 'success' | 'failure' | undefined;
}

export interface BranchStep extends Conditional {
  kind: 'branch';
  test: Expression;
  then: PlanStep[];
  else: PlanStep[];
}

/** Ends this flow and begins another. */
export interface StartStep extends Conditional {
  kind: 'start';
  intent: string;
  values: [slot: string, value: Expression][];
}

/** How a plan ends short of its last step. */
export interface Ruling {
  answer: Template;
  state: string | undefined;
  /** Slots to ask for again. */
  clear: string[];
}

/** A business "no": a condition on the result, or an HTTP status in place of one. */
export interface PlanStop extends Ruling {
  when: Expression | undefined;
  statuses: number[];
}
