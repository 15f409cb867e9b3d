import { writeJson } from '../../data/json.ts';
import { describeFault } from '../calls/call-result.ts';
import { callAndObserve, isMade } from '../calls/calls.ts';
import type { Tool } from '../contract/config.ts';
import { reportProgress, UNSETTLED } from '../turn/progress.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { faulted, type Ending } from './ending.ts';

const START = '__START__';

/**
 * One link of a chain. Gives the ending if the chain cannot go on; otherwise the run has its result. A call
 * with no place in the order of tools has a `previous` of null.
 */
export async function callInChain(
  turn: Turn,
  tool: Tool,
  call: Call,
  previous: string | null = START,
): Promise<Ending | undefined> {
  Object.assign(turn.pass.signals, {
    mcp_action: 'CALL_TOOL',
    mcp_tool_code: tool.code,
    mcp_tool_group: tool.group,
    mcp_tool_args: call.args,
  });
  if (isMade(turn, call)) return undefined;
  if (previous !== null && !mayFollow(turn, previous, tool.code)) {
    return faulted('GUARDRAIL_BLOCKED_NEXT_TOOL', `${tool.code} may not follow ${previous}.`);
  }
  const named = { tool_code: tool.code, tool_group: tool.group };
  const { routing_decision: routingDecision } = turn.pass.signals;
  turn.audit('MCP_TOOL_CALL', { ...named, args: call.args, action: 'CALL_TOOL', routingDecision });
  const result = await callAndObserve(turn, call);
  if (result.kind === 'succeeded') {
    turn.audit('MCP_TOOL_RESULT', { ...named, rows: writeJson(result.result) });
    return undefined;
  }
  const details = { ...named, error: describeFault(result), outcome: result.kind };
  if (result.kind !== 'failed') {
    turn.audit('MCP_TOOL_ERROR', details, UNSETTLED);
    return { kind: 'faulted', status: 'TOOL_ERROR', fault: result };
  }
  // ConvEngine reports a failed call as MCP_TOOL_CALL with the error flag, and its rows are written for that.
  const progressText =
    turn.audit('MCP_TOOL_ERROR', details) ??
    reportProgress(turn, { source: turn.step, determinant: 'MCP_TOOL_CALL', error: true }, details);
  return { kind: 'faulted', status: 'TOOL_ERROR', fault: result, progressText };
}

/** An empty list means "stop here". */
function mayFollow({ settings }: Turn, previous: string, next: string): boolean {
  if (!settings['convengine.mcp.guardrail.enabled']) return true;
  const allowed = settings['convengine.mcp.guardrail.allowed-next-by-current-tool'].get(
    previous.toUpperCase(),
  );
  return allowed ? allowed.includes(next.toUpperCase()) : !settings['convengine.mcp.guardrail.fail-closed'];
}
