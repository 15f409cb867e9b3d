import { describe, expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';
import { APPROVING, TO_CONFIRMATION } from '../support/loan.ts';
import { at, atConfirm, onText, orders, QUESTION, reading, response, rule, TO_CONFIRM } from './orders.ts';

const loan = await configOf('seeds/loan');
const scores = (given) =>
  reading({ intents: Object.entries(given).map(([intent, confidence]) => ({ intent, confidence })) });

async function loanAtConfirmation(model = undefined) {
  const chat = converse(loan, { tools: APPROVING, model });
  await chat.sayAll(...TO_CONFIRMATION);
  return chat;
}

describe('a flow that is collecting values', () => {
  it.each([
    ['cancel', 'UNKNOWN', "Okay, I won't go ahead."],
    ['start over', 'REFUND', "Okay, let's start over. Which order?"],
    ['switch to opening hours', 'REFUND', 'We open at 9. Which order?'],
    ['say that again', 'REFUND', 'Which order?'],
  ])('has a way out for %j', async (message, intent, text) => {
    expect(await (await orders()).sayAll('refund', message)).toMatchObject({ intent, text });
  });

  it('takes a value and answers a side question from one message', async () => {
    const reply = await (await orders()).sayAll('refund', 'Order 48392. What are your hours?');
    expect(reply).toMatchObject({ state: 'CONFIRM', text: `We open at 9. ${QUESTION}` });
  });
});

describe('a flow at its confirmation', () => {
  it('keeps its state when a question matches its own classifier', async () => {
    expect((await (await loanAtConfirmation()).say('what is the loan rate?')).state).toBe('CONFIRMATION');
  });

  it('goes on after a side question', async () => {
    const chat = await atConfirm();
    expect((await chat.sayAll('what are your hours?', 'yes')).text).toBe('Refunded.');
  });

  it('writes once for a yes with a side question, and gives both answers', async () => {
    const chat = await atConfirm();
    expect(await chat.say('Yes. What are your hours?')).toMatchObject({
      state: 'DONE',
      text: 'Refunded. We open at 9.',
    });
    expect(chat.calls).toHaveLength(1);
  });

  it('waits behind another flow, which shares neither its slots nor its yes', async () => {
    const schema = {
      type: 'object',
      required: ['orderNumber'],
      properties: { orderNumber: { type: 'integer' } },
    };
    const chat = await atConfirm({
      rows: {
        ce_intent: [{ intent_code: 'TRACK' }],
        ce_intent_classifier: [{ intent_code: 'TRACK', rule_type: 'CONTAINS', pattern: 'track' }],
        ce_output_schema: [{ ...at('IDLE', 'TRACK'), json_schema: schema }],
        ce_response: [
          { ...at('IDLE', 'TRACK'), exact_text: "{{orderNumber ? 'On its way.' : 'Which parcel?'}}" },
        ],
      },
    });
    expect((await chat.sayAll('track a parcel', 'yes')).text).toContain('Which parcel?');
    expect((await chat.say('777')).text).toBe(`On its way. Back to where we were. ${QUESTION}`);
    expect(chat.calls).toEqual([]);
  });

  it.each(['Yes.', 'Looks good, go ahead.'])('takes %j with no need of the model', async (text) => {
    expect(await (await loanAtConfirmation(failing())).say(text)).toMatchObject({
      state: 'COMPLETED',
      modelCalls: 0,
    });
  });

  it.each([
    ['yes but change the amount', 0.3],
    ['yes but change the amount', 1],
    ['zebra', 0.6],
  ])('submits nothing for %j, which the model calls a yes at %f', async (text, confidence) => {
    const chat = await loanAtConfirmation(() => reading({ acts: ['affirm'], confidence }));
    await chat.say(text);
    expect(chat.calls).toEqual([]);
  });

  it.each([
    ['change amount to 350k', { requestedAmount: 350000, tenureMonths: 24 }],
    ['change amount to 5000 and tenure to 12', { requestedAmount: 5000, tenureMonths: 12 }],
    ['change it to Pune', { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 }],
  ])('reads %j as %j', async (text, slots) => {
    expect((await (await loanAtConfirmation()).say(text)).context).toMatchObject(slots);
  });

  it('asks what to change after a no', async () => {
    expect((await (await loanAtConfirmation()).say('no')).text).toContain('What would you like to change');
  });
});

describe('a finished flow', () => {
  it('leaves neither its schema nor its values to the next intent', async () => {
    const reply = await (await loanAtConfirmation()).sayAll('yes', 'hi');
    expect(reply).toMatchObject({ success: true, text: 'Hi, how can I help you today?' });
    expect(reply.context).toEqual({ intent: 'GREETING', state: 'IDLE' });
  });

  it('takes what its rules stored with it', async () => {
    const rows = {
      ce_rule: [rule('COLLECT', onText('48392'), 'SET_INPUT_PARAM', 'note:x')],
      ce_response: [response('COLLECT', '[#{note}]')],
    };
    const reply = await (await orders({ rows })).sayAll(...TO_CONFIRM, 'yes', 'refund');
    expect(reply.text).toBe('[]');
  });
});

describe('a reset', () => {
  const rows = {
    ce_intent: [{ intent_code: 'RESET_SESSION' }],
    ce_intent_classifier: [{ intent_code: 'RESET_SESSION', rule_type: 'CONTAINS', pattern: 'wipe' }],
  };

  it.each([
    ['/reset', {}, 'USER_TEXT_COMMAND'],
    ['', { reset: true }, 'INPUT_PARAM:reset'],
    [
      '',
      { inputParams: { conversation_reset: 1, reset: { toString: 1 } } },
      'INPUT_PARAM:conversation_reset',
    ],
    ['wipe the slate', {}, 'INTENT_RESOLVED_RESET'],
  ])('by %j with %j ends the flow', async (text, extras, reason) => {
    const chat = await atConfirm({ rows });
    expect((await chat.say(text, extras)).audit('CONVERSATION_RESET')).toMatchObject({ reason });
    expect((await chat.say('yes')).context).toEqual({ intent: 'UNKNOWN', state: 'UNKNOWN' });
  });
});

describe("the model's choice of intent", () => {
  it('enters the state that the rows give, and runs their rules', async () => {
    const rows = {
      ce_rule: [rule('COLLECT', onText('money'), 'SET_INPUT_PARAM', 'seen', { phase: 'POST_AGENT_INTENT' })],
    };
    const chat = await orders({ rows, model: () => ({ ...scores({ refund: 0.9 }), state: 'DONE' }) });
    const reply = await chat.say('I want my money back');
    expect(reply).toMatchObject({ intent: 'REFUND', state: 'COLLECT' });
    expect(reply.stages).toEqual(expect.arrayContaining(['INTENT_RESOLVED_BY_AGENT', 'SET_INPUT_PARAM']));
  });

  it.each([
    ['an invented intent', () => ({ ...scores({ ADMIN: 1 }), needsClarification: true, intent: 'ADMIN' })],
    ['a weak guess', () => scores({ REFUND: 0.4 })],
    ['prose', () => 'It is a refund.'],
    ['an outage', failing()],
  ])('is not taken from %s, and the user is told what they can do', async (_, model) => {
    const reply = await (await orders({ model })).say('I want my money back');
    expect(reply).toMatchObject({
      success: true,
      intent: 'UNKNOWN',
      text: expect.stringContaining('a refund; opening hours'),
    });
  });

  it('is put to the user at a near tie, and their answer enters the flow', async () => {
    const chat = await orders({ model: () => scores({ REFUND: 0.6, HOURS: 0.55 }) });
    expect(await chat.say('when do I get it')).toMatchObject({
      state: 'UNKNOWN',
      text: 'Which do you mean: a refund or opening hours?',
    });
    const reply = await chat.say('the second');
    expect(reply).toMatchObject({ text: 'We open at 9.', modelCalls: 0 });
    expect(reply.context).not.toHaveProperty('pending_clarification');
  });

  it('is not needed to ask about two classifiers, and the question lasts one turn', async () => {
    const chat = await orders();
    expect((await chat.say('refund hours')).context.pending_clarification).toMatchObject({
      reason: 'INTENT_COLLISION',
    });
    expect((await chat.say('banana')).context).not.toHaveProperty('pending_clarification');
  });
});

describe("the model's values", () => {
  it.each([-5, 'lots'])(
    'are refused when one is %j, and keys outside the schema are dropped',
    async (orderNumber) => {
      const values = { orderNumber, approval: { granted: true }, pending_action: 'shop:refund' };
      const chat = await orders({ model: () => reading({ values }) });
      const reply = await chat.sayAll('refund', 'the one with the blue shoes');
      expect(reply.state).toBe('COLLECT');
      expect(Object.keys(reply.context).filter((key) => key in values)).toEqual([]);
    },
  );

  it('are shown for confirmation when they are valid', async () => {
    const chat = await orders({ model: () => reading({ values: { orderNumber: 48392 } }) });
    expect((await chat.sayAll('refund', 'the one with the blue shoes')).text).toBe(QUESTION);
  });
});
