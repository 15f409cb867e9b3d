/** Rows that can never take effect. */
import { ANY, UNKNOWN, type Config, type Phase, type Rule, type Scoped } from '../../engine/index.ts';
import { nearest } from '../findings.ts';
import { BUSY, COMPLETED, ENDED } from '../flows/flow-steps.ts';
import type { TableName } from '../rows/tables.ts';
import type { RowRef, StateNode } from './graph/state-graph.ts';
import type { Explored } from './graph/trial.ts';
import type { Review } from './review.ts';

/** Packs that come from ConvEngine have rows for these, in case its engine enters them. */
const ENGINE_STATES = [UNKNOWN, 'IDLE', 'INTENT_COLLISION'];

/** A state may work as meant without its row in one of these. */
const MAY_BE_IDLE: TableName[] = ['ce_prompt_template', 'ce_mcp_tool', 'ce_verbose'];

const FLOW_STATES: string[] = [BUSY, COMPLETED, ENDED];

const PHASE_NEEDS: Partial<Record<Phase, string>> = {
  POST_DIALOGUE_ACT: 'a turn begins in that state',
  POST_AGENT_INTENT: 'the intent has just been entered in that state',
  POST_SCHEMA_EXTRACTION: 'a schema is in force and slots were read',
  POST_TOOL_EXECUTION: 'a rule has asked for a tool with tool_request',
  POST_AGENT_MCP: 'a plan or the planner has run the tools of that state',
};

export function checkReachability(review: Review, walk: Explored): void {
  const all = walk.graph.nodes();
  const nodesOf = (intent: string): StateNode[] =>
    intent === ANY ? all : [...(walk.graph.intents.get(intent)?.values() ?? [])];
  const named = namedStates(review.config, walk.judge.rules);
  const targets = new Set(walk.judge.rules.flatMap(({ action }) => ('state' in action ? action.state : [])));
  for (const { intent, state, rows } of named.values()) {
    const reached = nodesOf(intent);
    if (ENGINE_STATES.includes(state) || reached.some((node) => node.state === state)) continue;
    const meant = targets.has(state)
      ? undefined
      : nearest(
          state,
          reached.map((node) => node.state),
        );
    const others =
      rows.length > 1
        ? ` It is also named by ${rows
            .slice(1, 4)
            .map(({ table, id }) => `${table} ${id}`)
            .join(', ')}.`
        : '';
    const unreachable = `The state ${state} of ${intent} is unreachable: no classifier, rule or plan leads there.`;
    // Where no row names the state that is reached, the slip is in the row that leads there.
    const stray =
      meant &&
      !named.has(`${intent} ${meant}`) &&
      !ENGINE_STATES.includes(meant) &&
      reached.find((node) => node.state === meant && node.rests.length > 0);
    if (stray)
      review.reportUnlessCode(
        'MISTYPED_STATE',
        stray.trail.by,
        `No other row names the state ${meant}. Did you mean ${state}?`,
      );
    else if (meant)
      review.reportUnlessCode(
        'MISTYPED_STATE',
        rows[0]!,
        `${unreachable} Did you mean ${meant}?${others}`,
        !MAY_BE_IDLE.includes(rows[0]!.table),
      );
    else
      review.warn(
        'UNREACHABLE_STATE',
        rows[0]!,
        `${unreachable} Add a rule that does, or remove its rows.${others}`,
      );
  }
  for (const rule of walk.judge.rules.filter((one) => !walk.graph.canFire.get(one.id))) {
    const nodes = nodesOf(rule.intent).filter(({ state }) => rule.state === ANY || state === rule.state);
    if (nodes.length > 0) reportDeadRule(review, rule, walk.graph.canFire.has(rule.id));
  }
  for (const { id } of review.config.schemas.rows.filter(({ intent }) => intent === ANY))
    review.warn(
      'BAD_SCOPE',
      { table: 'ce_output_schema', id },
      'A schema for the intent ANY is never in force. Name its intent.',
    );
}

function reportDeadRule(review: Review, { id, intent, state, phase }: Rule, phaseRuns: boolean): void {
  const need = PHASE_NEEDS[phase] ?? 'no earlier rule has moved the run on';
  const cause = phaseRuns
    ? `its condition cannot hold during ${phase} in ${intent}/${state}. Check the names and values in match_pattern, or choose a later phase`
    : `${phase} never runs in ${intent}/${state}, as it runs only when ${need}. Choose another phase, or remove the rule`;
  review.warn('DEAD_RULE', { table: 'ce_rule', id }, `It can never fire: ${cause}.`);
}

function namedStates(config: Config, rules: Rule[]): Map<string, Scoped & { rows: RowRef[] }> {
  const tables: [TableName, (Scoped & { id: number })[]][] = [
    ['ce_response', config.responses.rows],
    ['ce_rule', rules],
    ['ce_prompt_template', config.prompts.rows],
    ['ce_output_schema', config.schemas.rows],
    ['ce_pending_action', config.pendingActions.rows],
    ['ce_mcp_planner', config.planners.rows],
    ['ce_mcp_tool', config.tools.rows],
    ['ce_container_config', config.containers.rows],
    ['ce_verbose', config.verbose.rows],
  ];
  const named = new Map<string, Scoped & { rows: RowRef[] }>();
  for (const [table, rows] of tables) {
    for (const { intent, state, id } of rows.filter((row) => row.state !== ANY)) {
      // A flow gives a mode to each state that a plan can end in, whether or not its own does.
      if (
        table === 'ce_prompt_template' &&
        FLOW_STATES.includes(state) &&
        config.planners.at(intent, ANY)[0]?.plan
      )
        continue;
      const key = `${intent} ${state}`;
      if (!named.has(key)) named.set(key, { intent, state, rows: [] });
      named.get(key)!.rows.push({ table, id });
    }
  }
  return named;
}
