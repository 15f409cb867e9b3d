/** The form of a `*.test.yaml` file. The descriptions are what an editor shows. */
import { z } from 'zod';
import type { Json } from '../../data/json.ts';
import { anyNumber, mapping } from '../../config-repo/shape.ts';

const text = z.string();
const json: z.ZodType<Json, Json> = z.lazy(() =>
  z.union([text, anyNumber, z.boolean(), z.null(), z.array(json), z.record(text, json)]),
);
const values = z.record(z.string(), json);
const oneOrList = <Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item)]);

const answer = mapping({
  result: json.optional().describe('The call succeeds with this, as the flow sees it after any mapping.'),
  raw: json.optional().describe("The service answers this, and the tool's result_mapping is applied."),
  status: z.int().min(300).max(599).optional().describe('The call fails with this HTTP status.'),
  body: json.optional().describe('What the service sends with that status.'),
  fails: z
    .enum(['unsent', 'refused', 'unknown'])
    .optional()
    .describe('It was never sent, was turned down, or may have been made and got no answer.'),
  code: text.optional().describe("The failure's code."),
  message: text.optional().describe("The failure's message."),
  run: z.literal(true).optional().describe("Runs the pack's own task or handler, even a write."),
})
  .refine(
    ({ result, raw, status, fails, run }) =>
      [result, raw, status ?? fails, run].filter((part) => part !== undefined).length === 1,
    'needs exactly one of result, raw, status (or fails) and run',
  )
  .refine(
    ({ body, status }) => body === undefined || status !== undefined,
    'has a body, which needs a status',
  );

/** A list is given out in order, and its last answer is repeated. */
const scripts = z.record(z.string(), z.union([answer, z.array(answer).min(1)]));

const scripted = {
  tools: scripts.optional().describe('Answers by tool code, task name or container:NAME.'),
  model: scripts.optional().describe('Answers by why the model is asked: understand, plan, respond...'),
};

const textMatch = z.union([
  text,
  mapping({
    contains: oneOrList(text).optional(),
    lacks: oneOrList(text).optional(),
    matches: text.optional().describe('A regular expression.'),
  }).refine((given) => Object.values(given).flat().some(Boolean), 'needs contains, lacks or matches'),
]);

const call = z.union([
  text,
  mapping({
    name: text,
    args: values.optional().describe('All of its arguments.'),
    slots: values.optional().describe('All the slots that a task is given.'),
    http: text.optional().describe('The method, path and query, as in: GET /cards/7?full=true'),
    body: json.optional().describe('The whole body of the HTTP request.'),
    safety: z.enum(['read', 'idempotent', 'once']).optional(),
  }),
]);

const stage = z.union([
  text,
  mapping({ stage: text, payload: values.optional().describe('Part of its payload.') }),
]);

const instant = z.iso.datetime({ offset: true, error: 'must be a time such as 2030-01-07T09:00:00Z' });

const claims = z
  .object({ sub: text.min(1) })
  .catchall(json)
  .optional();

const inputs = {
  user: text.optional().describe("The user's message."),
  choiceId: text.optional(),
  reset: z.boolean().optional(),
  inputParams: values.optional(),
  inReplyTo: z.int().min(0).nullable().optional().describe('The last turn that the user had seen.'),
  locale: text.optional(),
  timeZone: text.optional(),
  callback: mapping({ wait: text, result: json.optional() })
    .optional()
    .describe('A callback arrives for the step named by wait.'),
  settle: mapping({ tool: text, outcome: z.enum(['succeeded', 'failed']), result: json.optional() })
    .optional()
    .describe('An operator settles an unknown write.'),
  approve: text.optional().describe('An operator approves the waiting write of this tool or task.'),
  refuse: mapping({ action: text, reason: text.optional() }).optional().describe('An operator refuses it.'),
  operator: text.min(1).optional().describe('An operator says this to the user.'),
  handBack: z.literal(true).optional().describe('An operator gives the conversation back.'),
  claims: claims.describe("The sender's verified claims, in place of the test's."),
  wait: text
    .regex(/^(\d+ ?(ms|s|m|h|d) ?)+$/, 'must be a length of time such as 90s, 10m, 2h or 3d')
    .optional()
    .describe('Moves the clock on first. A deadline that falls due fires.'),
  now: instant.optional().describe('Moves the clock to this time first.'),
};

const expectations = {
  reply: textMatch.optional().describe('The whole reply, or conditions on it.'),
  json: json.optional().describe('The whole of a JSON reply.'),
  intent: text.optional(),
  state: text.optional(),
  slots: values.optional().describe('These slots have these values. null means not set.'),
  context: values.optional().describe("Part of the reply's context."),
  calls: z.array(call).optional().describe('Every tool and task that the turn calls, in order.'),
  progress: z.array(text).optional().describe('Every progress text, in order.'),
  audit: z.array(stage).optional().describe('Stages that occur, in this order, among others.'),
  notAudit: z.array(text).optional().describe('Stages that do not occur.'),
  choices: z.array(text).optional().describe("The labels of the reply's choices, in order."),
  expects: values.optional().describe('Part of what the reply says it expects next.'),
  modelCalls: z.int().min(0).optional(),
  prompt: textMatch.optional().describe('All that the turn sends to the model.'),
  error: text.optional().describe('The turn fails with this code. Without it, a failed turn fails the test.'),
};

export const EXPECTATIONS = Object.keys(expectations) as Expectation[];

const turn = mapping({ ...inputs, ...scripted, ...expectations });

const test = mapping({
  name: text.min(1),
  now: instant.optional().describe('When the conversation starts.'),
  claims: claims.describe("The user's verified claims."),
  ...scripted,
  turns: z.array(turn).min(1, 'needs at least one turn'),
});

/** A turn's scripts come before its test's, and a test's before the file's. */
export const testFileShape = mapping({
  now: instant.optional().describe('When each conversation starts.'),
  ...scripted,
  tests: z.array(test).min(1, 'needs at least one test'),
});

export type TestFile = z.infer<typeof testFileShape>;
export type ConversationTest = z.infer<typeof test>;
export type TestTurn = z.infer<typeof turn>;
export type Answer = z.infer<typeof answer>;
export type Scripts = z.infer<typeof scripts>;
export type Expectation = keyof typeof expectations;
export type TextMatch = z.infer<typeof textMatch>;
