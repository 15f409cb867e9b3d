/** Each step of a flow as a step of its plan, with the rows that it needs. */
import type { z } from 'zod';
import { compileExpression } from '../../expressions/expression.ts';
import { sameJson } from '../../data/json.ts';
import { compileForm, compileLexicon, nameWords } from '../../language/index.ts';
import { localizedTemplate } from '../compile/parts.ts';
import { kindOfStep, parseShape } from '../shape.ts';
import type { FlowBuilder, Path } from './flow-builder.ts';
import { FLOW_STEPS, slotShape, type FlowStep, type Outcome, type TargetSpec } from './flow-shape.ts';
import { slotSchema } from './slot-schema.ts';

export const [COMPLETED, ENDED, BUSY] = ['COMPLETED', 'ENDED', 'PROCESSING'] as const;

type Step = Record<string, unknown>;

export function planSteps(flow: FlowBuilder, written: unknown[], within: Path): Step[] {
  return written.flatMap((given, index) =>
    given === null ? [] : flow.attempt([...within, index], () => planStep(flow, given, [...within, index])),
  );
}

function planStep(flow: FlowBuilder, given: unknown, path: Path): Step {
  const { names } = flow;
  const kind = kindOfStep(given, FLOW_STEPS, 'Here');
  const parsed = <Kind extends keyof typeof FLOW_STEPS>(own: Kind): FlowStep<Kind> =>
    parseShape(
      FLOW_STEPS[own] as unknown as z.ZodType<FlowStep<Kind>>,
      given,
      `In this ${own === 'then' ? 'if' : own}`,
    );
  // Defined first, so that one mistake in a step is not reported again at each use of its name.
  const own = kind === 'collect' || kind === 'call' ? (given as Step)[kind] : undefined;
  const defines = (): void => (typeof own === 'string' ? names.define(own.trim()) : undefined);
  try {
    const condition = parsed(kind).if;
    names.expression('if', condition);
    switch (kind) {
      case 'collect':
        return { ...collectStep(flow, parsed(kind), path), if: condition };
      case 'call':
        return { ...callStep(flow, parsed(kind), path), if: condition };
      case 'parallel':
        return { parallel: planSteps(flow, parsed(kind).parallel, [...path, 'parallel']), if: condition };
      case 'confirm':
        return { ...confirmStep(flow, parsed(kind), path), if: condition };
      case 'say': {
        const { say, end } = parsed(kind);
        names.text('say', say);
        return {
          say,
          if: condition,
          state: end ? ENDED : undefined,
          outcome: typeof end === 'string' ? end : undefined,
        };
      }
      case 'then':
        return {
          then: planSteps(flow, parsed(kind).then, [...path, 'then']),
          else: planSteps(flow, parsed(kind).else, [...path, 'else']),
          if: condition,
        };
      case 'start':
        for (const source of Object.values(parsed(kind).with ?? {})) names.expression('with', source);
        return parsed(kind);
    }
  } finally {
    defines();
  }
}

function collectStep(flow: FlowBuilder, step: FlowStep<'collect'>, path: Path): Step {
  const { collect, ask, if: _condition, state, optional, choices, empty, attempts, resend, ...shared } = step;
  const { names, properties } = flow;
  const specs = Array.isArray(collect)
    ? collect.map((name) => [name, shared] as const)
    : Object.entries(collect).map(
        ([name, spec]) => [name, parseShape(slotShape, spec ?? {}, `In the slot ${name}`)] as const,
      );
  for (const [name, spec] of specs) {
    const schema = slotSchema(name, spec, choices !== undefined);
    if (Object.hasOwn(properties, name) && !sameJson(properties[name], schema))
      throw new Error(`${name} is collected twice, with different keys.`);
    compileForm({ properties: { [name]: schema } }, compileLexicon());
    properties[name] = schema;
    names.define(name, spec.secret);
  }
  const slots = specs.map(([name]) => name);
  names.text('ask', ask);
  names.text('attempts', attempts?.then);
  names.require(resend ? [resend.call] : []);
  if (empty && !choices) throw new Error('"empty" is for a step with choices.');
  if (choices) {
    names.expression('choices.from', choices.from);
    for (const source of [choices.value, ...choices.match]) compileExpression(source);
    localizedTemplate('choices.label', choices.label ?? '');
    flow.kept.set(slots[0]!, choices.keep);
  }
  return {
    collect: slots,
    state: flow.question(
      path,
      state ??
        `ASK_${nameWords(slots[0] ?? '')
          .join('_')
          .toUpperCase()}`,
      'COLLECT',
      ask,
    ),
    optional: optional || undefined,
    choices,
    empty: empty && ruling(flow, empty),
    attempts: attempts && { max: attempts.max, then: { answer: attempts.then, state: ENDED } },
    resend: resend && { step: resend.call, max: resend.max },
  };
}

function callStep(flow: FlowBuilder, step: FlowStep<'call'>, path: Path): Step {
  const { call: name, reject, compensate, await: later, transient } = step;
  const use = toolUse(flow, name, step, path);
  flow.names.define(name);
  flow.names.text('await', later?.waiting);
  flow.names.text('await', later?.late);
  const stop = reject.map(({ if: condition, status, ...outcome }) => {
    flow.names.expression('reject', condition);
    return { if: condition, status: status.length > 0 ? status : undefined, ...ruling(flow, outcome) };
  });
  return {
    ...use,
    as: name,
    stop: stop.length > 0 ? stop : undefined,
    compensate: compensate && toolUse(flow, `undo_${name}`, compensate, [...path, 'compensate']),
    await: later && { ...later, state: ENDED },
    transient,
  };
}

/** Adds the tool's row, unless the call names one that exists. */
function toolUse(flow: FlowBuilder, name: string, spec: TargetSpec, at: Path): Step {
  const { http, mcp, query, headers, body, args } = spec;
  for (const source of Object.values(args ?? {})) flow.names.expression('args', source, true);
  if (spec.tool && spec.approval !== undefined)
    throw new Error(`${spec.tool} has a row of its own. Put the condition in its approval_when.`);
  if (spec.tool) return { tool: spec.tool, args };
  const [connection, first, path] = (http ?? mcp)!.split(/\s+/) as [string, string, string];
  flow.names.expression('approval', spec.approval, false, 'args');
  const inPath = [...(path ?? '').matchAll(/\{(\w+)\}/g)]
    .map(([, key]) => key!)
    .filter((key) => !args?.[key]);
  flow.names.require(inPath);
  const tool_code = `${flow.intent.toLowerCase()}.${name}`;
  flow.add(at, 'ce_mcp_tool', {
    tool_code,
    tool_group: http ? 'HTTP_API' : 'MCP',
    intent_code: flow.intent,
    state_code: 'ANY',
    description: spec.description ?? nameWords(name).join(' '),
    connection,
    request: http ? { method: first, path, query, headers, body } : { tool: first },
    result_mapping: spec.result,
    safety: spec.safety,
    needs_confirmation: spec.needsConfirmation,
    approval_when: spec.approval,
    execution_timeout_ms: spec.timeoutMs,
    retry_policy: spec.retry,
  });
  // A placeholder that no argument names stands for the slot of that name.
  return { tool: tool_code, args: { ...Object.fromEntries(inPath.map((key) => [key, key])), ...args } };
}

function confirmStep(flow: FlowBuilder, { confirm, state, declined }: FlowStep<'confirm'>, path: Path): Step {
  flow.names.text('confirm', confirm);
  const code = flow.question(path, state ?? 'CONFIRMATION', 'CONFIRM', confirm);
  if (Array.isArray(declined))
    return { confirm: code, declined: planSteps(flow, declined, [...path, 'declined']) };
  flow.names.text('declined', declined);
  return {
    confirm: code,
    declined: declined === undefined ? undefined : [{ say: declined, state: ENDED, outcome: 'success' }],
  };
}

function ruling({ names }: FlowBuilder, { say, clear }: Outcome): Step {
  names.text('say', say);
  names.require(clear);
  return clear.length > 0 ? { answer: say, clear } : { answer: say, state: ENDED };
}
