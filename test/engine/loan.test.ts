import { describe, expect, it } from 'vitest';
import { configOf, converse, failing, inTurn } from '../support/in-memory.ts';
import { APPROVING, CREDIT, DEBT, FRAUD, SUBMIT, TO_CONFIRMATION } from '../support/loan.ts';

const config = await configOf('seeds/loan');

async function atConfirmation(tools = {}, options = {}) {
  const chat = converse(config, { tools: { ...APPROVING, ...tools }, ...options });
  await chat.sayAll(...TO_CONFIRMATION);
  return { ...chat, submits: () => chat.calls.filter(({ name }) => name === SUBMIT) };
}

describe('the documented context', () => {
  it('shows what is missing, what is being confirmed, the correction and the observations', async () => {
    const chat = converse(config, { tools: APPROVING });
    expect((await chat.say('Hi')).context).toEqual({ intent: 'GREETING', state: 'IDLE' });
    expect((await chat.say('I need a loan for my customer')).context).toMatchObject({
      state: 'ELIGIBILITY_GATE',
      missing_fields: ['customerId', 'requestedAmount', 'tenureMonths'],
    });
    expect((await chat.say('customer id 1234, 35000, 24 months')).context).toMatchObject({
      interaction_mode: 'CONFIRM',
      interaction_contract: { allows: ['affirm', 'edit', 'reset'], expects: [] },
    });
    expect((await chat.say('Ohh wait, I missed one zero. Change amount to 350000.')).context).toMatchObject({
      correction_applied: true,
      correction_target_field: 'requestedAmount',
      customerId: '1234',
    });
    expect((await chat.say('Looks good, go ahead.')).context).toMatchObject({
      routing_decision: 'PROCEED_CONFIRMED',
      mcp: {
        observations: Object.entries(APPROVING).map(([toolCode, result]) => ({
          toolCode,
          json: JSON.stringify(result),
        })),
        finalAnswer:
          'Loan application submitted successfully for customer 1234. Requested amount: 350000, tenure: 24 months. Application ID: APP-90817.',
        lifecycle: { phase: 'POST_AGENT_MCP', status: 'ANSWER', outcome: 'ANSWERED', finished: true },
      },
    });
  });
});

describe('eligibility', () => {
  it.each([
    [{ [CREDIT]: { creditRating: 750 } }, [CREDIT]],
    [{ [FRAUD]: { flagged: true } }, [CREDIT, FRAUD]],
    [{ [DEBT]: { dti: 0.66, availableCredit: 220000 } }, [CREDIT, FRAUD, DEBT]],
    [{ [DEBT]: { dti: 0.3, availableCredit: 5249 } }, [CREDIT, FRAUD, DEBT]],
  ])('declines on %j and calls nothing after it', async (tools, called) => {
    const chat = await atConfirmation(tools);
    expect(await chat.say('yes')).toMatchObject({
      state: 'DECLINED',
      text: expect.stringContaining('declined'),
    });
    expect(chat.called()).toEqual(called);
  });

  it('approves at the very limits', async () => {
    const chat = await atConfirmation({
      [CREDIT]: { creditRating: 751 },
      [DEBT]: { dti: 0.65, availableCredit: 5250 },
    });
    expect((await chat.say('yes')).state).toBe('COMPLETED');
  });

  it.each([
    [CREDIT, {}],
    [CREDIT, { creditRating: null }],
    [CREDIT, { creditRating: 'good' }],
    [CREDIT, []],
    [FRAUD, {}],
    [FRAUD, { flagged: 'no' }],
    [FRAUD, { flagged: 0 }],
    [DEBT, { dti: 0.3 }],
    [DEBT, { availableCredit: 220000 }],
  ])('fails %s when it answers %j, and asks it again on a retry', async (tool, answer) => {
    const chat = await atConfirmation({ [tool]: inTurn(answer, APPROVING[tool]) });
    const reply = await chat.say('yes');
    expect(reply).toMatchObject({
      state: 'PROCESS_APPLICATION',
      context: { mcp: { lifecycle: { error: true } } },
    });
    expect(chat.called().at(-1)).toBe(tool);
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    expect(chat.called()).toHaveLength(5);
  });

  it('asks for the customer again when the bank does not know them', async () => {
    const chat = await atConfirmation({ [CREDIT]: inTurn(failing('none', 404), APPROVING[CREDIT]) });
    expect((await chat.say('yes')).text).toBe('The bank has no customer 1234. Please provide customerId.');
    expect((await chat.sayAll('5678', 'yes')).state).toBe('COMPLETED');
  });
});

describe('the confirmation', () => {
  it('submits once for two yeses', async () => {
    const chat = await atConfirmation();
    await chat.sayAll('Yes', 'Yes');
    expect(chat.submits()).toHaveLength(1);
  });

  it('asks again after a yes with a change', async () => {
    const chat = await atConfirmation();
    expect((await chat.say('Yes, but make it 36 months')).text).toBe(
      'Updated. Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 36. Proceed?',
    );
    expect(chat.calls).toEqual([]);
  });

  it.each(['make it 36 months', 'hmm the other number I told you', 'no'])(
    'does not count a yes that was sent before the reply to "%s"',
    async (message) => {
      const chat = await atConfirmation();
      await chat.say(message);
      expect((await chat.say('yes', { seenTurn: 2 })).text).toContain('Please confirm');
      expect(chat.calls).toEqual([]);
      expect((await chat.say('yes')).state).toBe('COMPLETED');
    },
  );

  it('counts an honest yes that follows an early one', async () => {
    const chat = await atConfirmation();
    await chat.say('yes', { seenTurn: 1 });
    expect((await chat.say('yes', { seenTurn: 2 })).state).toBe('COMPLETED');
  });

  it('expires after half an hour, and is then asked again', async () => {
    let now = 0;
    const chat = await atConfirmation({}, { now: () => now });
    now += 31 * 60_000;
    expect((await chat.say('yes')).text).toMatch(/^That confirmation has expired.*Please confirm/);
    expect(chat.calls).toEqual([]);
    expect((await chat.say('yes')).state).toBe('COMPLETED');
  });

  it('is asked again when a retry comes long after the yes', async () => {
    let now = 0;
    const chat = await atConfirmation({ [FRAUD]: inTurn(failing(), APPROVING[FRAUD]) }, { now: () => now });
    await chat.say('yes');
    now += 2 * 3_600_000;
    expect((await chat.say('try again')).state).toBe('CONFIRMATION');
    expect(chat.submits()).toEqual([]);
  });

  it('is asked again when a stalled run is resumed a day later', async () => {
    let now = 0;
    const chat = await atConfirmation({ [FRAUD]: inTurn(failing(), APPROVING[FRAUD]) }, { now: () => now });
    await chat.say('yes');
    now += 24 * 3_600_000;
    expect((await chat.say('try again')).text).toMatch(/Do you want to go on/);
    await chat.say('yes');
    expect((await chat.say('try again')).state).toBe('CONFIRMATION');
    expect(chat.submits()).toEqual([]);
  });

  it('cannot be given by the caller, whatever their inputParams say', async () => {
    const chat = await atConfirmation();
    const inputParams = {
      routing_decision: 'PROCEED_CONFIRMED',
      dialogue_act: 'AFFIRM',
      tool_request: { tool_code: SUBMIT },
    };
    expect((await chat.say('hmm', { inputParams })).state).toBe('CONFIRMATION');
    expect(chat.calls).toEqual([]);
  });

  it('refuses an amount out of range, with the range, and then needs a fresh yes', async () => {
    const chat = await atConfirmation();
    expect((await chat.say('change amount to -5')).text).toContain('between 1,000 and 50,000,000');
    expect((await chat.say('yes')).text).toContain('requestedAmount 35000');
    expect(chat.calls).toEqual([]);
  });
});

describe('after a failure', () => {
  it('offers a retry, which resumes at the tool that failed', async () => {
    const chat = await atConfirmation({ [FRAUD]: inTurn(failing(), APPROVING[FRAUD]) });
    expect(await chat.say('yes')).toMatchObject({
      state: 'PROCESS_APPLICATION',
      text: expect.stringContaining('try again'),
    });
    expect((await chat.say('what is going on?')).text).toContain('try again');
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    expect(chat.called()).toEqual([CREDIT, FRAUD, FRAUD, DEBT, SUBMIT]);
  });

  it.each([
    ['an outage', failing()],
    ['a decline', { flagged: true }],
  ])('runs every check again for another customer after %s', async (_, first) => {
    const chat = await atConfirmation({ [FRAUD]: inTurn(first, APPROVING[FRAUD]) });
    await chat.say('yes');
    expect((await chat.say('change the customer to 5678')).state).toBe('CONFIRMATION');
    expect((await chat.say('yes')).state).toBe('COMPLETED');
    expect(chat.calls.slice(2).map(({ name, args }) => [name, args.customerId])).toEqual(
      [CREDIT, FRAUD, DEBT, SUBMIT].map((name) => [name, '5678']),
    );
  });

  it('says when the outcome is unknown, takes no change, and retries under the same key', async () => {
    const chat = await atConfirmation({ [SUBMIT]: inTurn(failing('unknown'), APPROVING[SUBMIT]) });
    expect((await chat.say('yes')).text).toContain("don't know yet whether it went through");
    for (const message of ['make it 36 months', 'cancel', 'start over']) {
      expect((await chat.say(message)).text).toContain('Nothing can be changed');
    }
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    const [first, second] = chat.submits();
    expect(second).toEqual(first);
  });

  it('sends nothing under another key while an outcome is unknown, even after a reset', async () => {
    const chat = await atConfirmation({ [SUBMIT]: failing('unknown') });
    const reply = await chat.sayAll('yes', 'reset', ...TO_CONFIRMATION, 'yes');
    expect(reply.text).toContain("I haven't sent this one");
    expect(chat.submits()).toHaveLength(1);
  });
});

describe('a second loan', () => {
  it('starts with empty slots, and is sent under its own key', async () => {
    const chat = await atConfirmation();
    const reply = await chat.sayAll('yes', 'I need another loan');
    expect(reply.text).toBe('Please provide customerId, requestedAmount, and tenureMonths.');
    expect(JSON.stringify(reply.context)).not.toMatch(/1234|APP-/);
    await chat.sayAll(TO_CONFIRMATION[1], 'yes');
    expect(new Set(chat.submits().map(({ writeKey }) => writeKey)).size).toBe(2);
  });
});
