import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { converse, failing } from '../support/in-memory.ts';
import { action, AFFIRMED, always, at, mode, orders, rule, TO_CONFIRM, tool, when } from './orders.ts';

const MESSAGES = [
  'yes',
  'yes',
  'try again',
  'no',
  'cancel',
  'start over',
  'refund',
  'change the order to 777',
  '48392',
  'voucher',
  'banana',
  'hello',
  'say that again',
  'what are your hours?',
  'Yes. What are your hours?',
  'refund hours',
  '',
];
const OUTCOMES = { done: () => ({}), refused: failing('refused'), unknown: failing('unknown') };

const asks = { ce_prompt_template: [mode('CONFIRM', 'CONFIRM')] };
const working = rule('CONFIRM', AFFIRMED, 'SET_STATE', 'WORKING', { phase: 'PRE_AGENT_MCP' });
/** The ways to write, each with a rule that is careless about failure. */
const FLOWS = {
  'a pending action': { finish: AFFIRMED },
  'tied actions': { finish: AFFIRMED, actions: [action('refund'), action('voucher')] },
  "a rule's task": {
    finish: AFFIRMED,
    actions: [],
    rows: { ...asks, ce_rule: [rule('CONFIRM', AFFIRMED, 'SET_TASK', 'shop:pay')] },
  },
  'a direct call': {
    finish: AFFIRMED,
    actions: [],
    rows: {
      ...asks,
      ce_mcp_tool: [tool('pay', 'CONFIRM', { args_schema: { properties: { orderNumber: {} } } })],
      ce_rule: [
        rule('CONFIRM', AFFIRMED, 'SET_INPUT_PARAM', 'tool_request:pay', { phase: 'POST_DIALOGUE_ACT' }),
      ],
    },
  },
  'a plan': {
    finish: null,
    actions: [],
    rows: {
      ...asks,
      ce_mcp_tool: [tool('pay', 'WORKING')],
      ce_mcp_planner: [
        { ...at('WORKING'), plan: { steps: [{ tool: 'pay', args: { orderNumber: 'orderNumber' } }] } },
      ],
      ce_rule: [
        working,
        rule('WORKING', when('@.schemaComplete == true'), 'SET_STATE', 'DONE'),
        rule('WORKING', always, 'SET_STATE', 'DONE'),
      ],
    },
  },
};

describe('whatever the user says and the other side does', () => {
  it.each(Object.keys(FLOWS))(
    '%s writes once, for the order last shown, and only a write is called done',
    async (name) => {
      const { config } = (await orders(FLOWS[name])).conversation;
      const turn = fc.tuple(fc.constantFrom(...MESSAGES), fc.constantFrom(...Object.keys(OUTCOMES)));
      await fc.assert(
        fc.asyncProperty(fc.array(turn, { minLength: 2, maxLength: 10 }), async (turns) => {
          let [outcome, shown, made] = ['done', 48392, 0];
          const run = () => {
            if (outcome === 'done') made++;
            return OUTCOMES[outcome]();
          };
          const chat = converse(config, { tools: { pay: run }, code: { tasks: { shop: { run } } } });
          await chat.sayAll(...TO_CONFIRM);
          for (const [message, result] of turns) {
            [outcome, made] = [result, 0];
            const before = chat.calls.length;
            const reply = await chat.say(message);
            expect(reply.errorCode).toBeNull();
            for (const { args } of chat.calls.slice(before)) {
              expect(message).toMatch(/yes|try again|voucher|^refund$/i);
              expect((args.slots ?? args).orderNumber).toBe(shown);
            }
            if (message !== 'say that again') expect(reply.text.includes('Refunded') ? 1 : 0).toBe(made);
            shown = Number(/order (\d+)\?/.exec(reply.text)?.[1] ?? shown);
          }
        }),
        { seed: 3, numRuns: Number(process.env.RUNS ?? 150) },
      );
    },
  );
});
