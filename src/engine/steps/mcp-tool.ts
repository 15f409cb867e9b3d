import { answerFault } from '../calls/call-faults.ts';
import { describeFault } from '../calls/call-result.ts';
import type { Planner, Tool } from '../contract/config.ts';
import { acceptedConfirmation, asksForConfirmation } from '../run/confirmation.ts';
import type { JsonObject } from '../../data/json.ts';
import { runPlan } from '../plans/declared-plan.ts';
import type { Ending } from '../plans/ending.ts';
import { runPlanner } from '../plans/model-planner.ts';
import { runRules } from '../rules/run-rules.ts';
import { type Step, type StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { changeState } from '../run/flow-runs.ts';

/** Runs the state's chain of tools: by its declared plan if it has one, and otherwise by the model planner. */
export const mcpTool: Step = {
  name: 'McpToolStep',
  async run(turn) {
    const halted = await runRules(turn, 'PRE_AGENT_MCP');
    if (halted) return halted;
    // The steps can repeat within a turn; a state's chain does not.
    if (turn.pass.plannedIn === turn.run.state && turn.pass.signals.mcp_status === 'ANSWER') return;
    const [planner] = turn.config.planners.inForce(turn.run);
    const tools = turn.config.tools.inForce(turn.run).filter(({ plannable }) => plannable);
    turn.pass.plannedIn = turn.run.state;
    const closed = closedGate(turn, planner, tools);
    if (closed) return skip(turn, closed);

    const ending = planner?.plan ? await runPlan(turn, planner.plan) : await runPlanner(turn, planner, tools);
    const outcome = conclude(turn, ending);
    return outcome || ending.kind === 'asking' ? outcome : await runRules(turn, 'POST_AGENT_MCP');
  },
};

function closedGate(turn: Turn, planner: Planner | undefined, tools: Tool[]): string | undefined {
  const { run, pass } = turn;
  const { routing_decision: routing, dialogue_act: act } = pass.signals;
  if (!planner?.plan && tools.length === 0) return 'NO_TOOLS_FOR_SCOPE';
  if (pass.signals.skip_tool_execution || pass.failed) return 'SKIPPED_BY_GUARDRAIL';
  if (run.undoing && !run.stalled) return undefined;
  const plan = planner?.plan;
  const { missing } = turn;
  if (missing.length > 0 && !missing.some((name) => plan?.collects.has(name)))
    return 'SKIPPED_SCHEMA_INCOMPLETE';
  if (routing === 'PROCEED_CONFIRMED' || routing === 'RETRY_IN_PLACE') return undefined;
  // After a failure, the tools run again only when the user asks, or gives the secret that they need.
  if (run.stalled && Object.keys(turn.secrets).length === 0) return 'SKIPPED_DIALOGUE_ACT';
  // A "no" is for the plan only where it answers one of the plan's own questions.
  if ((act === 'NEGATE' || act === 'RESET') && !plan?.halts.has(run.state)) return 'SKIPPED_DIALOGUE_ACT';
  if (plan) {
    // Even where the reply is the engine's own question, the run must come to the state that its values imply.
    const decided = pass.decision && (pass.decision.unlessLeft ?? run.state) === run.state;
    return decided && !pass.slotsChanged && !pass.opening ? 'SKIPPED_DIALOGUE_ACT' : undefined;
  }
  const waitsForYes = asksForConfirmation(turn) && !acceptedConfirmation(turn);
  if (act === 'AFFIRM' || (act === 'EDIT' && (waitsForYes || !pass.slotsChanged)))
    return 'SKIPPED_DIALOGUE_ACT';
  return act === 'GREETING' && pass.understanding.certain ? 'SKIPPED_GREETING' : undefined;
}

function skip(turn: Turn, status: string): void {
  const { pass } = turn;
  if (pass.mcp.lifecycle) return;
  pass.signals.mcp_status = status;
  // A state with no tools has no chain to report on.
  if (status === 'NO_TOOLS_FOR_SCOPE') return;
  pass.mcp.lifecycle = lifecycle(turn, { status, outcome: 'SKIPPED', finished: false });
  turn.audit(`MCP_${status}`, { missing_fields: turn.missing });
}

/** Applies the ending to the run, and shows it to the rules under ConvEngine's names. */
function conclude(turn: Turn, ending: Ending): StepOutcome {
  const { pass, run } = turn;
  if (ending.state) changeState(turn, ending.state);
  if (ending.kind === 'handedOver') return 'runBegan';
  if (ending.kind === 'asking') {
    if (run.stalled?.outcome !== 'unknown') delete run.stalled;
    pass.signals.mcp_status = 'ASKING';
    return;
  }
  if (ending.kind === 'waiting' || ending.kind === 'abandoned') {
    const waiting = ending.kind === 'waiting';
    const status = waiting ? 'WAITING' : ending.status;
    delete run.stalled;
    pass.signals.mcp_status = status;
    pass.mcp.lifecycle = lifecycle(turn, {
      status,
      outcome: waiting ? 'IN_PROGRESS' : 'STOPPED',
      finished: !waiting,
    });
    turn.audit(`MCP_${status}`);
    return { next: { kind: waiting ? 'callback' : 'end' }, text: ending.text };
  }
  if (ending.kind !== 'faulted') {
    const { answer, kind } = ending;
    delete run.stalled;
    if (ending.state) pass.decision = undefined;
    Object.assign(pass.signals, { mcp_status: 'ANSWER', mcp_action: 'ANSWER', mcp_final_answer: answer });
    pass.mcp.finalAnswer = answer;
    pass.mcp.lifecycle = lifecycle(turn, {
      status: 'ANSWER',
      outcome: kind === 'answered' ? 'ANSWERED' : 'STOPPED',
    });
    turn.audit('MCP_FINAL_ANSWER', { answer });
    return;
  }
  const { status, fault, progressText } = ending;
  const blocked = status === 'GUARDRAIL_BLOCKED_NEXT_TOOL';
  const errorMessage = describeFault(fault);
  const outcome = blocked ? 'BLOCKED' : fault.kind === 'unknown' ? 'UNKNOWN' : 'ERROR';
  pass.signals.mcp_status = status;
  // There is no finalAnswer, so a rule that completes the flow on one cannot take this for a success.
  delete pass.mcp.finalAnswer;
  pass.mcp.lifecycle = lifecycle(turn, { status, outcome, blocked, error: true, errorMessage });
  if (status !== 'TOOL_ERROR') {
    turn.audit('MCP_CHAIN_ERROR', { status, error: errorMessage });
    if (run.stalled?.outcome !== 'unknown') delete run.stalled;
  }
  return answerFault(turn, fault, { progressText });
}

function lifecycle({ pass: { signals } }: Turn, facts: JsonObject): JsonObject {
  return {
    phase: 'POST_AGENT_MCP',
    finished: true,
    blocked: false,
    error: false,
    toolExecuted: signals.mcp_tool_code !== null,
    lastAction: signals.mcp_action,
    lastToolCode: signals.mcp_tool_code,
    lastToolGroup: signals.mcp_tool_group,
    lastToolArgs: signals.mcp_tool_args,
    ...facts,
  };
}
