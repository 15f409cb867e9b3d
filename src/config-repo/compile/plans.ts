import {
  ANY,
  type ChoiceStep,
  type Plan,
  type Planner,
  type PlanStep,
  type Schema,
  type ScopeIndex,
  type Tool,
} from '../../engine/index.ts';
import { Mistake, suggest } from '../findings.ts';
import { parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import { inColumn, type Compiler } from './compiler.ts';
import { localizedTemplate, template } from './parts.ts';
import { planShape } from './plan-shape.ts';
import { compileSteps, type PlanContext } from './plan-steps.ts';
import { RESERVED_NAMES } from './slots.ts';
import { impliedResends, refuseUndeclared } from './transient.ts';

export function compilePlanner(
  compiler: Compiler,
  row: RowOf<'ce_mcp_planner'>,
  tools: Map<string, Tool>,
  schemas: ScopeIndex<Schema>,
): Planner {
  const scope = compiler.scope(row);
  const [schema] = [...schemas.at(scope.intent, scope.state), ...schemas.at(scope.intent, ANY)];
  const context = { compiler, tools, form: schema?.form };
  return {
    id: row.planner_id,
    ...scope,
    system: template('system_prompt', row.system_prompt),
    user: template('user_prompt', row.user_prompt),
    plan: row.plan === null ? undefined : inColumn('plan', 'BAD_PLAN', () => compilePlan(context, row)),
  };
}

function compilePlan(context: PlanContext, row: RowOf<'ce_mcp_planner'>): Plan {
  const { answer, state, busyState, ...given } = parseShape(planShape, row.plan, 'plan');
  const steps = compileSteps(context, given.steps, 'plan', '#');
  const all = everyStep(steps);
  const calls = all.filter((step) => step.kind === 'call');
  const collects = all.filter((step) => step.kind === 'collect');
  const confirms = all.filter((step) => step.kind === 'confirm');
  const questions = [...collects, ...confirms];
  if (state ? row.state_code !== ANY : questions.length > 0) {
    throw new Error(
      'a plan that asks questions moves between states, so its state_code must be ANY, and it must name the state in which it ends.',
    );
  }
  const collected = new Set(collects.flatMap(({ slots }) => slots));
  const names = [...RESERVED_NAMES, ...collected];
  const clash = calls.find(
    ({ name }, at) => names.includes(name) || calls.findIndex((call) => call.name === name) < at,
  );
  if (clash) throw new Mistake('BAD_PLAN', `plan: the name ${clash.name} is taken. Give the step another.`);
  const twice = confirms.find((step, at) => confirms.findIndex((other) => other.state === step.state) < at);
  if (twice) throw new Error(`two confirmations have the state ${twice.state}.`);

  const resends = collects.flatMap(({ slots: [slot], resend }) => (resend ? [[slot!, resend] as const] : []));
  const stray = resends.find(([, { step }]) => !calls.some(({ name }) => name === step))?.[1].step;
  if (stray)
    throw new Error(
      `resend names ${stray}, which is no call.${suggest(
        stray,
        calls.map(({ name }) => name),
      )}`,
    );
  refuseUndeclared(
    calls,
    resends.map(([, { step }]) => step),
  );
  return {
    steps,
    calls,
    state,
    busyState,
    choosing: new Map(
      collects.flatMap((step) => (step.choices ? [[step.slots[0]!, step as ChoiceStep]] : [])),
    ),
    resendable: new Map([...impliedResends(calls), ...resends]),
    confirms: new Map(confirms.map((step) => [step.state, step])),
    limited: collects.filter(({ attempts }) => attempts),
    collects: collected,
    halts: new Set([...questions.map((step) => step.state), ...(state && busyState ? [busyState] : [])]),
    answer: answer === undefined ? undefined : localizedTemplate('plan.answer', answer),
  };
}

/** In the order written, nested ones included. */
export function everyStep(steps: PlanStep[]): PlanStep[] {
  return steps.flatMap((step) => {
    if (step.kind === 'parallel') return step.calls;
    if (step.kind === 'branch') return [step, ...everyStep([...step.then, ...step.else])];
    return step.kind === 'confirm' ? [step, ...everyStep(step.declined ?? [])] : [step];
  });
}
