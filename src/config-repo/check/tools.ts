/** How tools are scoped, and how rows name them. */
import { ANY, PHASES, type Scoped, type Tool } from '../../engine/index.ts';
import { requestedTool } from '../compile/compile-config.ts';
import { PATH_PARAMETER } from '../compile/http-target.ts';
import type { Target } from '../compile/target.ts';
import { suggest } from '../findings.ts';
import type { RowRef, StateNode } from './graph/state-graph.ts';
import type { Explored } from './graph/trial.ts';
import type { Review } from './review.ts';

export function checkTools(review: Review, walk: Explored): void {
  checkUse(review, walk);
  const { config, rows } = review;
  for (const tool of config.tools.rows.filter(({ safety }) => safety !== 'read')) {
    // A plan for every state of its intent is then all that can call it.
    if (tool.intent !== ANY && config.planners.at(tool.intent, ANY)[0]?.plan) continue;
    checkWriteScope(review, { table: 'ce_mcp_tool', id: tool.id }, tool.code, tool, tool.needsConfirmation);
  }
  for (const action of config.pendingActions.rows)
    checkWriteScope(review, { table: 'ce_pending_action', id: action.id }, action.key, action, true);

  const codes = rows.ce_mcp_tool.map(({ tool_code }) => tool_code);
  const need = (row: RowRef, code: string, certain: boolean): void => {
    if (config.toolByCode.has(code)) return;
    // Disabling a tool is how an operator stops it, so that must be publishable.
    if (config.disabledTools.has(code))
      review.warn(
        'DISABLED_TOOL',
        row,
        `It needs ${code}, which is disabled. Enable the tool, or take it out of this row.`,
      );
    else
      review.report(
        'UNKNOWN_TOOL',
        row,
        `${code} is not in ce_mcp_tool. Add its row.${suggest(code, codes)}`,
        certain,
      );
  };
  for (const rule of PHASES.flatMap((phase) => config.rules[phase].rows))
    for (const code of requestedTool(rule)) need({ table: 'ce_rule', id: rule.id }, code, true);
  const ruleIds = new Set(rows.ce_rule.map(({ rule_id }) => rule_id));
  for (const { id, toolCode, ruleId } of config.verbose.rows) {
    const row = { table: 'ce_verbose', id } as const;
    if (toolCode && !config.disabledTools.has(toolCode)) need(row, toolCode, false);
    if (ruleId !== null && !ruleIds.has(ruleId))
      review.warn(
        'UNKNOWN_RULE',
        row,
        `There is no rule ${ruleId}, so this text is never shown. Correct rule_id, or leave it out.`,
      );
  }
  for (const { id, plan } of config.planners.rows) {
    const row = { table: 'ce_mcp_planner', id } as const;
    for (const { tool: code, args, name } of plan?.calls ?? []) {
      need(row, code, true);
      const tool = config.toolByCode.get(code);
      const lacking =
        tool && args && requiredArguments(tool).find((one) => !args.some(([given]) => given === one));
      if (lacking)
        review.report(
          'BAD_PLAN',
          row,
          `The step ${name} gives no ${lacking}, which ${tool.code} requires. Add it to the step's args.`,
          true,
        );
    }
  }
}

function checkUse(review: Review, { graph }: Explored): void {
  const { tools, containers, verbose, planners, toolByCode } = review.config;
  const callsIn = (nodes: StateNode[]): string[] =>
    nodes.flatMap(({ calls }) => [...calls]).map((name) => name.toLowerCase());
  const fetched = new Set(containers.rows.map(({ source }) => source.name));
  const undoing = planners.rows
    .flatMap(({ plan }) => plan?.calls ?? [])
    .flatMap(({ undo }) => undo?.tool ?? []);
  const called = new Set([...callsIn(graph.nodes()), ...fetched, ...undoing]);
  for (const tool of tools.rows.filter((row) => !called.has(row.code.toLowerCase()) && graph.find(row))) {
    review.warn(
      'UNUSED_TOOL',
      { table: 'ce_mcp_tool', id: tool.id },
      `Nothing ever calls ${tool.code}. Add it to the plan of ${tool.state}, or remove it.`,
    );
  }
  for (const row of verbose.rows) {
    const { id, toolCode: code, state } = row;
    const node = graph.find(row);
    if (
      !node ||
      !code ||
      !toolByCode.has(code) ||
      fetched.has(code) ||
      // A plan for every state may come to its call in any of them.
      planners.inForce(node)[0]?.state === ANY
    )
      continue;
    if (!callsIn([node]).includes(code))
      review.warn(
        'BAD_SCOPE',
        { table: 'ce_verbose', id },
        `${code} is never called in ${state}, so this text is never shown. Name the state in which it runs.`,
      );
  }
}

function checkWriteScope(
  review: Review,
  row: RowRef,
  name: string,
  { intent, state }: Scoped,
  takesYes: boolean,
): void {
  if (intent !== ANY && state !== ANY) return;
  const reach = intent === ANY ? 'every intent' : `every state of ${intent}`;
  review.report(
    'WRITE_SCOPED_ANY',
    row,
    `The write ${name} is scoped ANY, which opens it to ${reach}. Name the intent and the state in which it may run.`,
    // A "yes" to any other intent's question would do for it.
    intent === ANY && takesYes,
  );
}

function requiredArguments({ argsSchema, target: given }: Tool): string[] {
  const target = given as unknown as Target;
  const inPath =
    target.type === 'http' ? [...target.path.matchAll(PATH_PARAMETER)].map(([, name]) => name!) : [];
  const declared = Array.isArray(argsSchema?.required) ? argsSchema.required.map(String) : [];
  return [...declared, ...inPath.filter((name) => /^\w+$/.test(name))];
}
