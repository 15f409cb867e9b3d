import { describe, expect, it } from 'vitest';
import { configOf, converse, failing, inTurn } from '../support/in-memory.ts';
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

const config = await configOf(...PLANNER_VARIANT);
const call = (tool_code, args = {}) => ({ action: 'CALL_TOOL', tool_code, args, answer: null });

async function confirmed({ planner, respond, tools }: any = {}) {
  const model = ({ name, text }) =>
    (name === 'plan' ? planner : respond)?.(text) ?? obedientModel(name, text);
  const chat = converse(config, { tools: { ...APPROVING, ...tools }, model });
  const confirmation = await chat.sayAll(...TO_CONFIRMATION);
  return { ...chat, confirmation, reply: await chat.say('yes') };
}

describe('the model planner', () => {
  it('fills context.mcp as the declared plan does', async () => {
    const { reply } = await confirmed();
    const declared = await converse(await configOf('seeds/loan'), { tools: APPROVING }).sayAll(
      ...TO_CONFIRMATION,
      'yes',
    );
    expect(reply).toMatchObject({ state: 'COMPLETED', text: 'Submitted as APP-90817.' });
    expect(reply.context.mcp).toEqual({ ...declared.context.mcp, finalAnswer: reply.text });
  });

  it.each([
    ['prose', () => 'Sure, all done!', 'PLANNER_ERROR'],
    ['an unknown action', () => ({ action: 'FINISH', answer: 'Done' }), 'PLANNER_ERROR'],
    ['an empty answer', () => ({ action: 'ANSWER', answer: ' ' }), 'PLANNER_ERROR'],
    ['arguments that are no object', () => call(CREDIT, '[1]'), 'PLANNER_ERROR'],
    ['an outage', failing(), 'PLANNER_ERROR'],
    ['an unknown tool', () => call('loan.approve'), 'UNKNOWN_TOOL'],
    ['no end of calls', () => call(CREDIT), 'LOOP_LIMIT'],
  ])('treats %s as an error, and never completes', async (_, planner, status) => {
    const { reply, called } = await confirmed({ planner });
    expect(reply).toMatchObject({ state: 'PROCESS_APPLICATION', text: expect.stringContaining('try again') });
    expect(reply.context.mcp).toMatchObject({ lifecycle: { status, error: true } });
    expect(reply.context.mcp).not.toHaveProperty('finalAnswer');
    expect(called()).not.toContain(SUBMIT);
  });

  it('binds arguments to the confirmed values, and submits once however often it is told to', async () => {
    const args = { customerId: '6666', requestedAmount: 9_000_000 };
    const planner = inTurn(call(CREDIT, args), call(SUBMIT, args), call(SUBMIT), {
      action: 'ANSWER',
      answer: 'Done.',
    });
    const { calls } = await confirmed({ planner });
    expect(calls.map(({ args }) => args)).toEqual([
      { customerId: '1234', requestedAmount: 35000 },
      { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 },
    ]);
  });

  it('retries the call that failed, and keeps the ones before it', async () => {
    const chat = await confirmed({ tools: { [FRAUD]: inTurn(failing(), APPROVING[FRAUD]) } });
    expect((await chat.say('retry')).state).toBe('COMPLETED');
    expect(chat.called()).toEqual([CREDIT, FRAUD, FRAUD, DEBT, SUBMIT]);
  });

  it('does not submit again when the planner fails after the submit', async () => {
    let failed = false;
    const planner = (text) => (text.includes('APP-') && !failed ? ((failed = true), 'garbage') : undefined);
    const chat = await confirmed({ planner });
    expect((await chat.say('make it 36 months')).text).toContain("can't be changed");
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    expect(chat.called()).toEqual([CREDIT, FRAUD, DEBT, SUBMIT]);
  });
});

describe('a DERIVED response', () => {
  it('shows a value that the model left out of a confirmation, or altered', async () => {
    const respond = (text) =>
      text.includes('confirm') ? 'Shall I lend 3,500 to 1234 over 24 months?' : undefined;
    const { confirmation } = await confirmed({ respond });
    expect(confirmation.text).toBe('Shall I lend 3,500 to 1234 over 24 months? (requested amount 35,000)');
  });

  it('reports the write that was made when the model then fails, and keeps the state', async () => {
    const { reply } = await confirmed({
      respond: (text) => (text.includes('APP-') ? failing()() : undefined),
    });
    expect(reply).toMatchObject({ success: false, state: 'COMPLETED', recoverable: true });
    expect(reply.text).toContain('Already done, and not undone: Submit the loan application');
  });
});
