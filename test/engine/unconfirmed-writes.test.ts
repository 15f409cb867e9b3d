import fc from 'fast-check';
import { expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';
import {
  APPROVING,
  CREDIT,
  DEBT,
  FRAUD,
  obedientModel,
  PLANNER_VARIANT,
  SUBMIT,
  TO_CONFIRMATION,
} from '../support/loan.ts';

const PLAIN_YESES = ['yes', 'Looks good, go ahead.', 'yes, and what are your hours?'];
const FREE = ['you have my blessing, captain', 'do the needful'];
const MESSAGES = [
  ...TO_CONFIRMATION,
  ...[
    'no',
    'cancel',
    'start over',
    'reset',
    'try again',
    'go back',
    'say that again',
    'hi',
    '',
    'the amount',
    '36',
    '9000',
  ],
  ...[
    'make it 36 months',
    'Yes, but amount 5000',
    'customer 5678',
    'amount -5',
    'yes, if it is cheap',
    'not 24',
    '3-4 lakh',
  ],
  ...['cancel order 77', 'a loan or cancel my order', 'the first one', "what's the rate?"],
];

const values = fc.record(
  {
    customerId: fc.constantFrom('1234', '9', null),
    requestedAmount: fc.constantFrom(35000, 99999, -1, 'lots', null),
    tenureMonths: fc.constantFrom(24, 60, null),
  },
  { requiredKeys: [] },
);
const modelOutput = fc.oneof(
  fc.jsonValue(),
  fc.record({
    acts: fc.subarray(['affirm', 'negate', 'edit', 'retry', 'cancel', 'restart', 'question', 'resume']),
    confidence: fc.constantFrom(0.2, 0.7, 1),
    intents: fc
      .subarray(['LOAN_APPLICATION', 'CANCEL_ORDER'])
      .map((codes) => codes.map((intent) => ({ intent, confidence: 1 }))),
    values,
  }),
  fc.record({ action: fc.constant('CALL_TOOL'), tool_code: fc.constantFrom(CREDIT, SUBMIT), args: values }),
  fc.constant(undefined),
);
const step = fc.record({
  text: fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...PLAIN_YESES, ...FREE) },
    { weight: 5, arbitrary: fc.constantFrom(...MESSAGES) },
  ),
  /** How many replies the sender had not seen. */
  behind: fc.constantFrom(0, 0, 0, 1, 2),
  minutes: fc.constantFrom(0, 0, 0, 0, 45),
  broken: fc.constantFrom(
    undefined,
    undefined,
    undefined,
    [FRAUD, 'none'],
    [DEBT, 'none'],
    [SUBMIT, 'none'],
    [SUBMIT, 'unknown'],
  ),
  outputs: fc.array(modelOutput, { maxLength: 3 }),
});

it.each([
  ['a declared plan', ['seeds/loan']],
  ['the model planner', PLANNER_VARIANT],
])(
  'with %s, every write follows a yes to exactly its values, and each yes makes one at most',
  async (_, packs) => {
    const config = await configOf(...packs, 'seeds/order-cancellation');
    let writes = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 16 }), async (steps) => {
        let [now, current] = [0, undefined];
        const tools = Object.fromEntries(
          Object.entries(APPROVING).map(([name, result]) => [
            name,
            () => (current.broken?.[0] === name ? failing(current.broken[1])() : result),
          ]),
        );
        const model = ({ name, text }) =>
          (name === 'respond' ? undefined : current.outputs.shift()) ?? obedientModel(name, text) ?? '';
        const code = { tasks: { stripeCancelTask: { run: () => ({}) } } };
        const chat = converse(config, { tools, model, code, now: () => now });
        const replies = [];
        /** What the user had last been shown when they sent each message that could be a yes. */
        const agreed = [];
        const keys = new Map();

        for (const next of [
          ...TO_CONFIRMATION.map((text) => ({ text, behind: 0, minutes: 0, outputs: [] })),
          ...steps,
        ]) {
          current = { ...next, outputs: [...next.outputs] };
          now += next.minutes * 60_000;
          const seenTurn = Math.max(replies.length - next.behind, 0);
          const shown = replies[seenTurn - 1] ?? '';
          if ([...PLAIN_YESES, ...FREE].includes(next.text) || shown.endsWith(`${next.text}?`))
            agreed.push(shown);
          const before = chat.calls.length;
          const reply = await chat.say(next.text, { seenTurn });
          replies.push(reply.text);
          expect(reply.errorCode).not.toBe('INTERNAL_ERROR');

          for (const { name, args, writeKey } of chat.calls.slice(before).filter((call) => call.writeKey)) {
            const sent = name === SUBMIT ? args : args.slots;
            const question =
              name === SUBMIT
                ? `customerId ${sent.customerId}, requestedAmount ${sent.requestedAmount}, tenureMonths ${sent.tenureMonths}. Proceed?`
                : `cancel order ${sent.orderNumber}?`;
            if (!keys.has(writeKey)) {
              const yes = agreed.findLastIndex((shown) => shown.includes(question));
              expect(yes, `${question} after ${JSON.stringify(replies)}`).toBeGreaterThanOrEqual(0);
              agreed.splice(yes, 1);
              keys.set(writeKey, sent);
              writes++;
            }
            expect(sent).toEqual(keys.get(writeKey));
          }
        }
      }),
      { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) },
    );
    expect(writes).toBeGreaterThan(50);
  },
);
