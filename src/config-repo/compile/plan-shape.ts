/** A declared plan as it is written. */
import { z } from 'zod';
import { anyNumber, lower, mapping, oneOrMany } from '../shape.ts';

export const expression = z.union([z.string(), anyNumber, z.boolean()]).transform(String);
export const name = z
  .string()
  .trim()
  .regex(/^[A-Za-z_]\w*$/, 'it must be a name of letters, digits and _');
export const state = z.string().trim().toUpperCase();
export const args = z.record(z.string(), expression).optional();
/** One text, or one for each locale, with `default` for the rest. */
export const text = z.union(
  [
    z.string(),
    anyNumber.transform(String),
    z.record(z.string().regex(/^(default|[a-z]{2,3}(-\w+)*)$/i), z.string()),
  ],
  'it must be a text, or a text for each locale. Quote one that starts with {',
);
export type Text = z.output<typeof text>;
export const endOutcome = lower(['success', 'failure']);
const steps = z.array(z.unknown());
const condition = { if: expression.optional() };

export const stopCondition = { if: expression.optional(), status: oneOrMany(z.int().min(400).max(599)) };

const stop = mapping({
  ...stopCondition,
  answer: text,
  state: state.optional(),
  clear: oneOrMany(name),
}).refine(
  (given) => given.if !== undefined || given.status.length > 0,
  'a stop needs "if", "status" or both',
);

const YEAR_S = 366 * 24 * 3600;

export const awaitShape = mapping({
  seconds: z.number().positive().max(YEAR_S),
  waiting: text,
  late: text,
  state: state.optional(),
});

export const callShape = mapping({
  tool: z.string(),
  as: name.optional(),
  if: expression.optional(),
  args,
  stop: oneOrMany(stop),
  compensate: mapping({ tool: z.string(), args }).optional(),
  await: awaitShape.optional(),
  transient: z.boolean().optional(),
});

export const choicesShape = mapping({
  from: expression,
  value: expression.default('item'),
  label: text.optional(),
  match: oneOrMany(expression),
  keep: oneOrMany(name),
});

const ruling = mapping({ answer: text, state: state.optional(), clear: oneOrMany(name) });

export const STEP_SHAPES = {
  tool: callShape,
  parallel: mapping({ parallel: z.array(callShape).min(1), ...condition }),
  collect: mapping({
    collect: oneOrMany(name),
    state,
    ...condition,
    optional: z.boolean().default(false),
    choices: choicesShape.optional(),
    empty: ruling.optional(),
    attempts: mapping({ max: z.int().min(1), then: ruling }).optional(),
    resend: mapping({ step: name, max: z.int().min(0) }).optional(),
  }),
  confirm: mapping({ confirm: state, ...condition, declined: steps.optional() }),
  say: mapping({ say: text, ...condition, state: state.optional(), outcome: endOutcome.optional() }),
  then: mapping({ if: expression, then: steps, else: steps.default([]) }),
  start: mapping({ start: state, ...condition, with: args }),
};

export const planShape = mapping({
  steps: steps.min(1),
  answer: text.optional(),
  state: state.optional(),
  busyState: state.optional(),
});
