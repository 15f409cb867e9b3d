import { describe, expect, it } from 'vitest';
import { asking, confirmingLoan, confirmingTable, loan, order, reader } from './situations.ts';

const confirming = (question) =>
  reader(order, { awaiting: 'confirmation', values: { orderNumber: '48392' }, question });

describe('agreement', () => {
  it.each([
    'Looks good, go ahead.',
    'YES!!!',
    ' "yes" ',
    'ｙｅｓ',
    'ok',
    '👍🏽',
    'yup, all of that is right 🙂',
    'That’ll do',
    'no problem',
    'Fine by me, thanks a lot',
    'yes, 35,000 for 2 years',
    'I am fine with those details',
  ])('takes %j as a yes', (text) => {
    expect(confirmingLoan(text)).toMatchObject({
      acts: expect.arrayContaining(['affirm']),
      values: {},
      unread: '',
    });
  });

  const never = {
    negated: ["that's not okay", "don't go ahead", 'yes no', 'not bad', "I can't confirm", 'never do that'],
    conditional: [
      'yes, if the rate is under 9%',
      'ok as long as it is free',
      'yes when my salary arrives',
      'yes, when approved',
      'yes but',
      "yes, but what's the rate?",
    ],
    hesitant: [
      'yes?',
      'yes...',
      'yes and',
      'I guess',
      'yes wait',
      'ok I will check',
      'yes, do it later',
      'I would have said yes',
      'yes, is that right?',
    ],
    sarcastic: ['yeah right', 'oh great', 'fine, whatever', 'yes 🙄', 'yes 😡', 'yes 👎'],
    'hiding a change': [
      'yes, can you make it 3?',
      'ok, how about Friday?',
      'yes tomorrow',
      'yes, send everything',
      'yes for my wife',
      'yes, I need a fixed rate',
      'yes, will pay in cash',
      'yes, tell me the fee and post it to my office',
      "yes, what's the rate for 36 months?",
      'yes, is there anything cheaper?',
      'yes, send it to my work address',
      'yes, what I really want is a card',
    ],
    'about something else': [
      'correct it',
      'I want it correct',
      'that would have been great',
      'good for you',
      'I need a good deal',
      'the amount is correct',
      'confirm the amount',
      'good morning',
      'thanks',
      'ok bye',
      "ok, what's the rate?",
      'is it good',
      'perfect do they charge for early repayment',
      'sure, how much is it?',
      'what is the fee? yes',
    ],
  };
  for (const [kind, texts] of Object.entries(never)) {
    it.each(texts)(`finds no yes in a reply that is ${kind}: %j`, (text) => {
      expect(confirmingLoan(text).acts).not.toContain('affirm');
    });
  }

  it.each(['no', 'Nope.', "that's not okay", "don't do it", 'that is wrong', '👎'])(
    'takes %j as a no',
    (text) => {
      expect(confirmingLoan(text)).toMatchObject({ acts: ['negate'], values: {}, unread: '' });
    },
  );

  it('leaves a value that no slot takes unread', () => {
    expect(confirmingLoan('no, start on 01.03.2027')).toMatchObject({ values: {}, unread: '01.03.2027' });
  });
});

describe('questions', () => {
  it.each([
    ['yes, and what are your hours?', 'what are your hours?'],
    ['Go ahead. Tell me the fee please.', 'Tell me the fee please.'],
    ["that's right, do they charge for early repayment", 'do they charge for early repayment'],
    ['Sure. Could I get the reference number?', 'Could I get the reference number?'],
  ])('keeps both the yes and the question of %j', (text, aside) => {
    expect(confirmingLoan(text)).toMatchObject({
      acts: ['question', 'affirm'],
      values: {},
      doubts: [],
      aside,
      unread: '',
    });
  });

  it.each(["what's the rate?", "What's the rate for 36 months?", 'can I repay early?', 'how do I cancel?'])(
    'takes %j as a question and nothing more, whatever is awaited',
    (text) => {
      for (const read of [confirmingLoan, asking(loan, ['tenureMonths']), reader(undefined)]) {
        expect(read(text)).toMatchObject({
          acts: ['question'],
          values: {},
          doubts: [],
          aside: text,
          unread: '',
        });
      }
    },
  );

  it.each([
    ['No. Does 8 pm work?', { time: '20:00' }],
    ['what is the fee, and make it 4 people', { guests: 4 }],
  ])('finds the change in %j', (text, values) => expect(confirmingTable(text).values).toEqual(values));
});

describe('commands', () => {
  it.each([
    ['cancel', 'cancel'],
    ['Please cancel that.', 'cancel'],
    ['never mind', 'cancel'],
    ["let's start over", 'restart'],
    ['try again', 'retry'],
    ['can you try again?', 'retry'],
    ['say that again', 'repeat'],
    ['skip this one', 'skip'],
    ['where were we?', 'resume'],
    ['Hi there', 'greeting'],
    ['thanks a lot', 'thanks'],
    ["that's all, bye", 'farewell'],
    ['What can you do?', 'help'],
  ])('reads %j as %s', (text, act) => {
    expect(asking(loan, ['tenureMonths'])(text)).toMatchObject({ acts: [act], unread: '' });
  });

  it.each(['cancel my shoe order', 'cancel my booking', "don't cancel", 'reset my password'])(
    'finds no command in %j',
    (text) => {
      expect(confirmingLoan(text).certainty).not.toBe('sure');
    },
  );
});

describe('the open question', () => {
  const cancelling = confirming('Are you sure you want to cancel order 48392?');

  it.each(['yes, cancel it', 'Yes, cancel.', 'yes, cancel order 48392', 'Yes please do that.'])(
    'makes %j a yes when it asks about cancelling',
    (text) => expect(cancelling(text)).toMatchObject({ acts: ['affirm'], unread: '' }),
  );

  it.each(['cancel', 'cancel it', 'ok cancel that', 'cancel this request', 'cancel order 48392'])(
    'asks what %j is to cancel',
    (text) => {
      expect(cancelling(text).acts).toContain('cancelWhich');
      expect(cancelling(text).acts).not.toContain('affirm');
    },
  );

  it.each(["I'm happy with it", 'no changes', "it's fine", 'all good', 'yes, I love it', 'it works for me'])(
    'takes contentment for no yes to a cancellation: %j',
    (text) => expect(cancelling(text).acts).not.toContain('affirm'),
  );

  it('makes "don\'t cancel it" a no', () => {
    expect(cancelling("no, don't cancel it")).toMatchObject({ acts: ['negate'], unread: '' });
  });

  it.each([
    'Ship order 48392? Say cancel to stop.',
    'Ship it or cancel the order?',
    'The cancellation fee is $20. Ship it?',
    'You can cancel the order later. Ship it?',
    'Cancel your order at any time. Ship it?',
  ])('leaves "cancel it" a command after %j', (question) => {
    expect(confirming(question)('cancel it').acts).toEqual(['cancel']);
  });

  it('lends its own verbs to a yes, and no others', () => {
    expect(confirming('Block this card?')('yes, block the card').acts).toEqual(['affirm']);
    expect(confirming('Block this card?')('yes, replace the card').acts).not.toContain('affirm');
    expect(confirming('Block this card?')('yes, unblock it').acts).not.toContain('affirm');
  });
});
