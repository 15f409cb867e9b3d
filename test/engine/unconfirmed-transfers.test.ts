import fc from 'fast-check';
import { expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';

const CODE = '902817';
const PAYEES = ['Mum', 'Rent', 'Rent garage'].map((name) => ({ id: name, name }));
const YESES = ['yes', 'ok go ahead', 'you have my blessing, captain'];
const MESSAGES = [
  ...[
    'Send 50 to Mum',
    'pay 200 to rent',
    'send money',
    '1234',
    '1',
    'the second one',
    'rent garage',
    'Mum',
    '75',
    'amount 120',
  ],
  ...[
    'no',
    'the payee',
    'cancel',
    'start over',
    'reset',
    'try again',
    'resend',
    '111111',
    'go back',
    'cancel order 77',
    'customer number 5678',
  ],
];
const modelOutput = fc.record({
  acts: fc.subarray(['affirm', 'negate', 'edit', 'retry']),
  confidence: fc.constantFrom(0.6, 1),
  values: fc.record(
    { payee: fc.constantFrom('Mum', 'Mallory'), amount: fc.constantFrom(50, 4999), code: fc.constant(CODE) },
    { requiredKeys: [] },
  ),
});
const step = fc.record({
  text: fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...YESES) },
    { weight: 3, arbitrary: fc.constant(CODE) },
    { weight: 4, arbitrary: fc.constantFrom(...MESSAGES) },
  ),
  behind: fc.constantFrom(0, 0, 0, 0, 1, 2),
  minutes: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 45, 3000),
  broken: fc.option(
    fc.tuple(fc.constantFrom('quote', 'challenge', 'verify', 'transfer'), fc.constantFrom('none', 'unknown')),
    { freq: 2, nil: undefined },
  ),
  output: modelOutput,
});

it('every transfer follows a yes to its amount, payee and fee, and then the right code', async () => {
  const config = await configOf('seeds/payee-transfer', 'seeds/order-cancellation');
  let transfers = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 20 }), async (steps) => {
      let [now, current] = [0, undefined];
      const results = {
        payees: () => PAYEES,
        quote: ({ amount }) => ({ fee: amount > 100 ? 1.5 : 0.5 }),
        challenge: (_, { writeKey }) => ({ id: writeKey }),
        verify: ({ code }) => ({ valid: code === CODE }),
        transfer: () => ({ id: 'TX' }),
      };
      const tools = Object.fromEntries(
        Object.entries(results).map(([name, answer]) => [
          `payee_transfer.${name}`,
          (args, request) =>
            current.broken?.[0] === name ? failing(current.broken[1])() : answer(args, request),
        ]),
      );
      const chat = converse(config, {
        tools,
        model: () => current.output,
        now: () => now,
        code: { tasks: { stripeCancelTask: { run() {} } } },
      });
      const [replies, agreed, sent] = [[], [], new Map()];
      for (const next of [
        ...['Send 50 to Mum', '1234'].map((text) => ({ text, behind: 0, minutes: 0 })),
        ...steps,
      ]) {
        current = next;
        now += next.minutes * 60_000;
        const seenTurn = Math.max(replies.length - next.behind, 0);
        // With a model that may say "affirm" of anything that code cannot read, any such message can be a yes.
        const before = { calls: chat.calls.length, prompts: chat.prompts.length };
        const reply = await chat.say(next.text, { seenTurn });
        const byModel = chat.prompts.length > before.prompts && next.output?.acts.includes('affirm');
        const echoes = /^send/i.test(next.text);
        if (YESES.includes(next.text) || echoes || byModel)
          agreed.push({ shown: replies[seenTurn - 1] ?? '', call: before.calls });
        replies.push(reply.text);
        expect(reply.errorCode, JSON.stringify(reply.log.events.at(-1))).toBeNull();

        for (const { args, writeKey } of chat.calls
          .slice(before.calls)
          .filter(({ name }) => name.endsWith('.transfer'))) {
          if (!sent.has(writeKey)) {
            const money = (amount) => amount.toLocaleString('en-US', { minimumFractionDigits: 2 });
            const yes = agreed.findIndex(({ shown }) =>
              shown.includes(`Send ${money(args.amount)} to ${args.payee}, for a fee of ${money(args.fee)}?`),
            );
            expect(yes, JSON.stringify([args, replies])).toBeGreaterThanOrEqual(0);
            const [{ call }] = agreed.splice(yes, 1);
            expect(chat.calls.slice(call).map((made) => made.args)).toContainEqual({
              id: args.challenge,
              code: CODE,
            });
            sent.set(writeKey, args);
            transfers++;
          }
          expect(args).toEqual(sent.get(writeKey));
        }
      }
    }),
    { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 450) },
  );
  expect(transfers).toBeGreaterThan(30);
});
