/** The calls that a walk comes to, and whether each write among them has its confirmation. */
import type { CallPolicy, Config, Extensions } from '../../../engine/index.ts';
import type { RuleJudge } from './rule-judge.ts';
import { describeTrail, guessesOf, type RowRef, type Situation } from './situation.ts';
import type { StateGraph } from './state-graph.ts';

export interface Walk {
  config: Config;
  judge: RuleJudge;
  graph: StateGraph;
  /** Absent where the packs' code cannot be seen. */
  tasks: Extensions['tasks'] | undefined;
  /** Whether the situation is new at this point of the pipeline. */
  isNew(point: string, at: Situation): boolean;
}

export function callTool(walk: Walk, at: Situation, code: string): void {
  const tool = walk.config.toolByCode.get(code);
  if (tool) call(walk, at, tool.code, tool, { table: 'ce_mcp_tool', id: tool.id });
}

export function callTasks(
  walk: Walk,
  at: Situation,
  task: { bean: string; methods: string[] },
  row: RowRef,
): void {
  for (const name of task.methods.map((method) => `${task.bean}:${method}`))
    call(walk, at, name, walk.tasks?.get(name) ?? walk.tasks?.get(task.bean), row);
}

export function failed(at: Situation): Situation {
  return { ...at, failedIn: at.state, stalled: true };
}

function call(
  { graph }: Walk,
  at: Situation,
  name: string,
  policy: Pick<CallPolicy, 'safety' | 'needsConfirmation'> | undefined,
  row: RowRef,
): void {
  graph.call(at, name);
  if (!policy || policy.safety === 'read' || !policy.needsConfirmation || at.confirmation === 'accepted')
    return;
  const cause = at.confirmation
    ? 'although the user has not said yes. Let the last move depend on routing_decision PROCEED_CONFIRMED'
    : 'without a confirmation. Put a confirm step, or a state that waits with interaction_mode CONFIRM, before it';
  graph.note({
    code: 'UNCONFIRMED_WRITE',
    row,
    message: `The write ${name} is reached ${cause}. If it only reads, set its safety to read. The path: ${describeTrail(at.trail)}.`,
    // A condition that cannot be judged here may be the author's own test for a "yes".
    certain:
      !at.confirmation || guessesOf(at).every(({ rule, fired }) => !fired || rule.condition.on === 'text'),
  });
}
