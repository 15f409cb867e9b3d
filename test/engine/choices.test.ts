import { describe, expect, it } from 'vitest';
import { configOf, converse } from '../support/in-memory.ts';

const flow = (choices) => `
connections: {api: {baseUrl: 'http://127.0.0.1'}}
flows:
  PICK:
    match: ^pick
    steps:
      - {call: items, http: api GET /items}
      - {collect: item, ask: 'Which?', choices: {from: items, value: id, ${choices}}}
      - confirm: '{{item.value}}?'`;
const LISTS = {
  cards: [
    await configOf(
      flow("label: '{{brand}} ending {{last4}}', match: [brand, last4]"),
      'seeds/order-cancellation',
    ),
    [
      ['Visa', '0002'],
      ['Mastercard', '7781'],
      ['Visa', '0003'],
    ].map(([brand, last4]) => ({ id: last4, brand, last4 })),
  ],
  names: [
    await configOf(flow("label: '{{id}}'")),
    ['Rent', 'Rent garage', 'José Núñez', 'First Bank', 'Flat 2'].map((id) => ({ id })),
  ],
  times: [
    await configOf(flow("label: '{{id | time}}', match: [id]")),
    ['13:00', '13:30', '14:00'].map((id) => ({ id })),
  ],
  instants: [
    await configOf(flow("label: '{{at | date}} {{at | time}}', match: [at]")),
    [
      { id: 'a', at: '2027-01-04T20:00:00Z' },
      { id: 'b', at: '2027-01-06T08:30:00Z' },
    ],
  ],
};

async function offered(list, options = {}) {
  const [config, items] = LISTS[list];
  const chat = converse(config, {
    tools: { 'pick.items': items },
    now: () => Date.UTC(2027, 0, 2),
    ...options,
  });
  await chat.say('pick', { timeZone: 'Asia/Kolkata' });
  return chat;
}

describe('a choice is picked', () => {
  it.each(
    [
      [
        'cards',
        [
          'the one ending 0002',
          '0002',
          'VISA 0002',
          'ends in 0002 please',
          '1',
          'the first one',
          '#1',
          'one',
          '1st',
        ],
        '0002',
      ],
      [
        'cards',
        ['the Mastercard', 'my mastercard!', 'the second one', 'number two', 'option 2', "it's the 2nd"],
        '7781',
      ],
      ['cards', ['the last one', '3.'], '0003'],
      ['names', ['rent', 'The rent'], 'Rent'],
      ['names', ['rent garage', 'garage', 'the garage rent'], 'Rent garage'],
      ['names', ['jose', 'NUNEZ'], 'José Núñez'],
      ['names', ['first bank'], 'First Bank'],
      ['names', ['flat 2'], 'Flat 2'],
      ['times', ['2 pm', '14:00', "two o'clock", 'at 2', '2:00', '14', 'the third', '3'], '14:00'],
      ['times', ['1:30', 'half past one', 'the second', 'number 2'], '13:30'],
      ['times', ['1'], '13:00'],
      ['instants', ['Tuesday', 'the 5th of January', '1:30 am'], 'a'],
      ['instants', ['Wednesday at 2 pm', '14:00'], 'b'],
    ].flatMap(([list, messages, id]) => messages.map((message) => [list, message, id])),
  )('among %s by "%s"', async (list, message, id) => {
    expect((await (await offered(list)).say(message)).text).toBe(`${id}?`);
  });

  it('by choiceId, and only by one that is offered', async () => {
    const chat = await offered('cards');
    expect((await chat.say('', { choiceId: '9999' })).text).toMatch(/^That isn't one of the choices/);
    expect((await chat.say('Visa', { choiceId: '7781' })).text).toBe('7781?');
  });

  it("from a model's or a caller's value only if that is offered", async () => {
    const chat = await offered('cards', {
      model: () => ({ acts: [], confidence: 1, values: { item: 'Amex' } }),
    });
    expect((await chat.say('could it be my fancy golden thing, you think')).state).toBe('ASK_ITEM');
    expect((await chat.say('', { inputParams: { item: 'stolen-id' } })).state).toBe('ASK_ITEM');
    expect((await chat.say('', { inputParams: { item: '7781' } })).text).toBe('7781?');
  });
});

describe('no choice is made', () => {
  it.each([
    ['cards', 'not the Mastercard'],
    ['cards', 'the first or the second'],
    ['cards', 'Mastercard 0002'],
    ['cards', 'Amex'],
    ['cards', '4'],
    ['cards', 'ending 2'],
    ['cards', 'yes'],
    ['cards', 'what is the Mastercard fee?'],
    ['names', 'rent deposit'],
    ['times', '3 pm'],
    ['times', 'after 1'],
  ])('among %s by "%s"', async (list, message) => {
    expect((await (await offered(list)).say(message)).state).toBe('ASK_ITEM');
  });

  it('on a tie, which is shown and then picked from', async () => {
    const chat = await offered('cards');
    expect((await chat.say('the Visa')).text).toBe(
      'More than one fits. Which?\n1. Visa ending 0002\n3. Visa ending 0003',
    );
    expect((await chat.say('the second one')).text).toBe('0003?');
  });

  it.each([
    ['times', /^Do you mean number 2, 1:30\sPM, or 2:00\sPM\?$/],
    ['names', /^Do you mean number 2, Rent garage, or Flat 2\?$/],
  ])('among %s by a number that is both a place and a value', async (list, question) => {
    expect((await (await offered(list)).say('2')).text).toMatch(question);
  });

  it('by a request for something else', async () => {
    expect((await (await offered('cards')).say('I want to cancel my order')).intent).toBe('CANCEL_ORDER');
  });
});
