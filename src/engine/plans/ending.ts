import type { CallFault } from '../calls/call-result.ts';

/** How a chain of tools ended, whether a plan or the model led it. `state` is where the run is to be afterwards. */
export type Ending = { state?: string } &
  /** The chain is through, or was `stopped` by a business "no". */
  (
    | { kind: 'answered' | 'stopped'; answer: string }
    /** The plan has halted at a question, which the state's response asks. */
    | { kind: 'asking' }
    /** Another flow has taken the run's place. */
    | { kind: 'handedOver' }
    /** A tool will answer later. */
    | { kind: 'waiting'; text: string }
    /** The run ends here, unfinished, and no rule has a say. */
    | { kind: 'abandoned'; status: 'STOPPED' | 'COMPENSATED'; text: string }
    | { kind: 'faulted'; status: FaultStatus; fault: CallFault; progressText?: string }
  );

/** `again`: a stop has cleared values, and the plan is to be walked from its start. */
export type StepEnding = Ending | { kind: 'again'; ruling: object; answer: string };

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
