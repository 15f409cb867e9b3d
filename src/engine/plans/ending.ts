import type { CallFault } from '../calls.ts';

/** How a chain of tools ended, whether a plan or the model led it. */
export type Ending =
  | { kind: 'answered'; answer: string }
  /** A business "no". */
  | { kind: 'stopped'; answer: string }
  /** A tool will answer later. */
  | { kind: 'waiting'; text: string }
  /** The run ends here, unfinished, and no rule has a say. */
  | { kind: 'abandoned'; status: 'STOPPED' | 'COMPENSATED'; text: string }
  | { kind: 'faulted'; status: FaultStatus; fault: CallFault; progressText?: string };

export type FaultStatus =
  | 'TOOL_ERROR'
  | 'INVALID_TOOL_RESULT'
  | 'PLANNER_ERROR'
  | 'UNKNOWN_TOOL'
  | 'LOOP_LIMIT'
  | 'GUARDRAIL_BLOCKED_NEXT_TOOL';

export function faulted(status: FaultStatus, message: string): Ending {
  return { kind: 'faulted', status, fault: { kind: 'failed', error: { code: status, message } } };
}
