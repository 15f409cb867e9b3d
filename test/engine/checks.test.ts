import { describe, expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';
import { APPROVING } from '../support/loan.ts';
import { after, NOON, readingChat } from '../support/reading-pack.ts';

const loan = await configOf('seeds/loan');

describe('a guess', () => {
  it('is checked in its own state, and is in no slot or context until the yes', async () => {
    const { reply, slots, say } = await after('table / I reckon Friday');
    expect(reply).toMatchObject({
      text: 'Friday, January 11: is that right?',
      state: 'ASK_DAY',
      expects: { kind: 'check' },
    });
    expect(JSON.stringify([reply.context, slots()])).not.toContain('2030-01-11');
    expect(await say('yes')).toMatchObject({ state: 'ASK_TIME', context: { day: '2030-01-11' } });
  });

  it('is shown with every other guess of its message, and one of them can be corrected', async () => {
    const { reply, say, slots } = await after('table / we reckon Friday at 7pm');
    expect(reply.text).toMatch(/^Day: Friday, January 11; time: 7:00\sPM\. Is that right\?$/);
    expect((await say('no, 8pm')).text).toBe('Friday, January 11: is that right?');
    await say('yes, for 4');
    expect(slots()).toEqual({ day: '2030-01-11', time: '20:00', guests: 4 });
  });

  it('is dropped by a no, which drops nothing else', async () => {
    const { reply, slots } = await after('table / Friday / 7pm probably / no');
    expect(reply).toMatchObject({ state: 'ASK_TIME', expects: { kind: 'slots' } });
    expect(slots()).toEqual({ day: '2030-01-11' });
  });

  it('outlasts a side question and one miss, and not two', async () => {
    const { say } = await after('table / I reckon Friday');
    expect((await say('do you have parking?')).expects.kind).toBe('check');
    expect((await say('zxqv')).expects.kind).toBe('check');
    expect((await say('zxqv')).expects.kind).toBe('slots');
    expect((await say('yes')).context.day).toBeUndefined();
  });

  it('in an opening message waits until the flow comes to its slot', async () => {
    const { reply, say } = await after('table, there might be 6 people');
    expect(reply.text).toBe('Which day?');
    await say('Friday');
    expect(await say('7pm')).toMatchObject({ state: 'ASK_GUESTS', expects: { kind: 'check' } });
    expect((await say('yes')).state).toBe('CONFIRMATION');
  });

  it('in an opening message gives way to a plain answer that comes first', async () => {
    const { reply } = await after('table, there might be 6 people / Friday at 7pm for 2');
    expect(reply).toMatchObject({ state: 'CONFIRMATION', context: { guests: 2 } });
  });

  it('at a confirmation changes nothing, and its yes writes nothing', async () => {
    const { reply, say, writes, slots } = await after('pay / Mum / 50 / 60 feels kinder');
    expect(reply).toMatchObject({ text: 'Amount: $60.00. Is that right?', state: 'CONFIRMATION' });
    expect(slots().amount).toBe(50);
    expect((await say('yes')).text).toContain('Send 60 USD to Mum?');
    expect(writes()).toEqual([]);
    await say('yes');
    expect(writes()).toMatchObject([{ args: { amount: 60 } }]);
  });

  it('is checked in rows as in flows', async () => {
    const chat = converse(loan, { tools: APPROVING });
    expect((await chat.sayAll('I need a loan', 'customer 1234, 50000', 'over 4 years')).text).toBe(
      '48 months: is that right?',
    );
    expect(await chat.say('yes')).toMatchObject({ state: 'CONFIRMATION', context: { tenureMonths: 48 } });
    expect(chat.calls).toEqual([]);
  });

  it('is not taken on the word of a rule', async () => {
    const rule = `ce_rule:
      - {phase: POST_DIALOGUE_ACT, intent_code: LOAN_APPLICATION, state_code: CONFIRMATION, rule_type: REGEX, match_pattern: ^yes, action: SET_DIALOGUE_ACT, action_value: AFFIRM}`;
    const chat = converse(await configOf('seeds/loan', rule), { tools: APPROVING });
    const reply = await chat.sayAll(
      'I need a loan',
      'customer 1234, 50000, 24 months',
      'yes though 36 months feels safer',
    );
    expect(reply).toMatchObject({ expects: { kind: 'check' }, context: { tenureMonths: 24 } });
    expect(chat.calls).toEqual([]);
  });

  it('that the user wants to leave is checked too', async () => {
    const { reply, say } = await after('pay / Mum / just cancel the wretched thing');
    expect(reply.expects).toEqual({ kind: 'check' });
    expect((await say('yes')).text).toBe("Okay, I won't go ahead.");
  });
});

describe("a check's yes that comes twice", () => {
  const doubled = async (second) => {
    const { say, writes, conversation } = await after('pay / Mum / 60 feels right');
    await say('yes', { arrivedAt: NOON });
    await say('yes', second(conversation.turn));
    return writes().length;
  };

  it.each([
    [
      'writes nothing within 2 seconds, saying nothing of what it answers',
      () => ({ arrivedAt: NOON + 1999 }),
      0,
    ],
    ['writes nothing before the confirmation was out', (turn) => ({ seenTurn: turn - 1 }), 0],
    ['writes later on', () => ({ arrivedAt: NOON + 2000 }), 1],
    ['writes if it names the confirmation', (turn) => ({ seenTurn: turn }), 1],
  ])('%s', async (_, second, count) => expect(await doubled(second)).toBe(count));
});

describe('with a model', () => {
  const says = (more) => () => ({ acts: [], intents: [], values: {}, confidence: 0.95, ...more });

  it('what code only guesses is read by the model, and not checked', async () => {
    const { reply } = await after('table / I reckon Friday', {
      model: says({ values: { day: '2030-01-11' } }),
    });
    expect(reply).toMatchObject({ modelCalls: 1, state: 'ASK_TIME' });
  });

  it('the check stands in for a model that fails', async () => {
    expect((await after('table / I reckon Friday', { model: failing() })).reply.expects.kind).toBe('check');
  });

  it('a value that the message turns down is not taken from the model', async () => {
    const { slots } = await after('table / Friday is no good', {
      model: says({ values: { day: '2030-01-11' } }),
    });
    expect(slots()).toEqual({});
  });

  it('the model is told the choices, and picks only among them', async () => {
    const { reply, prompts } = await after('shop / the thing that tells the time', {
      model: says({ values: { item: 'Wall Clock' } }),
    });
    expect(JSON.stringify(prompts[0].schema)).toContain('Wall Clock');
    expect(reply.text).toContain('Buy Wall Clock?');
  });

  it("the model's yes settles no check", async () => {
    let answer: any = failing();
    const chat = readingChat({ model: () => answer() });
    await chat.sayAll('table', 'I reckon Friday');
    answer = says({ acts: ['affirm'] });
    expect((await chat.say('you have my blessing')).expects.kind).toBe('check');
  });
});

describe('the audit trail', () => {
  it.each([
    ['Friday', { reading: 'sure' }],
    [
      'I reckon Friday',
      {
        reading: 'guessing',
        why: 'UNREAD_WORDS',
        unread: 'I reckon',
        spans: [{ slot: 'day', start: 9, end: 15 }],
      },
    ],
    ['Friday is too soon', { reading: 'lost', why: 'VALUE_REFUSED', unread: 'is too soon' }],
    [
      'whenever the moon is blue',
      { reading: 'lost', why: 'UNREAD_WORDS', unread: expect.stringContaining('moon') },
    ],
  ])('says how %j was read', async (text, payload) => {
    expect((await after(`table / ${text}`)).reply.audit('DIALOGUE_ACT_CLASSIFIED')).toMatchObject(payload);
  });

  it('keeps a guess at a sensitive value, and the words around it, out', async () => {
    const config = await configOf(
      `flows: {ID: {match: ^begin, steps: [{collect: income, type: money, sensitive: true, ask: 'Income?'}, {say: Done.}]}}`,
    );
    const chat = converse(config);
    const replies = [
      await chat.sayAll('begin', 'roundabouts 83250 or 4417x'),
      await chat.say('83250 give or take'),
      await chat.say('yes'),
    ];
    expect(replies[1].expects.kind).toBe('check');
    expect(JSON.stringify(replies.map(({ log }) => log.events))).not.toMatch(/83.?250|4417/);
  });
});
