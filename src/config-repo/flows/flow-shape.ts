/** A flow as it is written. */
import { z } from 'zod';
import { DECLARED_TEXT_KINDS } from '../../language/index.ts';
import {
  args,
  choicesShape,
  endOutcome,
  expression,
  name,
  state,
  stopCondition,
  text,
} from '../compile/plan-shape.ts';
import { anyNumber, lower, mapping, oneOrMany } from '../shape.ts';

const steps = z.array(z.unknown());
const condition = { if: expression.optional() };
const words = oneOrMany(z.coerce.string());

const slot = {
  type: lower([
    'string',
    'text',
    'integer',
    'number',
    'money',
    'boolean',
    'date',
    'time',
    'email',
    'phone',
  ]).optional(),
  format: lower(['money', 'date', 'time', 'date-time', 'email', 'phone', 'uuid']).optional(),
  kind: lower([...DECLARED_TEXT_KINDS]).optional(),
  title: z.string().optional(),
  aliases: words,
  enum: z
    .array(z.union([z.string(), anyNumber]))
    .min(1)
    .optional(),
  pattern: z.string().optional(),
  minimum: anyNumber.optional(),
  maximum: anyNumber.optional(),
  minLength: z.int().optional(),
  maxLength: z.int().optional(),
  unit: z.string().optional(),
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, 'it must be a code such as EUR')
    .optional(),
  direction: lower(['past', 'future']).optional(),
  verbatim: z.boolean().optional(),
  secret: z.boolean().optional(),
  sensitive: z.boolean().optional(),
  validate: z.string().optional(),
};

export const slotShape = mapping(slot);
export type SlotSpec = z.output<typeof slotShape>;

/** A text that ends the flow, or one that says what to ask for again. */
const outcome = z.preprocess(
  (given) => (typeof given === 'object' && given !== null && 'say' in given ? given : { say: given }),
  mapping({ say: text, clear: oneOrMany(name) }),
);
export type Outcome = z.output<typeof outcome>;

const target = {
  http: z
    .string()
    .trim()
    .regex(/^\S+\s+\S+\s+\/\S*$/, 'it must be a connection, a method and a path, as in: api GET /cards/{id}')
    .optional(),
  mcp: z
    .string()
    .trim()
    .regex(/^\S+\s+\S+$/, 'it must be a connection and a tool')
    .optional(),
  tool: z.string().optional(),
  args,
  query: args,
  headers: args,
  body: z.unknown().optional(),
  result: z.unknown().optional(),
  safety: z.string().optional(),
  needsConfirmation: z.boolean().optional(),
  approval: expression.optional(),
  timeoutMs: z.int().optional(),
  retry: z.unknown().optional(),
  description: z.string().optional(),
};

const hasOneTarget = ({ http, mcp, tool }: Partial<Record<'http' | 'mcp' | 'tool', string>>): boolean =>
  [http, mcp, tool].filter(Boolean).length === 1;
const ONE_TARGET = 'a call needs one of http, mcp and tool';

export const targetShape = mapping(target).refine(hasOneTarget, ONE_TARGET);
export type TargetSpec = z.output<typeof targetShape>;

const reject = mapping({ ...stopCondition, say: text, clear: oneOrMany(name) }).refine(
  (given) => given.if !== undefined || given.status.length > 0,
  'a reject needs "if", "status" or both',
);

export const FLOW_STEPS = {
  collect: mapping({
    /** One slot, several, or several with their own keys. */
    collect: z.union([oneOrMany(name), z.record(name, z.unknown())]),
    ask: text,
    ...condition,
    state: state.optional(),
    ...slot,
    optional: z.boolean().default(false),
    choices: choicesShape.optional(),
    empty: outcome.optional(),
    attempts: mapping({ max: z.int().min(1), then: text }).optional(),
    resend: mapping({ call: name, max: z.int().min(0).default(2) }).optional(),
  }),
  call: mapping({
    call: name,
    ...condition,
    ...target,
    reject: oneOrMany(reject),
    compensate: targetShape.optional(),
    await: mapping({ seconds: z.number().positive(), waiting: text, late: text }).optional(),
    transient: z.boolean().optional(),
  }).refine(hasOneTarget, ONE_TARGET),
  parallel: mapping({ parallel: steps, ...condition }),
  confirm: mapping({
    confirm: text,
    ...condition,
    state: state.optional(),
    declined: z.union([steps, text]).optional(),
  }),
  say: mapping({
    say: text,
    ...condition,
    end: z.union([z.boolean(), endOutcome], 'it must be true, success or failure').default(false),
  }),
  then: mapping({ if: expression, then: steps, else: steps.default([]) }),
  start: mapping({ start: state, ...condition, with: args }),
};

export type FlowStep<Kind extends keyof typeof FLOW_STEPS> = z.output<(typeof FLOW_STEPS)[Kind]>;

export const flowShape = mapping({
  description: z.string().default(''),
  /** What the user is told they can do. The description, unless given. */
  title: z.string().optional(),
  starter: z.string().optional(),
  match: words,
  priority: z.int().default(50),
  steps: steps.refine((list) => list.length > 0, 'a flow needs a step'),
});
