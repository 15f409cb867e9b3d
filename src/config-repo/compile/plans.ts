import { z } from 'zod';
import type { Plan, Planner, PlanStep } from '../../engine/config.ts';
import { compileExpression, type Expression } from '../../engine/expressions/expression.ts';
import type { Json } from '../../engine/json.ts';
import { Mistake } from '../findings.ts';
import { mapping, oneOrMany, parseShape } from '../shape.ts';
import type { RowOf } from '../tables.ts';
import { inColumn, type Compiler } from './compiler.ts';
import { template } from './parts.ts';
import { RESERVED_NAMES } from './slots.ts';
import { knownTool } from './tools.ts';

const expression = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const stopSchema = mapping({
  if: expression.optional(),
  status: oneOrMany(z.int().min(400).max(599)),
  answer: z.string(),
  state: z.string().trim().toUpperCase().optional(),
  clear: oneOrMany(z.string().trim()),
}).refine(
  (stop) => (stop.if === undefined) !== (stop.status.length === 0),
  'a stop needs either "if" or "status"',
);

const stepSchema = mapping({
  tool: z.string(),
  as: z
    .string()
    .trim()
    .regex(/^[A-Za-z_]\w*$/, 'it must be a name of letters, digits and _')
    .optional(),
  if: expression.optional(),
  args: z.record(z.string(), expression).optional(),
  stop: oneOrMany(stopSchema),
});

const planSchema = mapping({ steps: z.array(stepSchema).min(1), answer: z.string().optional() });

export function compilePlanner(compiler: Compiler, row: RowOf<'ce_mcp_planner'>): Planner {
  return {
    id: row.planner_id,
    ...compiler.scope(row),
    system: template('system_prompt', row.system_prompt),
    user: template('user_prompt', row.user_prompt),
    plan: row.plan === null ? undefined : inColumn('plan', 'BAD_PLAN', () => compilePlan(compiler, row.plan)),
  };
}

function compilePlan(compiler: Compiler, given: Json): Plan {
  const plan = parseShape(planSchema, given, 'plan');
  const steps = plan.steps.map((step) => compileStep(compiler, step));
  const clash = steps.find(
    ({ name }, at) => RESERVED_NAMES.includes(name) || steps.findIndex((s) => s.name === name) < at,
  );
  if (clash)
    throw new Mistake('BAD_PLAN', `plan: the name ${clash.name} is taken. Give the step another with "as".`);
  return {
    steps,
    answer: plan.answer === undefined ? undefined : template('plan.answer', plan.answer.trim()),
  };
}

function compileStep(compiler: Compiler, step: z.output<typeof stepSchema>): PlanStep {
  const tool = knownTool(compiler, step.tool);
  const strict = (source: string | undefined): Expression | undefined =>
    source === undefined ? undefined : compileExpression(source, 'strict');
  return {
    name: step.as ?? tool,
    tool,
    when: strict(step.if),
    // A bare name may be an optional slot, which is then left out.
    args:
      step.args &&
      Object.entries(step.args).map(([name, source]) => [
        name,
        compileExpression(source, /^\s*\w+\s*$/.test(source) ? 'lenient' : 'strict'),
      ]),
    stops: step.stop.map((stop) => ({
      when: strict(stop.if),
      statuses: stop.status,
      answer: template('plan', stop.answer.trim()),
      state: stop.state,
      clear: stop.clear,
    })),
  };
}
