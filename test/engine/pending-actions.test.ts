import { describe, expect, it } from 'vitest';
import { failing, inTurn } from '../support/in-memory.ts';
import {
  action,
  AFFIRMED,
  always,
  at,
  atConfirm,
  mode,
  onText,
  orders,
  QUESTION,
  reading,
  response,
  rule,
  TO_CONFIRM,
  when,
} from './orders.ts';

const FAILED = when("@.inputParams.pending_action_result == 'FAILED'");
const TIED = [action('refund'), action('voucher')];

describe('a pending action', () => {
  it('opens in the turn that offers it, and runs once for two yeses', async () => {
    const chat = await orders();
    expect((await chat.sayAll(...TO_CONFIRM)).context.pending_action_runtime).toMatchObject({
      status: 'OPEN',
      created_turn: 2,
    });
    expect((await chat.say('yes')).text).toBe('Refunded.');
    await chat.say('yes');
    expect(chat.calls).toMatchObject([{ name: 'shop:refund', args: { slots: { orderNumber: 48392 } } }]);
  });

  it.each([
    ['says that it is done', {}, 'Done.'],
    [
      'has a response that reads the result',
      { ce_response: [response('CONFIRM', "{{pending_action_result ?: 'Sure?'}}")] },
      'EXECUTED',
    ],
  ])('runs once where no rule moves the run and the engine %s', async (_, rows, text) => {
    const ce_rule = [rule('CONFIRM', onText('agent'), 'SET_STATE', 'DONE')];
    const chat = await atConfirm({
      finish: null,
      rows: { ...rows, ce_rule },
      shop: { needsConfirmation: false },
    });
    expect((await chat.say('yes')).text).toBe(text);
    await chat.sayAll('yes', 'yes');
    expect(chat.called()).toEqual(['shop:refund']);
  });

  it('does not run before it is offered, though its row is scoped to ANY', async () => {
    const chat = await orders({ actions: [action('refund', at('ANY', 'ANY'))] });
    await chat.sayAll('ok', 'hours', 'ok', 'refund', 'ok', 'yes');
    expect(chat.calls).toEqual([]);
  });

  it('is rejected by a no, which a rule can route', async () => {
    const rejected = when("@.inputParams.pending_action_result == 'REJECTED'");
    const chat = await atConfirm({
      rows: {
        ce_rule: [rule('CONFIRM', rejected, 'SET_STATE', 'KEPT')],
        ce_response: [response('KEPT', 'Kept.')],
      },
    });
    expect((await chat.say('no')).text).toBe('Kept.');
    await chat.say('yes');
    expect(chat.calls).toEqual([]);
  });

  it('is not reported as done for a yes to "what would you like to change?"', async () => {
    const chat = await atConfirm({ finish: AFFIRMED });
    expect((await chat.sayAll('no', 'yes')).text).toContain(QUESTION);
    expect(chat.calls).toEqual([]);
  });

  it('is not reported as done for a yes in the message that starts its flow', async () => {
    const model = () => reading({ acts: ['affirm'], intents: [{ intent: 'REFUND', confidence: 1 }] });
    const chat = await orders({ finish: AFFIRMED, model });
    expect((await chat.say('sure, money back', { inputParams: { orderNumber: 48392 } })).text).toBe(QUESTION);
  });

  it('does not run for a yes to the offer to resume, a day later', async () => {
    let now = 0;
    const chat = await atConfirm({ now: () => now });
    now += 24 * 3_600_000;
    expect((await chat.say('yes')).text).toMatch(/Do you want to go on/);
    expect((await chat.say('yes')).text).toMatch(/Refund order/);
    expect(chat.calls).toEqual([]);
  });

  it('does not run for a yes two hours later', async () => {
    let now = 0;
    const chat = await atConfirm({ now: () => now });
    now += 2 * 3_600_000;
    const reply = await chat.say('yes');
    expect(reply.audit('PENDING_ACTION_LIFECYCLE').event).toBe('EXPIRED');
    expect(reply.text).toMatch(/expired.*Refund order/);
    expect(chat.calls).toEqual([]);
  });

  it('leaves no result for the rule of the next flow', async () => {
    const chat = await atConfirm();
    expect((await chat.sayAll('yes', ...TO_CONFIRM)).text).toBe(QUESTION);
  });

  it('is not run by a retry of something else', async () => {
    const chat = await atConfirm({
      shop: { needsConfirmation: false },
      rows: { ce_rule: [rule('CONFIRM', onText('track'), 'SET_TASK', 'parcel:find')] },
      code: { tasks: { parcel: { safety: 'read', run: inTurn(failing(), {}) } } },
    });
    expect((await chat.sayAll('track it', 'try again')).text).toBe(QUESTION);
    expect(chat.called()).toEqual(['parcel:find', 'parcel:find']);
  });

  it('is not reported as done when a rule has skipped it', async () => {
    const skips = rule('CONFIRM', always, 'SET_INPUT_PARAM', 'skip_pending_action_execution', {
      phase: 'POST_DIALOGUE_ACT',
    });
    const chat = await atConfirm({ finish: AFFIRMED, rows: { ce_rule: [skips] } });
    expect((await chat.say('yes')).text).toBe(`Nothing has been done. ${QUESTION}`);
    expect(chat.calls).toEqual([]);
  });

  it('needs a yes of its own after an earlier confirmation', async () => {
    const early = { phase: 'PRE_AGENT_MCP' };
    const chat = await atConfirm({
      actions: [action('refund', at('TERMS'))],
      finish: null,
      rows: {
        ce_prompt_template: [mode('CONFIRM', 'CONFIRM'), mode('TERMS', 'CONFIRM')],
        ce_response: [response('TERMS', 'Accept the fee?')],
        ce_rule: [
          rule('CONFIRM', AFFIRMED, 'SET_STATE', 'TERMS', early),
          rule('TERMS', AFFIRMED, 'SET_STATE', 'DONE'),
        ],
      },
    });
    expect((await chat.say('yes')).text).toBe('Accept the fee?');
    expect(chat.calls).toEqual([]);
    expect((await chat.say('yes')).text).toBe('Refunded.');
    expect(chat.called()).toEqual(['shop:refund']);
  });
});

describe('a pending action that fails', () => {
  it.each([
    ['the yes', AFFIRMED],
    ['the policy decision', when("@.inputParams.policy_decision == 'EXECUTE_PENDING_ACTION'")],
    ['the words', onText('yes')],
  ])('is not reported as done by a rule that reads only %s', async (_, finish) => {
    const chat = await atConfirm({ finish, shop: { run: failing() } });
    expect(await chat.say('yes')).toMatchObject({
      state: 'CONFIRM',
      text: expect.stringContaining('try again'),
    });
  });

  it.each(['none', 'unknown'])(
    'with impact %s is not reported as done in a later turn either',
    async (impact) => {
      const chat = await atConfirm({
        actions: [action('refund', at('WORKING'))],
        finish: null,
        shop: { run: failing(impact) },
        rows: {
          ce_prompt_template: [mode('CONFIRM', 'CONFIRM')],
          ce_rule: [
            rule('CONFIRM', AFFIRMED, 'SET_STATE', 'WORKING', { phase: 'POST_DIALOGUE_ACT' }),
            rule('WORKING', always, 'SET_STATE', 'DONE'),
          ],
        },
      });
      expect((await chat.sayAll('yes', 'what is going on?')).state).toBe('WORKING');
    },
  );

  it('can be routed by a rule that reads the result', async () => {
    const rows = {
      ce_rule: [rule('CONFIRM', FAILED, 'SET_STATE', 'SORRY')],
      ce_response: [response('SORRY', 'Call us.')],
    };
    const chat = await atConfirm({ rows, finish: AFFIRMED, shop: { run: failing() } });
    expect((await chat.say('yes')).text).toBe('Call us.');
  });

  it.each([true, false])(
    'goes on from the method that failed, with needsConfirmation %s',
    async (needsConfirmation) => {
      const chat = await atConfirm({
        actions: [action('refund', { method_names: 'pay, mail' })],
        finish: AFFIRMED,
        shop: { needsConfirmation, run: inTurn({}, failing(), failing(), {}) },
      });
      expect((await chat.sayAll('yes', 'try again', 'retry')).text).toBe('Refunded.');
      expect(chat.called()).toEqual(['shop:pay', 'shop:mail', 'shop:mail', 'shop:mail']);
    },
  );

  it.each([true, false])(
    'with no answer is sent again unchanged, with needsConfirmation %s',
    async (needsConfirmation) => {
      const chat = await atConfirm({
        shop: { needsConfirmation, safety: 'idempotent', run: inTurn(failing('unknown'), {}) },
      });
      expect((await chat.say('yes')).text).toContain("don't know yet");
      expect((await chat.say('cancel')).text).toContain('Nothing can be changed');
      expect((await chat.say('try again')).text).toBe('Refunded.');
      expect(chat.calls[1]).toEqual(chat.calls[0]);
    },
  );

  it('is retried, and not its rival, when a rule had picked it', async () => {
    const picks = rule('CONFIRM', onText('yes'), 'SET_INPUT_PARAM', 'pending_action_key:voucher', {
      phase: 'POST_DIALOGUE_ACT',
    });
    const chat = await atConfirm({
      actions: TIED,
      rows: { ce_rule: [picks] },
      shop: { run: inTurn(failing(), {}) },
    });
    await chat.sayAll('yes', 'try again');
    expect(chat.called()).toEqual(['shop:voucher', 'shop:voucher']);
  });
});

describe('two actions of equal priority', () => {
  it.each([['the voucher'], ['2'], ['second'], ['', { choiceId: 'voucher' }]])(
    'are asked about, and %j picks one',
    async (text, extras = {}) => {
      const chat = await atConfirm({ actions: TIED });
      expect(await chat.say('yes')).toMatchObject({
        text: 'Which do you mean: a refund or a voucher?',
        choices: [{ id: 'refund' }, { id: 'voucher' }],
      });
      expect(chat.calls).toEqual([]);
      expect((await chat.say(text, extras)).text).toBe('Refunded.');
      expect(chat.called()).toEqual(['shop:voucher']);
    },
  );

  it.each(['yes', 'no', 'both'])('run nothing when the answer is %j', async (answer) => {
    const chat = await atConfirm({
      actions: [action('refund'), action('voucher', { description: 'no fee' })],
    });
    await chat.sayAll('yes', answer);
    expect(chat.calls).toEqual([]);
  });

  it('run nothing for a pick that was sent before the question', async () => {
    const chat = await atConfirm({ actions: TIED });
    await chat.say('yes');
    await chat.say('1', { seenTurn: 2 });
    expect(chat.calls).toEqual([]);
  });

  it('run nothing when a rule names a third', async () => {
    const picks = rule('CONFIRM', always, 'SET_INPUT_PARAM', 'pending_action_key:other', {
      phase: 'POST_DIALOGUE_ACT',
    });
    const chat = await atConfirm({ actions: TIED, finish: AFFIRMED, rows: { ce_rule: [picks] } });
    expect((await chat.say('yes')).state).toBe('CONFIRM');
    expect(chat.calls).toEqual([]);
  });
});
