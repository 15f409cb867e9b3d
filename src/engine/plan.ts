/** A declared plan, compiled. */
import type { Expression } from './expressions/expression.ts';
import type { Template } from './templates/template.ts';

export interface Plan {
  steps: PlanStep[];
  /** Every call, those that run side by side included. */
  calls: CallStep[];
  answer: Template | undefined;
}

export type PlanStep = CallStep | ParallelStep;

interface Conditional {
  when: Expression | undefined;
}

export interface ToolUse {
  /** Its code, in lower case. */
  tool: string;
  /** Without any, each argument that the tool names is taken from its slot. */
  args: [name: string, value: Expression][] | undefined;
}

export interface CallStep extends Conditional, ToolUse {
  kind: 'call';
  /** Names the step and its result. */
  name: string;
  stops: PlanStop[];
  /** What undoes this write. */
  undo: ToolUse | undefined;
  /** Set where the result comes later, by a callback. */
  wait: { ms: number; waiting: Template; late: Ruling } | undefined;
}

export interface ParallelStep extends Conditional {
  kind: 'parallel';
  calls: CallStep[];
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
