import { describe, expect, it } from 'vitest';
import { configOf, converse } from '../support/in-memory.ts';
import { exampleFlows } from '../support/flows.ts';
import { after, readingChat } from '../support/reading-pack.ts';

const each = (table) =>
  Object.entries(table).flatMap(([before, texts]: any) =>
    texts.map((text) => `${before}${before && ' / '}${text}`),
  );

describe('nothing is written', () => {
  it.each(
    each({
      'pay / Mum / 50': [
        'sure about that',
        "that's good to know",
        'perfect timing',
        'let me confirm',
        'please confirm the amount',
        'yeah, nah',
        'right away',
        'it works?',
        'nice one',
        'well done',
        'continue shopping',
        'I agree that it is too much',
        'exactly what I feared',
        'yes, explain',
        'yes, buy it',
        "don't send it",
        'ok, 50',
      ],
      'cancel my subscription': [
        'cancel',
        'cancel it',
        'ok cancel that',
        "it's fine",
        'keep it',
        'I love it',
        "don't cancel it",
        'it works for me',
        'leave it',
      ],
    }),
  )('after %s', async (messages) => expect((await after(messages)).writes()).toEqual([]));

  it('on a near miss, which is asked plainly', async () => {
    expect((await after("pay / Mum / 50 / ok that's too much")).reply.text).toMatch(
      /Send 50 USD to Mum\? Shall I go ahead: yes or no\?$/,
    );
  });

  it('on a change to the value that is held, which shows the same question', async () => {
    const { reply, writes } = await after('pay / Mum / 50 / change the amount to 50');
    expect(reply.text).toMatch(/Send 50 USD to Mum\?$/);
    expect(writes()).toEqual([]);
  });

  it('on a yes after an edit that was not understood', async () => {
    const { reply, say, writes } = await after('pay / Mum / 50 / make it 6O');
    expect(reply.text).toMatch(/Nothing was changed\. What would you like to change: payee or amount\?$/);
    expect((await say('yes')).text).toContain('Send 50 USD to Mum?');
    expect(writes()).toEqual([]);
  });

  it('on "cancel it" at a question about cancelling, which offers both ways on', async () => {
    const ask = () => after('cancel my subscription / cancel it');
    expect((await ask()).reply.text).toMatch(/Say "yes" .* or "never mind"/);
    expect((await (await ask()).say('never mind')).text).toBe("Okay, I won't go ahead.");
    expect((await (await ask()).say('yes')).text).toBe('It is cancelled.');
  });
});

describe('a value is neither stored nor offered', () => {
  it.each(
    each({
      table: [
        "Friday won't work",
        'anything but Friday',
        "I can't do Friday",
        "I'm busy on Friday",
        'Friday? no',
        'Friday is full',
        'every Friday',
        'Black Friday',
        'the Friday before Easter',
        'Friday week',
        'other than Friday or Saturday',
      ],
      pay: ['everyone but Mum', 'Rent boat', "I don't want to pay Mum"],
      'pay / Mum': [
        'half of 80',
        '50 less',
        '50 each',
        'I owe her 50',
        '50 plus fees',
        '20 bob',
        'double 25',
      ],
      shop: [
        'without the lamp',
        'lamp shade',
        'laptop is too expensive',
        'the 2nd of May',
        '-1',
        '2kg',
        '1.5',
      ],
      'contact details': ['dana smith@example.com', 'a. cole@example.com'],
      register: [
        'none of your business',
        "it's a secret",
        'hang on',
        'Driving',
        'asdfgh',
        'who wants to know',
      ],
      '': [
        'table for my 40th anniversary',
        'pay everyone but Mum',
        'pizza, not too large',
        'parcel 5 stone',
        'flight to anywhere but Paris',
      ],
    }),
  )('after %s', async (messages) => {
    const before = (
      await after(messages.includes(' / ') ? messages.replace(/ \/ [^/]*$/, '') : 'hello')
    ).slots();
    const { slots, conversation } = await after(messages);
    expect(slots()).toEqual(before);
    expect(conversation.state.run.guesses).toBeUndefined();
  });
});

describe('a value is stored whole', () => {
  it.each([
    ['table / a week on Friday', { day: '2030-01-18' }],
    ['table / the day before Friday', { day: '2030-01-10' }],
    ['table / the last Friday of March', { day: '2030-03-29' }],
    ['table / not Friday, Saturday', { day: '2030-01-12' }],
    ['table tomorrow at twenty past 7 pm for two dozen', { time: '19:20', guests: 24 }],
    ['pay / Mum / 50. wait no, 60', { amount: 60 }],
    ['pay / Mum / three dollars fifty', { amount: 3.5 }],
    ['pay / Mum / 50 cents', { amount: 0.5 }],
    ['pay / Mum / ५०', { amount: 50 }],
    ['pay / Mum / two point five', { amount: 2.5 }],
    ['pay my mum fifty dollars', { amount: 50, payee: { value: 'mum' } }],
    ['contact details / dana@example.com / +44 (0)20 7946 0123', { phone: '+442079460123' }],
    ['register / Ludwig van Beethoven', { fullName: 'Ludwig van Beethoven' }],
    ["register / Hello, it's Will Smith here", { fullName: 'Will Smith' }],
    [
      'register / Dana Cole / Flat 2, 12 High Street, Leeds',
      { street: 'Flat 2, 12 High Street', city: 'Leeds' },
    ],
    ['register / Dana Cole / 7 May Avenue / The Hague', { street: '7 May Avenue', city: 'The Hague' }],
    [
      'fly me to St. Louis from Rio de Janeiro',
      { originCity: 'Rio de Janeiro', destinationCity: 'St. Louis' },
    ],
    ['hotel / from Friday to Sunday', { checkInDate: '2030-01-11', checkOutDate: '2030-01-13' }],
    [
      'hotel / leave 9 May, arrive 4 May / no children, 2 adults',
      { checkInDate: '2030-05-04', adults: 2, children: 0 },
    ],
  ])('after %s', async (messages, values) => expect((await after(messages)).slots()).toMatchObject(values));

  it.each([
    ['Dana Cole', 'Dana|Cole'],
    ['my name is Ana de Souza', 'Ana|de Souza'],
    ['first name Mary Ann, last name Cole', 'Mary Ann|Cole'],
  ])('in a first and a last name from %j', async (text, reply) => {
    const config = await configOf(
      `flows: {N: {match: ^begin, steps: [{collect: [firstName, lastName], ask: 'Name?'}, {say: '{{firstName}}|{{lastName}}'}]}}`,
    );
    expect((await converse(config).sayAll('begin', text)).text).toBe(reply);
  });

  it('by the kind that its author declares', async () => {
    const flow = (kind) =>
      configOf(
        `flows: {N: {match: ^begin, steps: [{collect: x, kind: ${kind}, ask: 'Well?'}, {say: '[{{x}}]'}]}}`,
      );
    const answer = async (kind) =>
      (await converse(await flow(kind)).sayAll('begin', 'it was late and the box was wet')).text;
    expect(await answer('remark')).toBe('[it was late and the box was wet]');
    expect(await answer('name')).toMatch(/I need a name\. Well\?$/);
  });

  it('in "I want three bedrooms"', async () => {
    const config = await configOf(
      `flows: {N: {match: ^begin, steps: [{collect: beds, type: integer, ask: 'How many bedrooms?'}, {say: '[{{beds}}]'}]}}`,
    );
    expect((await converse(config).sayAll('begin', 'I want three bedrooms')).text).toBe('[3]');
  });
});

describe('a refusal names its cause', () => {
  it.each([
    ['pay / Mum / twelve fifty', '"twelve fifty" could mean $12.50 or $1,250.00.'],
    ['pay / Mum / 0', 'The amount must be more than $0.00.'],
    ['pay / Mum / 20 AUD', 'The amount must be in USD.'],
    ['pay / Mum / tomorrow', 'The amount must be a sum of money.'],
    ['pay / Mum / up to 50', 'I need one exact value, not "up to 50".'],
    ['parcel / 5 lb', 'The weight must be in kg.'],
    ['table / next Friday', 'could mean Friday, January 11 or Friday, January 18.'],
    ['table / February 30', 'The day must be a real date.'],
    ['table / today / 8am', 'AM has already passed.'],
    ['table / tomorrow / 8am / make it today', 'AM has already passed.'],
    ['hotel / 9 May to 4 May', "The check out date can't be before the check in date."],
    [
      'hotel / 4 May to 9 May / change the check in date to 12 May',
      "The check out date can't be before the check in date.",
    ],
    ['Send 70 to Rent boat', "That isn't one of the choices."],
  ])('after %s', async (messages, text) => expect((await after(messages)).reply.text).toContain(text));

  it('where a listed time has passed', async () => {
    const chat = await exampleFlows({ now: () => Date.UTC(2027, 0, 4, 13, 15) });
    const reply = await chat.sayAll('I need to reschedule', '1234', 'the dentist', 'today', '1 pm');
    expect(reply).toMatchObject({ state: 'ASK_TIME', text: expect.stringContaining('has already passed') });
    expect((await chat.say('2 pm')).state).toBe('CONFIRMATION');
  });
});

describe('a question about several slots', () => {
  it('asks only for what is still missing', async () => {
    expect((await after('hotel / I arrive on the 10th')).reply).toMatchObject({
      text: 'What about the check out date?',
      expects: { slots: [{ name: 'checkOutDate' }] },
    });
  });

  it('narrows to one after a miss, and then goes on to the rest', async () => {
    const { reply, say } = await after('hotel / whenever suits');
    expect(reply.text).toMatch(/just the check in date\.$/);
    expect((await say('10 March')).text).toBe('What about the check out date?');
  });
});

describe('an answer that was sent before its question could be seen', () => {
  it.each([
    ['fills nothing if it is bare', '2', 1, undefined],
    ['counts with its label', 'amount 2', 1, 2],
    ['counts from a signal that says nothing of what it saw', '2', null, 2],
  ])('%s', async (_, text, seenTurn, amount) => {
    const { say, slots } = await after('pay / 2');
    await say(text, { seenTurn });
    expect(slots().amount).toBe(amount);
  });

  it('counts where it was sent to the same question, asked earlier', async () => {
    const { say, slots } = await after('pay / Mum / zxqv');
    await say('20', { seenTurn: 2 });
    expect(slots().amount).toBe(20);
  });
});

it.each(['I meant Dana Cole', '*Dana Cole'])('takes %j for a correction of the last answer', async (text) => {
  const { reply, say, slots } = await after(`register / Dana Cloe / ${text}`);
  expect(reply.text).toBe('Full name: Dana Cole. Is that right?');
  await say('yes');
  expect(slots()).toEqual({ fullName: 'Dana Cole' });
});

describe('at any question', () => {
  const questions = [
    'pay',
    'pay / Mum',
    'pay / Mum / 50',
    'register',
    'table / I reckon Friday',
    'pizza / large / 2',
  ];

  it.each(
    each(
      Object.fromEntries(
        questions.map((before) => [
          before,
          [
            'Human',
            'agent',
            'operator please',
            'this is going nowhere so could I please speak with a real person about it',
          ],
        ]),
      ),
    ),
  )('a person is reached by %s', async (messages) =>
    expect((await after(messages)).reply.waitingFor).toBe('operator'),
  );

  it('"agent" picks a choice of that name', async () => {
    const chat = readingChat({ items: ['Agent', 'Owner'] });
    expect((await chat.sayAll('shop', 'agent')).text).toContain('Buy Agent?');
  });

  it('"what can you do?" is answered, and the question asked again', async () => {
    expect((await after('table / What can you do?')).reply.text).toMatch(/^I can help with: .*Which day\?$/);
  });

  it('"bye" leaves the flow open, and a later yes is asked again', async () => {
    const { reply, say, writes } = await after('pay / Mum / 50 / bye');
    expect(reply.text).toMatch(/^Goodbye\. We have not finished/);
    expect((await say('yes')).text).toContain('Send 50 USD to Mum?');
    expect(writes()).toEqual([]);
  });
});

describe('a request that is negated', () => {
  it.each([
    "I don't want a table",
    "please don't send anything",
    'no need to book a table',
    "I'm not trying to pay",
    'forget the pizza',
  ])('starts no flow: %j', async (text) => expect((await after(text)).reply.intent).toBe('UNKNOWN'));

  it.each([
    ["I don't want a pizza, I want a table", 'TABLE'],
    ["I can't cook so I need a pizza", 'PIZZA'],
    ["why don't you book me a table", 'TABLE'],
  ])('leaves the rest of %j', async (text, intent) => expect((await after(text)).reply.intent).toBe(intent));

  it("is no answer to another flow's question", async () => {
    expect((await after('pay / Mum / I want a table for 4')).reply.intent).toBe('TABLE');
  });
});
