import type { Planner, Tool } from '../contract/config.ts';
import { acceptedConfirmation } from '../run/confirmation.ts';
import { printed } from '../../expressions/scope.ts';
import { canonicalJson, isObject, type JsonObject } from '../../data/json.ts';
import { askModel, jsonIn, objectIn, scopeFor, strictObject } from '../calls/model-call.ts';
import { dropResults, madeCalls } from '../run/records.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { withSlots } from './bind-arguments.ts';
import { callInChain } from './chain-call.ts';
import { faulted, type Ending } from './ending.ts';

export const TOOL_LIST_NAMES = ['mcp_tools', 'mcpTools', 'tools', 'available_tools', 'tool_list'];

/** Lets the model pick one tool at a time until it answers. A retry first repeats the call that failed. */
export async function runPlanner(turn: Turn, planner: Planner | undefined, tools: Tool[]): Promise<Ending> {
  const { run } = turn;
  const retrying = turn.pass.signals.routing_decision === 'RETRY_IN_PLACE';
  if (!retrying) dropResults(run, ({ name, write }) => !write || !confirmed(turn, name));
  let next = retrying && run.stalled?.call?.kind === 'tool' ? run.stalled.call : undefined;
  const limit = turn.settings['convengine.mcp.tool-max-loops'];
  for (let calls = 0; ; calls++, next = undefined) {
    const decision = next ?? (await decide(turn, planner, tools));
    if (decision.kind !== 'tool' && decision.kind !== 'task') return decision as Ending;
    if (calls === limit)
      return faulted('LOOP_LIMIT', `The planner called ${limit} tools and did not answer.`);
    const tool = turn.config.toolByCode.get(decision.name.toLowerCase())!;
    const previous = madeCalls(run).findLast(({ kind }) => kind === 'tool')?.name;
    const ending = await callInChain(turn, tool, decision, previous);
    if (ending) return ending;
  }
}

function confirmed(turn: Turn, name: string): boolean {
  return turn.config.toolByCode.get(name.toLowerCase())?.needsConfirmation ?? true;
}

async function decide(turn: Turn, planner: Planner | undefined, tools: Tool[]): Promise<Call | Ending> {
  const system = planner?.system.source ? planner.system : turn.settings['McpPlanner.SYSTEM_PROMPT'];
  const user = planner?.user.source ? planner.user : turn.settings['McpPlanner.USER_PROMPT'];
  const list = tools.map(describeTool);
  const scope = await scopeFor(
    turn,
    [system, user],
    Object.fromEntries(TOOL_LIST_NAMES.map((name) => [name, list])),
  );
  const answer = await askModel(turn, {
    purpose: 'plan',
    stage: 'MCP_PLAN',
    source: 'McpPlanner',
    system: [system.render(scope)],
    user: [user.render(scope)],
    schema: decisionSchema(tools),
  });
  if (!answer.ok) return faulted('PLANNER_ERROR', answer.error.message);
  const decision = objectIn(answer) ?? {};
  const action = printed(decision.action).trim().toUpperCase();
  if (action === 'ANSWER' && typeof decision.answer === 'string' && decision.answer.trim()) {
    return { kind: 'answered', answer: decision.answer };
  }
  const args = typeof decision.args === 'string' ? jsonIn(decision.args || '{}') : (decision.args ?? {});
  if (action !== 'CALL_TOOL' || !isObject(args)) {
    return faulted('PLANNER_ERROR', "The planner's reply is neither a tool call nor an answer.");
  }
  const code = printed(decision.tool_code).trim();
  const tool = tools.find((candidate) => candidate.code.toLowerCase() === code.toLowerCase());
  return tool
    ? callOf(turn, tool, args)
    : faulted('UNKNOWN_TOOL', `The planner named "${code}", which is not in scope.`);
}

/** After a "yes", checks are bound to the confirmed values too: a check of other values would prove nothing. */
function callOf(turn: Turn, tool: Tool, proposed: JsonObject): Call {
  const oncePerYes = tool.safety !== 'read' && tool.needsConfirmation;
  const args = withSlots(
    turn,
    tool,
    proposed,
    tool.safety !== 'read' || acceptedConfirmation(turn) !== undefined,
  );
  const step = oncePerYes ? tool.code : `${tool.code} ${canonicalJson(args)}`;
  return { kind: 'tool', name: tool.code, step, args, uses: Object.keys(turn.run.slots) };
}

function describeTool({ code, group, description, argsSchema, params }: Tool): JsonObject {
  const properties = Object.fromEntries(params.map((name) => [name, {}]));
  return {
    tool_code: code,
    tool_group: group,
    description,
    args_schema: argsSchema ?? { type: 'object', properties },
  };
}

/** Strict output cannot describe an object with free keys, so the arguments come as JSON text. */
function decisionSchema(tools: Tool[]): JsonObject {
  return strictObject({
    action: { type: 'string', enum: ['CALL_TOOL', 'ANSWER'] },
    tool_code: { type: ['string', 'null'], enum: [...tools.map(({ code }) => code), null] },
    args: { type: ['string', 'null'], description: "The tool's arguments, as a JSON object." },
    answer: { type: ['string', 'null'] },
  });
}
