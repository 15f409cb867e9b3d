import { answerFault } from '../calls/call-faults.ts';
import { describeFault, type CallResult } from '../calls/call-result.ts';
import { callOnce } from '../calls/calls.ts';
import { resumeYes } from '../run/confirmation.ts';
import { printed } from '../../expressions/scope.ts';
import { canonicalJson, isObject, parseJson, type JsonObject } from '../../data/json.ts';
import { withSlots } from '../plans/bind-arguments.ts';
import { UNSETTLED } from '../turn/progress.ts';
import { runRules } from '../rules/run-rules.ts';
import { covers } from '../contract/scope-index.ts';
import type { Call } from '../contract/state.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';

/** Calls the one tool that a rule or hook has named in `tool_request`, with no model. */
export const toolOrchestration: Step = {
  name: 'ToolOrchestrationStep',
  async run(turn) {
    const { signals } = turn.pass;
    const request = requestOf(turn);
    signals.tool_request = null;
    if (
      !request ||
      signals.skip_tool_execution ||
      !turn.settings['convengine.flow.tool-orchestration.enabled']
    )
      return;

    const code = printed(request.tool_code).trim();
    const tool = turn.config.toolByCode.get(code.toLowerCase());
    const named = { tool_code: tool?.code ?? code, tool_group: tool?.group ?? null };
    let result: CallResult = {
      kind: 'failed',
      error: { code: 'SCOPE_MISMATCH', message: `No tool ${code} is in scope.` },
    };
    let call: Call | undefined;
    if (tool && covers(tool, turn.run)) {
      const args = withSlots(turn, tool, isObject(request.args) ? request.args : {}, tool.safety !== 'read');
      // A retry and the rule that first asked can both ask for it.
      const key = `direct:${tool.code} ${canonicalJson(args)}`;
      if (turn.uniqueKey(key) !== key) return;
      turn.audit('TOOL_ORCHESTRATION_REQUEST', { ...named, args });
      turn.audit('TOOL_ORCHESTRATION_DISPATCH', { ...named, toolCode: tool.code, toolGroup: tool.group });
      call = {
        kind: 'tool',
        name: tool.code,
        step: `direct:${tool.code}`,
        origin: { kind: 'request' },
        args,
        uses: Object.keys(turn.run.slots),
      };
      result = await callOnce(turn, call);
    }
    const progressText = report(turn, named, result);
    if (result.kind === 'succeeded' && signals.routing_decision === 'RETRY_IN_PLACE') resumeYes(turn);
    const outcome =
      result.kind === 'succeeded' ? undefined : answerFault(turn, result, { call, progressText });
    return outcome ?? (await runRules(turn, 'POST_TOOL_EXECUTION'));
  },
};

function requestOf({ pass, run }: Turn): JsonObject | undefined {
  const { tool_request: given, routing_decision: routing } = pass.signals;
  const failed = run.stalled?.call;
  if (routing === 'RETRY_IN_PLACE' && failed?.origin?.kind === 'request' && !pass.failed) {
    return { tool_code: failed.name, args: failed.args };
  }
  const request = typeof given === 'string' ? (parseJson(given) ?? { tool_code: given }) : given;
  return isObject(request) ? request : undefined;
}

function report(turn: Turn, named: JsonObject, result: CallResult): string | undefined {
  const succeeded = result.kind === 'succeeded';
  const scopeMismatch = result.kind === 'failed' && result.error.code === 'SCOPE_MISMATCH';
  const status = succeeded ? 'SUCCESS' : scopeMismatch ? 'SKIPPED_SCOPE_MISMATCH' : 'ERROR';
  const value = succeeded ? result.result : null;
  const error = succeeded ? null : describeFault(result);
  turn.pass.signals.tool_status = status;
  turn.pass.signals.tool_result = { status, ...named, result: value, error };
  turn.pass.mcp.toolExecution = {
    phase: 'POST_TOOL_EXECUTION',
    finished: true,
    status,
    outcome: scopeMismatch ? 'SCOPE_MISMATCH' : status,
    error: !succeeded,
    scopeMismatch,
    toolExecuted: succeeded,
    toolCode: named.tool_code!,
    toolGroup: named.tool_group!,
    result: value,
    errorMessage: error,
  };
  const stage = succeeded || scopeMismatch ? 'TOOL_ORCHESTRATION_RESULT' : 'TOOL_ORCHESTRATION_ERROR';
  const emitter = succeeded || result.kind === 'failed' ? { error: !succeeded } : UNSETTLED;
  return turn.audit(stage, { status, ...named, toolResult: value, error }, emitter);
}
