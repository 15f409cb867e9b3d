/** A declared plan as it is written. */
import { z } from 'zod';
import { mapping, oneOrMany } from '../shape.ts';

export const expression = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const name = z
  .string()
  .trim()
  .regex(/^[A-Za-z_]\w*$/, 'it must be a name of letters, digits and _');
export const state = z.string().trim().toUpperCase();
export const args = z.record(z.string(), expression).optional();
const text = z.string();

export const stopCondition = { if: expression.optional(), status: oneOrMany(z.int().min(400).max(599)) };

const stop = mapping({
  ...stopCondition,
  answer: text,
  state: state.optional(),
  clear: oneOrMany(name),
}).refine(
  (given) => (given.if === undefined) !== (given.status.length === 0),
  'a stop needs either "if" or "status"',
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
});

export const STEP_SHAPES = {
  tool: callShape,
  parallel: mapping({ parallel: z.array(callShape).min(1), if: expression.optional() }),
};

export const planShape = mapping({ steps: z.array(z.unknown()).min(1), answer: text.optional() });
