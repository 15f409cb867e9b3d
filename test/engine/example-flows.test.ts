import { describe, expect, it } from 'vitest';
import { exampleFlows, NOW } from '../support/flows.ts';

const SIGNED_IN = { inputParams: { customerId: '1234' } };
const ids = (reply) => reply.choices.map(({ id }) => id);

describe('blocking a card', () => {
  it('offers the cards as numbered text and as buttons', async () => {
    expect(await (await exampleFlows()).sayAll('I lost my card', '1234')).toMatchObject({
      text: 'Which card?\n1. Visa ending 0002\n2. Mastercard ending 7781',
      choices: [{ id: 'card-0002', label: 'Visa ending 0002', number: 1 }, { id: 'card-7781' }],
      expects: { kind: 'choice', slot: 'card', more: false },
    });
  });

  it('takes the card from the request, though a question came between', async () => {
    expect((await (await exampleFlows()).sayAll('my Mastercard was stolen', '1234')).text).toBe(
      'Block Mastercard ending 7781?',
    );
  });

  it('blocks once for two quick yeses, and only offers the replacement', async () => {
    const chat = await exampleFlows();
    await chat.sayAll('block my Visa', '1234', 'yes');
    expect((await chat.say('yes', { seenTurn: 2 })).text).toMatch(/Order a replacement\?$/);
    expect([chat.cards.blocked, chat.cards.replaced]).toEqual([['card-0002'], []]);
    expect((await chat.say('yes')).state).toBe('COMPLETED');
    expect([chat.cards.blocked, chat.cards.replaced]).toEqual([['card-0002'], ['card-0002']]);
  });

  it.each([
    ['no', 'The card stays blocked.'],
    ['cancel', "Okay, I won't go ahead. Already done, and not undone: Block the card."],
    ['no, the Mastercard', expect.stringMatching(/^The card can't be changed.*Visa ending 0002 is blocked/)],
    ['change customer number to 1040', expect.stringContaining("can't be changed")],
  ])('after the block, "%s" orders nothing and blocks nothing more', async (message, text) => {
    const chat = await exampleFlows();
    expect((await chat.sayAll('block my Visa', '1234', 'yes', message)).text).toEqual(text);
    expect([chat.cards.blocked, chat.cards.replaced]).toEqual([['card-0002'], []]);
  });

  it.each([
    [['no, the Mastercard'], 'Block Mastercard ending 7781?'],
    [['no', 'the card', '2'], 'Block Mastercard ending 7781?'],
    [['customer number 1001'], 'Block Visa ending 4041?'],
  ])('before it, %j changes the card', async (messages, text) => {
    expect((await (await exampleFlows()).sayAll('block my Visa', '1234', ...messages)).text).toBe(text);
  });

  it('pages through forty, and finds one that is not on the page', async () => {
    const chat = await exampleFlows();
    const first = await chat.sayAll('block my card', '1040');
    expect([first.choices.length, first.expects.more]).toEqual([10, true]);
    expect((await chat.say('show me more')).choices[0].number).toBe(11);
    expect((await chat.say('ending in 4037')).text).toBe('Block Visa ending 4037?');
  });
});

describe('sending money', () => {
  const atCode = async (options = {}) => {
    const chat = await exampleFlows({ code: () => '902817', ...options });
    await chat.say('Send 50 to Mum', SIGNED_IN);
    await chat.say('yes');
    return chat;
  };

  it('reaches the confirmation in one turn, with no model call', async () => {
    const chat = await exampleFlows({ model: () => ({}) });
    expect(await chat.say('Send 50 to Mum', SIGNED_IN)).toMatchObject({
      text: 'Send 50.00 to Mum, for a fee of 0.50?',
      modelCalls: 0,
    });
  });

  it.each([
    ['pay 20 to rent garage', 'Send 20.00 to Rent garage'],
    ['Send 20 to Rent garage', 'Send 20.00 to Rent garage'],
    ['Send 20 to Rent please', 'Send 20.00 to Rent,'],
    ['pay the rent, 20 dollars', 'Send 20.00 to Rent,'],
    ['Send 50 to Dad', 'Who do you want to pay?'],
    ['send 50 but not to Mum', 'Who do you want to pay?'],
  ])('"%s" leads to "%s"', async (message, text) => {
    expect((await (await exampleFlows()).say(message, SIGNED_IN)).text).toContain(text);
  });

  it.each([
    [['Send 20 to Rent garage', '1234'], 'Rent garage'],
    [['Send 20 to Rent', '1234', 'change the payee to Rent garage'], 'Rent garage'],
    [['Send 20 to Mum', '1234', 'change the payee to Rent garage'], 'Rent garage'],
    [['Send 20 to Rent garage', '1234', 'change the payee to Rent'], 'Rent'],
    [['Send 20 to Rent garage', 'change the payee to Rent', '1234'], 'Rent'],
  ])('takes the whole of a name that begins with another: %j', async (messages, payee) => {
    expect((await (await exampleFlows()).sayAll(...messages)).text).toContain(`Send 20.00 to ${payee}, for`);
  });

  it('quotes again for a new amount, and asks again when the bank refuses one', async () => {
    const chat = await exampleFlows();
    await chat.say('Send 50 to Mum', SIGNED_IN);
    expect((await chat.say('make it 9000')).text).toBe('Your balance is too low for that. How much?');
    expect((await chat.say('200')).text).toBe('Send 200.00 to Mum, for a fee of 1.50?');
  });

  it('sends once after a wrong code and then the right one', async () => {
    const chat = await atCode();
    expect(await chat.say('111111')).toMatchObject({
      text: 'Wrong code. Enter the 6-digit code.',
      expects: { slots: [{ secret: true }] },
    });
    expect((await chat.sayAll('it is 902 817')).state).toBe('COMPLETED');
    await chat.sayAll('902817', 'yes');
    expect(chat.payments.transfers).toMatchObject([{ payee: 'mum', amount: 50, fee: 0.5 }]);
  });

  it.each(['902817', '90281', 'the code is 902817'])(
    'does not say back or use a second "%s" that arrives after the check has failed',
    async (again) => {
      const chat = await atCode({
        intercept: ({ path }, serve) => (path.endsWith('verify') ? { status: 429, body: {} } : serve()),
      });
      const seenTurn = chat.conversation.state.secretAskedIn;
      expect((await chat.say('902817')).text).toMatch(/try again/);
      const reply = await chat.say(again, { seenTurn });
      expect(reply.text).toMatch(/try again/);
      expect(JSON.stringify([reply, chat.conversation.state])).not.toMatch(/90,?281|902,817/);
    },
  );

  it('ends after three wrong codes, which a new code or a new yes does not put off', async () => {
    const chat = await atCode();
    const reply = await chat.sayAll('000001', 'resend', '000002', 'amount 60', 'yes', '000003');
    expect(reply).toMatchObject({ state: 'ENDED', text: 'Too many wrong codes. Nothing was sent.' });
    await chat.say('902817');
    expect(chat.payments.transfers).toEqual([]);
  });

  it('sends a new code twice at most', async () => {
    const chat = await atCode();
    expect((await chat.sayAll('resend', "I didn't get the code")).text).toBe(
      "I've sent a new one. Enter the 6-digit code.",
    );
    expect((await chat.say('send it again')).text).toBe("I can't send another. Enter the 6-digit code.");
    expect(chat.payments.challenges).toHaveLength(3);
  });

  it('needs a new yes and a new code when a value changes, even after the code has passed', async () => {
    let down = true;
    const chat = await atCode({
      intercept: ({ path }, serve) =>
        down && path.endsWith('transfers') ? { status: 429, body: {} } : serve(),
    });
    expect((await chat.say('902817')).text).toContain('try again');
    down = false;
    expect((await chat.say('amount 70')).text).toBe('Send 70.00 to Mum, for a fee of 0.50?');
    expect((await chat.say('yes')).text).toBe('Enter the 6-digit code.');
    await chat.say('902817');
    expect([chat.payments.challenges.length, chat.payments.transfers]).toMatchObject([2, [{ amount: 70 }]]);
  });

  it('keeps the code from the model, the replies, the audit, the memory and the state', async () => {
    const chat = await atCode({ model: () => ({}) });
    const seen = [];
    for (const message of [
      'hmm 902817 I reckon, pal',
      '902817 or 902818',
      '90281',
      'I need a loan, my code is 902817',
      'cancel',
      '902817',
    ]) {
      seen.push(await chat.say(message), chat.conversation.state);
    }
    seen.push(await chat.say('902817', { seenTurn: chat.conversation.turn - 1 }));
    expect(chat.payments.transfers).toHaveLength(1);
    expect(JSON.stringify([seen, chat.prompts])).not.toContain('90281');
  });
});

describe('moving an appointment', () => {
  const onDay = async (day, options = {}) => {
    const chat = await exampleFlows(options);
    return { ...chat, reply: await chat.sayAll('reschedule my dentist appointment', '1234', day) };
  };

  it('asks for another day when one is full', async () => {
    expect((await onDay('Sunday')).reply.text).toBe('Nothing is free that day. Which day?');
  });

  it.each(['Friday instead', 'no, make it 8 January', "actually let's do Friday"])(
    '"%s" drops the time, and offers that day',
    async (message) => {
      const chat = await onDay('Thursday');
      const reply = await chat.sayAll('10:00', message);
      expect(ids(reply)).toEqual(['2027-01-08T09:00', '2027-01-08T10:00', '2027-01-08T15:30']);
      expect(reply.context).not.toHaveProperty('time');
    },
  );

  it.each([
    ['Monday at 1:30', /Monday, January 4, 2027, 1:30\sPM\?$/],
    ['Friday at 3:30 pm', /Friday, January 8, 2027, 3:30\sPM\?$/],
    ['Friday at 4 pm', /^That isn't one of the choices\. Which time\?/],
  ])('"%s" changes the day and looks the time up', async (message, text) => {
    expect((await (await onDay('Thursday')).sayAll('10:00', message)).text).toMatch(text);
  });

  it('offers what is left when the time has just gone, and moves once', async () => {
    const chat = await onDay('Monday');
    await chat.say('the first');
    chat.appointments.taken.add('2027-01-04T13:00');
    const reply = await chat.say('yes');
    expect([reply.text.split('\n')[0], reply.choices.length]).toEqual([
      'That time has just gone. Which time?',
      2,
    ]);
    await chat.sayAll('14:00', 'yes');
    expect(chat.appointments.moves).toEqual([{ id: 'appt-3', slot: '2027-01-04T14:00' }]);
  });
});

describe('a run left for 30 days', () => {
  const idle = async (...messages) => {
    let now = NOW;
    const chat = await exampleFlows({ now: () => now });
    await chat.sayAll(...messages);
    now += 30 * 86_400_000;
    return chat;
  };

  it.each(['12', 'yes', '24 months', 'hello'])(
    'offers to resume at "%s", and fills nothing',
    async (message) => {
      const reply = await (await idle('I need a loan', 'customer 1234, amount 5000')).say(message);
      expect(reply.text).toMatch(
        /We were in the middle of this: applying for a loan\. Do you want to go on with it\?$/,
      );
      expect(reply.context.missing_fields).toEqual(['tenureMonths']);
    },
  );

  it('asks its question again on a yes, with its lists read afresh, and writes nothing', async () => {
    const chat = await idle('block my Visa', '1234');
    expect((await chat.sayAll('yes', 'yes')).text).toBe('Back to where we were. Block Visa ending 0002?');
    expect(chat.called()).toEqual(['block_card.cards', 'block_card.cards']);
    expect((await chat.say('yes')).state).toBe('CONFIRMATION_2');
  });

  it('ends on a no, and gives way to a new request', async () => {
    expect((await (await idle('I need a loan')).sayAll('12', 'no')).intent).toBe('UNKNOWN');
    expect((await (await idle('I need a loan')).say('block my card')).intent).toBe('BLOCK_CARD');
  });
});
