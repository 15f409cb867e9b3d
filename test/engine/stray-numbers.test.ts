import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withoutCardNumbers } from '../../src/data/card-numbers.ts';
import { configOf, converse, failing } from '../support/in-memory.ts';

const VISA = '4111111111111111';
const CODE = '654321';
const MINUTE = 60_000;
const bill = {
  description: 'Settle a bill',
  match: 'bill',
  steps: [
    { collect: 'cardNumber', pattern: '^[0-9]{16}$', ask: 'Which card?' },
    { collect: 'name', ask: 'Name on the card?' },
    { collect: 'note', ask: 'Any note?' },
    { confirm: 'Charge {{cardNumber}}?' },
    { say: 'Charged.' },
  ],
};
const config = configOf('seeds/payee-transfer', 'seeds/loan', { flows: { BILL: bill } });
const TO_CONFIRMATION = ['send money', '1234', 'Bob', '50'];

async function bank({ model, verify }: any = {}) {
  const clock = { now: Date.UTC(2027, 0, 4, 9) };
  const results = {
    payees: [
      { id: 'p1', name: 'Bob' },
      { id: 'p2', name: 'Ann' },
    ],
    quote: { fee: 1 },
    challenge: { id: 'c1' },
    verify: verify ?? (({ code }) => ({ valid: code === CODE })),
    transfer: { id: 't1' },
  };
  const tools = Object.fromEntries(
    Object.entries(results).map(([name, result]) => [`payee_transfer.${name}`, result]),
  );
  const chat = converse(await config, { tools, model, now: () => clock.now });
  /** Everything that the turn leaves behind, or shows to a model. */
  const traces = async (text: string) =>
    JSON.stringify([await chat.say(text), chat.conversation.state, chat.prompts]);
  const keys = (name: string) =>
    chat.calls.filter((call) => call.name.endsWith(name)).map(({ writeKey }) => writeKey);
  return { ...chat, clock, traces, keys };
}

describe('a card number', () => {
  it.each([
    VISA,
    '4111 1111 1111 1111',
    '5555-5555-5555-4444',
    '3782 822463 10005',
    '6011.1111.1111.1117',
    '4111\u00a01111\u00a01111\u00a01111',
    '４１１１１１１１１１１１１１１１',
    '41111 1111 111 1111',
  ])('is found in %s', (number) => {
    expect(withoutCardNumbers(`it is ${number}, thanks`)).toBe('it is [redacted], thanks');
  });

  it('is found between an amount and an expiry', () => {
    expect(withoutCardNumbers('pay 50 4111 1111 1111 1111 12 29 737')).toBe('pay 50 [redacted] 12 29 737');
  });

  it.each(['4111111111111112', '1111111111111117', '41111111111', '1234 35000 24', '+44 20 7946 0958'])(
    'is not found in %s',
    (text) => expect(withoutCardNumbers(text)).toBe(text),
  );

  it('is in no state, reply, audit row or prompt, whatever is said around it', async () => {
    const before = fc.constantFrom(
      [],
      ['I want a loan', 'customer 1234, 35000 for 24 months'],
      TO_CONFIRMATION,
      ['human'],
    );
    const words = fc.constantFrom(
      '#',
      'yes #',
      'is # valid?',
      'I lost # yesterday',
      'I want a loan, charge # please',
      'cancel, # is gone',
    );
    await fc.assert(
      fc.asyncProperty(
        before,
        words,
        fc.constantFrom(VISA, '4111 1111 1111 1111'),
        async (earlier, text, number) => {
          const chat = await bank({ model: () => ({ acts: [], intents: [], values: {}, confidence: 0 }) });
          await chat.sayAll(...earlier);
          expect(await chat.traces(text.replace('#', number))).not.toMatch(/4111|4,111/);
          expect(chat.keys('transfer')).toEqual([]);
        },
      ),
      { seed: 20270104, numRuns: 80 },
    );
  });

  it.each([[['bill', '4111 1111 1111 1111']], [[`bill, card ${VISA}`]], [[`settle my bill with ${VISA}`]]])(
    'is stored, and kept out of the audit trail, after %j',
    async (texts) => {
      const chat = await bank();
      const logs = [];
      for (const text of [...texts, 'Ann Lee', 'it is overdue']) logs.push((await chat.say(text)).log);
      expect(chat.conversation.state.lastReply).toBe(`Charge ${VISA}?`);
      expect(JSON.stringify(logs)).not.toContain('4111');
    },
  );

  it('is masked within a free text, and its mask is never a value', async () => {
    const chat = await bank({
      model: () => ({ acts: [], intents: [], values: { name: '[redacted]' }, confidence: 1 }),
    });
    await chat.sayAll('bill', VISA, '5555555555554444', '[private]');
    expect(chat.conversation.state.run.slots).toEqual({ cardNumber: VISA });
    const plain = await bank();
    await plain.sayAll('bill', VISA, 'Ann Lee', 'my other card 5555555555554444 was charged twice');
    expect(plain.conversation.state.run.slots.note).toBe('my other card [redacted] was charged twice');
  });
});

describe('a code', () => {
  it.each([
    [[], `send 50 to Bob, code ${CODE}`],
    [TO_CONFIRMATION.slice(0, 3), `my code is ${CODE}`],
    [TO_CONFIRMATION, CODE],
    [TO_CONFIRMATION, '654 321'],
    [TO_CONFIRMATION, `yes ${CODE}`],
    [TO_CONFIRMATION, `${CODE} is the otp`],
    [[...TO_CONFIRMATION, 'yes', 'human', 'hello'], `it is ${CODE}`],
    [[...TO_CONFIRMATION, 'yes', 'I want a loan', 'hello'], `here it is: ${CODE}`],
  ])('is kept out after %j, in "%s"', async (earlier, text) => {
    const chat = await bank();
    await chat.sayAll(...earlier);
    expect(await chat.traces(text)).not.toMatch(/654.?321/);
  });

  it.each([
    [[], 'send 250000 to Bob'],
    [TO_CONFIRMATION.slice(0, 3), '250000'],
    [TO_CONFIRMATION, 'amount 250000'],
    [TO_CONFIRMATION, '$250000'],
    [[...TO_CONFIRMATION, 'make it 250000'], 'amount 250000'],
  ])('is not seen in an amount after %j, in "%s"', async (earlier, text) => {
    const chat = await bank();
    await chat.sayAll(...earlier);
    expect((await chat.say(text)).audit('USER_INPUT').text).toBe(text);
  });

  it.each(['none', 'unknown'])(
    'whose check fails with impact %s is kept out, and the next gets a new key',
    async (impact) => {
      let down = true;
      const chat = await bank({
        verify: ({ code }) => (down ? failing(impact, 503)() : { valid: code === CODE }),
      });
      expect((await chat.sayAll(...TO_CONFIRMATION, 'yes', CODE)).text).toMatch(
        /^I couldn't finish that just now/,
      );
      down = false;
      expect(await chat.traces(CODE)).not.toContain(CODE);
      expect((await chat.sayAll('try again', '111111')).text).toMatch(/^Wrong code/);
      expect((await chat.say(CODE)).text).toMatch(/^Sent 50/);
      expect(new Set(chat.keys('verify')).size).toBe(3);
    },
  );

  it('whose check got no answer does not keep the user from cancelling', async () => {
    const chat = await bank({ verify: failing('unknown', 503) });
    expect((await chat.sayAll(...TO_CONFIRMATION, 'yes', CODE, 'cancel')).text).toBe(
      "Okay, I won't go ahead.",
    );
  });

  it.each(['cancel', 'start over', 'reset'])(
    'may be wrong only so often, even after "%s"',
    async (escape) => {
      const chat = await bank();
      await chat.sayAll(...TO_CONFIRMATION, 'yes', '111111', '222222', escape, 'cancel');
      expect((await chat.sayAll(...TO_CONFIRMATION, 'yes', '333333')).text).toMatch(/^Too many wrong codes/);
      expect((await chat.sayAll(...TO_CONFIRMATION, 'yes')).text).toMatch(/^Too many wrong codes/);
      expect([chat.keys('challenge').length, chat.keys('verify').length]).toEqual([2, 3]);
      chat.clock.now += 60 * MINUTE;
      expect((await chat.sayAll(...TO_CONFIRMATION, 'yes', CODE)).text).toMatch(/^Sent 50/);
    },
  );

  it('that is right wipes out the wrong ones before it', async () => {
    const chat = await bank();
    for (let round = 0; round < 2; round++)
      expect((await chat.sayAll(...TO_CONFIRMATION, 'yes', '111111', '222222', CODE)).text).toMatch(
        /^Sent 50/,
      );
  });
});
