import { afterAll, beforeAll, expect, it } from 'vitest';
import { LOAN_TURNS } from '../support/conversation.ts';
import { obedientModel, PLANNER_VARIANT } from '../support/loan.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack } from '../support/stack.ts';
import { STEPS } from '../support/test-bank.ts';

let model, stack;
beforeAll(async () => {
  const busy = {
    http: { status: 429, headers: { 'retry-after': '0.1' }, body: { error: { message: 'Slow down.' } } },
  };
  model = await startScriptedModel(({ purpose, prompt }, count) =>
    count === 4 ? busy : obedientModel(purpose, prompt),
  );
  stack = await startStack({ packs: PLANNER_VARIANT, env: model.env });
});
afterAll(() => Promise.all([stack.stop(), model.close()]));

it('runs the loan with a model planner and DERIVED responses, through a 429, in nine model calls', async () => {
  const chat = stack.conversation();
  const replies = [];
  for (const message of LOAN_TURNS) replies.push(await chat.say(message));

  expect(replies.map(({ state, modelCalls, payload }) => [state, modelCalls, payload.value])).toEqual([
    ['IDLE', 0, 'Hi, how can I help you today?'],
    ['ELIGIBILITY_GATE', 1, 'Please provide customerId, requestedAmount, and tenureMonths.'],
    ['CONFIRMATION', 1, 'Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 24. Proceed?'],
    [
      'CONFIRMATION',
      1,
      'Updated. Please confirm: customerId 1234, requestedAmount 350000, tenureMonths 24. Proceed?',
    ],
    ['COMPLETED', 6, `Submitted as ${stack.bank.applications[0].applicationId}.`],
  ]);
  expect(stack.bank.steps()).toEqual(STEPS);
  expect(model.requests[0].body.temperature).toBe(0.2);
  const log = await stack.database.query(
    'select purpose, success, prompt_tokens from ce_llm_call_log order by llm_call_id',
  );
  expect(log).toHaveLength(10);
  expect(log.slice(2, 4)).toEqual([
    { purpose: 'respond', success: true, prompt_tokens: 11 },
    { purpose: 'plan', success: false, prompt_tokens: null },
  ]);
});
