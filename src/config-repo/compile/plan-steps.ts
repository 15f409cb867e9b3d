import type { z } from 'zod';
import {
  confirmationAddress,
  type CallStep,
  type CollectStep,
  type ParallelStep,
  type PlanStep,
  type Ruling,
  type Tool,
  type ToolUse,
} from '../../engine/index.ts';
import { compileExpression, type Expression } from '../../expressions/expression.ts';
import type { Form } from '../../language/index.ts';
import { suggest } from '../findings.ts';
import { kindOfStep, parseShape } from '../shape.ts';
import type { Compiler } from './compiler.ts';
import { localizedTemplate } from './parts.ts';
import { STEP_SHAPES, type Text } from './plan-shape.ts';
import { knownTool } from './tools.ts';
import { rootsOf } from './transient.ts';

export interface PlanContext {
  compiler: Compiler;
  tools: Map<string, Tool>;
  /** The slots of the plan's intent. */
  form: Form | undefined;
}

type Given<Kind extends keyof typeof STEP_SHAPES> = z.output<(typeof STEP_SHAPES)[Kind]>;

/** `within` names the steps' place in messages, and each step's address begins with `prefix`. */
export function compileSteps(
  context: PlanContext,
  given: unknown[],
  within: string,
  prefix: string,
): PlanStep[] {
  const steps = given.map((step, index) =>
    compileStep(context, step, `${within}, step ${index + 1}`, `${prefix}${index + 1}`),
  );
  refuseLostSecrets(context, steps);
  return steps;
}

function compileStep(context: PlanContext, given: unknown, where: string, address: string): PlanStep {
  const parsed = <Kind extends keyof typeof STEP_SHAPES>(kind: Kind): Given<Kind> =>
    parseShape(STEP_SHAPES[kind] as unknown as z.ZodType<Given<Kind>>, given, where);
  switch (kindOfStep(given, STEP_SHAPES, where)) {
    case 'tool':
      return compileCall(context, parsed('tool'));
    case 'parallel':
      return compileParallel(context, parsed('parallel'), address);
    case 'collect':
      return compileCollect(context, parsed('collect'), address);
    case 'confirm': {
      const { confirm: state, if: condition, declined } = parsed('confirm');
      return {
        kind: 'confirm',
        address: confirmationAddress(state),
        when: strict(condition),
        state,
        declined: declined && compileSteps(context, declined, where, `${address}.declined.`),
      };
    }
    case 'say': {
      const { say, if: condition, state, outcome } = parsed('say');
      if (outcome && !state)
        throw new Error(`${where}: outcome is for a say that ends the plan, so it needs a state.`);
      return {
        kind: 'say',
        address,
        when: strict(condition),
        text: localizedTemplate('plan', say),
        state,
        outcome,
      };
    }
    case 'then': {
      const step = parsed('then');
      const [yes, no] = (['then', 'else'] as const).map((arm) =>
        compileSteps(context, step[arm], where, `${address}.${arm}.`),
      );
      return { kind: 'branch', address, when: undefined, test: strict(step.if)!, then: yes!, else: no! };
    }
    case 'start': {
      const { start, if: condition, with: values = {} } = parsed('start');
      return {
        kind: 'start',
        address,
        when: strict(condition),
        intent: context.compiler.intent(start),
        values: compileArgs(values),
      };
    }
  }
}

function compileCall(context: PlanContext, step: Given<'tool'>): CallStep {
  const use = toolUse(context, step);
  const { compensate, await: later } = step;
  const roots = rootsOf(use);
  const name = step.as ?? use.tool;
  const reads = context.tools.get(use.tool)?.safety === 'read';
  if (compensate && reads) throw new Error(`${step.tool} is a read, so there is nothing to compensate.`);
  if (later && !roots.includes('callback_url'))
    throw new Error(`${step.tool} waits for a callback, so one of its args must be callback_url.`);
  return {
    kind: 'call',
    ...use,
    name,
    address: name,
    when: strict(step.if),
    stops: step.stop.map((stop) => ({
      // A service's errors come in many shapes, and one that lacks what a condition reads is some other error.
      when: stop.status.length > 0 && stop.if ? compileExpression(stop.if) : strict(stop.if),
      statuses: stop.status,
      ...ruling(stop),
    })),
    secrets: roots.filter((root) => isSecret(context, root)),
    transient: step.transient,
    seals: !reads && !step.transient,
    undo: compensate && toolUse(context, compensate),
    wait: later && {
      ms: Math.ceil(later.seconds * 1000),
      waiting: localizedTemplate('plan', later.waiting),
      late: ruling({ answer: later.late, state: later.state, clear: [] }),
    },
  };
}

function compileParallel(context: PlanContext, step: Given<'parallel'>, address: string): ParallelStep {
  const calls = step.parallel.map((call) => compileCall(context, call));
  for (const call of calls) {
    const read = [call.when, ...(call.args ?? []).map(([, value]) => value)].flatMap(
      (one) => one?.paths ?? [],
    );
    const needed = calls.find(({ name }) => read.some(([root]) => root === name));
    if (needed)
      throw new Error(`${call.name} needs the result of ${needed.name}, so the two cannot run side by side.`);
    if (call.wait || (context.tools.get(call.tool)?.safety ?? 'read') !== 'read') {
      throw new Error(`${call.name} is not a plain read, so it cannot run side by side with others.`);
    }
  }
  return { kind: 'parallel', address, when: strict(step.if), calls };
}

function compileCollect({ form }: PlanContext, step: Given<'collect'>, address: string): CollectStep {
  const { collect: slots, state, optional, choices, empty, attempts, resend } = step;
  const stray = slots.find((name) => !form?.slot(name));
  if (stray)
    throw new Error(
      `${stray} is not in the intent's schema for ANY.${suggest(stray, form?.slots.map(({ name }) => name) ?? [])}`,
    );
  if (slots.length === 0 || (slots.length > 1 && choices))
    throw new Error('a collect step names its slots, and just one if it has choices.');
  return {
    kind: 'collect',
    address,

    when: strict(step.if),
    slots,
    state,
    optional,
    resend,
    attempts: attempts && { max: attempts.max, then: ruling(attempts.then) },
    choices: choices && {
      from: compileExpression(choices.from),
      value: compileExpression(choices.value),
      label: localizedTemplate('plan', choices.label ?? `{{${choices.value}}}`),
      match: choices.match.map((source) => compileExpression(source)),
      keep: choices.keep,
      empty: empty && ruling(empty),
    },
  };
}

/** A secret lasts one turn, so a call must take it before the next question. */
function refuseLostSecrets(context: PlanContext, steps: PlanStep[]): void {
  for (const [index, step] of steps.entries()) {
    const later = steps.slice(index + 1);
    const question = later.findIndex(({ kind }) => kind === 'collect' || kind === 'confirm');
    const calls = (question < 0 ? later : later.slice(0, question)).filter((next) => next.kind === 'call');
    const lost =
      step.kind === 'collect' &&
      step.slots.find(
        (slot) => isSecret(context, slot) && !calls.some(({ secrets }) => secrets.includes(slot)),
      );
    if (lost)
      throw new Error(
        `${lost} is secret and is not kept, so a call's args must take it before the next question.`,
      );
  }
}

function isSecret({ form }: PlanContext, slot: string): boolean {
  return form?.slot(slot)?.schema['x-secret'] === true;
}

function ruling({ answer, state, clear }: { answer: Text; state?: string; clear: string[] }): Ruling {
  return { answer: localizedTemplate('plan', answer), state, clear };
}

function toolUse(
  { compiler }: PlanContext,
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
