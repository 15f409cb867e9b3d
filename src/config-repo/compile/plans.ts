import type { z } from 'zod';
import type { Planner, Tool } from '../../engine/config.ts';
import { compileExpression, type Expression } from '../../engine/expressions/expression.ts';
import type { Json } from '../../engine/json.ts';
import type { CallStep, Plan, PlanStep, ToolUse } from '../../engine/plan.ts';
import { Mistake } from '../findings.ts';
import { kindOfStep, parseShape } from '../shape.ts';
import type { RowOf } from '../tables.ts';
import { inColumn, type Compiler } from './compiler.ts';
import { template } from './parts.ts';
import { planShape, STEP_SHAPES, type callShape } from './plan-shape.ts';
import { RESERVED_NAMES } from './slots.ts';
import { knownTool } from './tools.ts';

type Tools = Map<string, Tool>;

export function compilePlanner(compiler: Compiler, row: RowOf<'ce_mcp_planner'>, tools: Tools): Planner {
  return {
    id: row.planner_id,
    ...compiler.scope(row),
    system: template('system_prompt', row.system_prompt),
    user: template('user_prompt', row.user_prompt),
    plan:
      row.plan === null
        ? undefined
        : inColumn('plan', 'BAD_PLAN', () => compilePlan(compiler, row.plan, tools)),
  };
}

function compilePlan(compiler: Compiler, given: Json, tools: Tools): Plan {
  const plan = parseShape(planShape, given, 'plan');
  const steps = plan.steps.map((step, index) =>
    compileStep(compiler, step, `plan, step ${index + 1}`, tools),
  );
  const calls = steps.flatMap((step) =>
    step.kind === 'parallel' ? step.calls : step.kind === 'call' ? [step] : [],
  );
  const clash = calls.find(
    ({ name }, at) => RESERVED_NAMES.includes(name) || calls.findIndex((s) => s.name === name) < at,
  );
  if (clash)
    throw new Mistake('BAD_PLAN', `plan: the name ${clash.name} is taken. Give the step another with "as".`);
  return {
    steps,
    calls,
    answer: plan.answer === undefined ? undefined : template('plan.answer', plan.answer.trim()),
  };
}

function compileStep(compiler: Compiler, given: unknown, where: string, tools: Tools): PlanStep {
  const kind = kindOfStep(given, STEP_SHAPES, where);
  if (kind === 'tool') return compileCall(compiler, parseShape(STEP_SHAPES.tool, given, where), tools);
  const step = parseShape(STEP_SHAPES.parallel, given, where);
  const calls = step.parallel.map((call) => compileCall(compiler, call, tools));
  for (const call of calls) {
    const read = [call.when, ...(call.args ?? []).map(([, value]) => value)].flatMap(
      (one) => one?.paths ?? [],
    );
    const needed = calls.find(({ name }) => read.some(([root]) => root === name));
    if (needed)
      throw new Error(`${call.name} needs the result of ${needed.name}, so the two cannot run side by side.`);
    if (call.wait || (tools.get(call.tool)?.safety ?? 'read') !== 'read') {
      throw new Error(`${call.name} is not a plain read, so it cannot run side by side with others.`);
    }
  }
  return { kind: 'parallel', when: strict(step.if), calls };
}

function compileCall(compiler: Compiler, step: z.output<typeof callShape>, tools: Tools): CallStep {
  const use = toolUse(compiler, step);
  const { compensate, await: later } = step;
  if (compensate && tools.get(use.tool)?.safety === 'read')
    throw new Error(`${step.tool} is a read, so there is nothing to compensate.`);
  if (later && !use.args?.some(([, { paths }]) => paths.some(([root]) => root === 'callback_url'))) {
    throw new Error(`${step.tool} waits for a callback, so one of its args must be callback_url.`);
  }
  return {
    kind: 'call',
    ...use,
    name: step.as ?? use.tool,
    when: strict(step.if),
    stops: step.stop.map(({ if: condition, status, answer, state, clear }) => ({
      when: strict(condition),
      statuses: status,
      answer: template('plan', answer.trim()),
      state,
      clear,
    })),
    undo: compensate && toolUse(compiler, compensate),
    wait: later && {
      ms: Math.ceil(later.seconds * 1000),
      waiting: template('plan', later.waiting.trim()),
      late: { answer: template('plan', later.late.trim()), state: later.state, clear: [] },
    },
  };
}

function toolUse(
  compiler: Compiler,
  { tool, args }: { tool: string; args?: Record<string, string> },
): ToolUse {
  return { tool: knownTool(compiler, tool), args: args && compileArgs(args) };
}

/** A bare name may be an optional slot, which is then left out. */
function compileArgs(args: Record<string, string>): [string, Expression][] {
  return Object.entries(args).map(([name, source]) => [
    name,
    compileExpression(source, /^\s*\w+\s*$/.test(source) ? 'lenient' : 'strict'),
  ]);
}

function strict(source: string | undefined): Expression | undefined {
  return source === undefined ? undefined : compileExpression(source, 'strict');
}
