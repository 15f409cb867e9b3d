import { describe, expect, it } from 'vitest';
import { configOf, converse, failing, inTurn } from '../support/in-memory.ts';
import { APPROVING, SUBMIT, TO_CONFIRMATION } from '../support/loan.ts';
import faq from '../../seeds/faq/extensions.ts';

const VISIT = `
ce_intent: [{intent_code: VISIT, display_name: booking a visit}]
ce_intent_classifier: [{intent_code: VISIT, rule_type: CONTAINS, pattern: visit}]
ce_output_schema:
  - intent_code: VISIT
    state_code: ANY
    json_schema:
      required: [day, memberId]
      properties:
        day: {type: string, format: date, x-direction: future}
        memberId: {type: string, x-validate: memberExists}
        email: {type: string, format: email, x-ask: true}
ce_rule:
  - {intent_code: VISIT, state_code: IDLE, rule_type: JSON_PATH, match_pattern: $.schemaComplete, action: SET_STATE, action_value: ASKING}
ce_pending_action: [{intent_code: VISIT, state_code: ASKING, action_key: book, bean_name: book, method_names: run}]
ce_response:
  - {intent_code: VISIT, state_code: IDLE, exact_text: 'Your {{missing_fields[0]}}?'}
  - {intent_code: VISIT, state_code: ASKING, exact_text: 'Book {{day}} for {{memberId}}?'}
`;
const PACKS = ['seeds/loan', 'seeds/faq', 'seeds/order-cancellation', 'seeds/connection-transfer', VISIT];
const config = await configOf(...PACKS);
const done = { run: () => ({ reference: 'R1' }) };
const memberExists = {
  safety: 'read',
  run: ({ args }) => (args.value === '404' ? { valid: false, message: 'No such member.' } : { valid: true }),
};
const start = (tasks = {}, options = {}, using = config) =>
  converse(using, {
    tools: APPROVING,
    code: {
      ...faq,
      tasks: { stripeCancelTask: done, transferTask: done, book: done, memberExists, ...tasks },
    },
    ...options,
  });
const writes = (chat) => chat.calls.filter(({ writeKey }) => writeKey).map(({ name }) => name);
const CONFIRM = 'Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 24. Proceed?';

describe('filling slots', () => {
  it.each([
    ['move my connection to Pune', { targetCity: 'Pune' }, ['sourceCity']],
    ['Please shift the connection from Nagpur', { sourceCity: 'Nagpur' }, ['targetCity']],
    ['Hi, I need a loan', { intent: 'LOAN_APPLICATION' }, ['customerId', 'requestedAmount']],
    [
      'good morning! can I borrow $35k for 2 years',
      { requestedAmount: 35000, tenureMonths: 24 },
      ['customerId'],
    ],
  ])('"%s" fills only what it says', async (message, filled, missing) => {
    const { context } = await start().say(message);
    expect(context).toMatchObject({ ...filled, missing_fields: expect.arrayContaining(missing) });
  });

  it.each(['5000', '3', 'banana', '2027-01-01', 'a@b.co'])(
    'a bad tenure of %s overwrites no other slot',
    async (answer) => {
      const { context } = await start().sayAll('I need a loan', 'customer 1234, amount 35000', answer);
      expect(context).toMatchObject({
        customerId: '1234',
        requestedAmount: 35000,
        missing_fields: ['tenureMonths'],
      });
    },
  );

  it.each(['3-4 lakh', 'between 30k and 40k', 'about 5000 or 6000', '35.000', 'not 5000'])(
    '"%s" is asked about',
    async (answer) => {
      const reply = await start().sayAll('I need a loan', 'customer 1234 for 24 months', answer);
      expect(reply.context.missing_fields).toEqual(['requestedAmount']);
    },
  );

  it('never fills a flow from the last answer of the one before', async () => {
    const chat = start();
    const resumed = await chat.sayAll('I need a loan', 'cancel my order', '48392', 'yes');
    expect(resumed.context.missing_fields).toHaveLength(3);
    expect((await chat.sayAll('cancel', 'cancel my order')).text).toBe('What is your order number?');
  });

  it.each([
    ['Asia/Kolkata', '2027-03-02'],
    ['UTC', '2027-03-01'],
    ['Pacific/Kiritimati', '2027-03-02'],
  ])('"tomorrow" at 19:00 UTC on 28 February is, in %s, %s', async (timeZone, day) => {
    const chat = start({}, { now: () => Date.UTC(2027, 1, 28, 19) });
    await chat.say('a visit please');
    expect((await chat.say('tomorrow', { timeZone })).context.day).toBe(day);
  });

  it('corrects an earlier slot while others are missing, and says so', async () => {
    const reply = await start().sayAll('I need a loan', 'amount 5000', 'sorry, the amount is 6000');
    expect(reply.text).toBe('Updated: requested amount 6,000. Please provide customerId and tenureMonths.');
  });

  it('skips an optional slot, and not a required one', async () => {
    const chat = start();
    expect((await chat.sayAll('a visit', 'skip')).text).toBe(
      "I can't go on without the day and member id. Your day?",
    );
    expect((await chat.sayAll('2099-01-01', '77')).text).toBe('Your email?');
    expect((await chat.say('skip')).text).toBe('Book 2099-01-01 for 77?');
  });

  it('takes "no" for skipping an optional slot', async () => {
    expect((await start().sayAll('a visit', '2099-01-01', '77', 'no thanks')).text).toBe(
      'Book 2099-01-01 for 77?',
    );
  });

  it('lets a task refuse a value, and stores none that it could not check', async () => {
    const chat = start({ memberExists: { safety: 'read', run: inTurn(failing(), memberExists.run) } });
    expect(await chat.sayAll('a visit', '2099-01-01', '77')).toMatchObject({
      errorCode: 'SLOT_VALIDATION_FAILED',
      recoverable: true,
    });
    expect((await chat.say('404')).text).toBe('No such member. What should the member id be?');
    expect((await chat.say('77')).context.memberId).toBe('77');
  });

  it('asks for one slot after a miss, and then names the ways out', async () => {
    const chat = start();
    expect((await chat.sayAll('I need a loan', 'purple monkey')).text).toMatch(
      /^Sorry.*just the customer id/,
    );
    expect((await chat.say('purple monkey')).text).toContain('just the customer id');
    expect((await chat.say('purple monkey')).text).toContain('"cancel" or "start over"');
    expect((await chat.say('1234')).context.customerId).toBe('1234');
  });
});

describe('at a confirmation', () => {
  const after = async (...messages) => {
    const chat = start();
    return { chat, reply: await chat.sayAll(...TO_CONFIRMATION, ...messages) };
  };

  it.each([
    ['change amount to 5000 and tenure to 12', { requestedAmount: 5000, tenureMonths: 12 }],
    ['not 24, make it 36', { requestedAmount: 35000, tenureMonths: 36 }],
    ['40,000 instead of 35,000', { requestedAmount: 40000, tenureMonths: 24 }],
    ['customer 0042 and 3 years', { customerId: '0042', tenureMonths: 36 }],
  ])('"%s" changes exactly that', async (message, slots) => {
    const { chat, reply } = await after(message);
    expect(reply).toMatchObject({ state: 'CONFIRMATION', context: { customerId: '1234', ...slots } });
    expect(chat.calls).toEqual([]);
  });

  it.each([
    "that's not okay",
    "this isn't right",
    'no, start on 01.03.2027',
    'yes, if the rate is under 9%',
    'sure, as long as there is no fee',
    'yes?',
    'I guess not',
    '👎',
  ])('"%s" submits and changes nothing', async (message) => {
    const { chat, reply } = await after(message);
    expect(reply.context).toMatchObject({
      state: 'CONFIRMATION',
      customerId: '1234',
      requestedAmount: 35000,
      tenureMonths: 24,
    });
    expect(writes(chat)).toEqual([]);
  });

  it('"no" asks what to change, and takes the slot and then its value', async () => {
    const { chat, reply } = await after('no');
    expect(reply.text).toBe(
      'What would you like to change: customer id, requested amount, or tenure months?',
    );
    expect((await chat.say('the tenure')).text).toBe('What should the tenure months be?');
    expect((await chat.say('36')).text).toContain('tenureMonths 36. Proceed?');
  });

  it.each([
    "what's the rate?",
    'when do you open?',
    'is the moon made of cheese?',
    'say that again',
    'hello',
  ])('"%s" keeps the confirmation', async (message) => {
    const { chat, reply } = await after(message);
    expect(reply).toMatchObject({ state: 'CONFIRMATION', text: expect.stringContaining(CONFIRM) });
    expect((await chat.say('yes')).state).toBe('COMPLETED');
  });

  it('a yes with a question does both', async () => {
    const { reply } = await after('yes, and what are your hours?');
    expect(reply).toMatchObject({
      state: 'COMPLETED',
      text: expect.stringMatching(/APP-90817\. We are open/),
    });
  });

  it('an edit with a question does both, and ends with the confirmation', async () => {
    const { reply } = await after('make it 36 months. What are your hours?');
    expect(reply.text).toMatch(/^We are open.*Updated\. Please confirm.*36\. Proceed\?$/);
  });

  it.each(['cancel', 'never mind', 'forget it'])('"%s" ends the flow', async (message) => {
    const { chat, reply } = await after(message);
    expect(reply).toMatchObject({ intent: 'UNKNOWN', text: "Okay, I won't go ahead." });
    await chat.say('yes');
    expect(chat.calls).toEqual([]);
  });

  it('"start over" empties the slots and asks again', async () => {
    const { reply } = await after('start over');
    expect(reply.text).toBe(
      "Okay, let's start over. Please provide customerId, requestedAmount, and tenureMonths.",
    );
  });

  it.each(['yes, cancel it', 'Yes cancel the order'])(
    '"%s" confirms the cancelling of an order',
    async (message) => {
      expect((await start().sayAll('cancel order 48392', message)).state).toBe('CANCELLED');
    },
  );
});

describe('between flows', () => {
  it('answers a side question, and asks the open one again', async () => {
    const reply = await start().sayAll('I need a loan', 'amount 5000', 'what are your hours?');
    expect(reply).toMatchObject({ intent: 'LOAN_APPLICATION', context: { requestedAmount: 5000 } });
    expect(reply.text).toMatch(/^We are open.* Please provide customerId and tenureMonths\.$/);
  });

  it('switches to another flow and comes back, where a second quick yes confirms nothing', async () => {
    const chat = start();
    const back = await chat.sayAll(...TO_CONFIRMATION, 'I want to cancel order 77', 'yes');
    expect(back.text).toBe(`Order 77 has been completely cancelled. Back to where we were. ${CONFIRM}`);
    expect(back.context.finished).toEqual({ intent: 'CANCEL_ORDER', state: 'CANCELLED' });
    await chat.say('yes', { seenTurn: 3 });
    expect(writes(chat)).toEqual(['stripeCancelTask:execute']);
    await chat.say('yes');
    expect(writes(chat).at(-1)).toBe(SUBMIT);
  });

  it.each(['go back', 'back to the loan', 'cancel'])(
    '"%s" returns to the interrupted flow, with its slots',
    async (message) => {
      const reply = await start().sayAll('I need a loan of 5000', 'move my connection', message);
      expect(reply.context).toMatchObject({ intent: 'LOAN_APPLICATION', requestedAmount: 5000 });
    },
  );

  it.each([
    [{}, 'the second one'],
    [{}, 'the order'],
    [{ choiceId: 'CANCEL_ORDER' }, ''],
  ])('asks which of two intents is meant, and takes %j %j', async (extras, answer) => {
    const chat = start();
    const question = await chat.say('about my loan, or rather cancel order 77');
    expect(question).toMatchObject({
      text: 'Which do you mean: applying for a loan or cancelling an order?',
      choices: [{}, { id: 'CANCEL_ORDER' }],
    });
    expect((await chat.say(answer, extras)).intent).toBe('CANCEL_ORDER');
  });
});

describe('a pack', () => {
  it("replaces the engine's wording and extends its words", async () => {
    const german = `turnkeep:
      wording: {whatToChange: 'Was soll anders sein: {{slots | join}}?'}
      words: {extend: {yes: [jawohl], no: [nein]}}`;
    const chat = start({}, {}, await configOf('seeds/loan', german));
    expect((await chat.sayAll(...TO_CONFIRMATION, 'Nein')).text).toMatch(
      /^Was soll anders sein: customer id, /,
    );
    expect((await chat.sayAll('36 months', 'Jawohl!')).state).toBe('COMPLETED');
  });
});
