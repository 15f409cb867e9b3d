import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attentionOf } from '../../src/engine/people/attention.ts';
import { requestForPerson } from '../../src/engine/understanding/english-handoff.ts';
import { configOf, converse } from '../support/in-memory.ts';

const MINUTE = 60_000;
const TOOLS = { 'wire.hold': {}, 'wire.release': {}, 'wire.send': { id: 'W-1' } };
const setting = (name: string, value: unknown) => {
  const at = name.lastIndexOf('.');
  return {
    ce_config: [{ config_type: name.slice(0, at), config_key: name.slice(at + 1), config_value: `${value}` }],
  };
};
const plain = configOf('test/packs/wire');

async function wire(config = plain, options = {}) {
  const clock = { now: Date.UTC(2027, 0, 4, 9) };
  const chat = converse(await config, { tools: TOOLS, now: () => clock.now, ...options });
  const attention = (): any[] => attentionOf(chat.conversation.state!);
  return {
    ...chat,
    clock,
    attention,
    sent: () => chat.calls.filter(({ name }) => name === 'wire.send').map(({ args }) => args.amount),
    decide: (granted: boolean, approval = attention()[0].id, reason?: string) =>
      chat.say('', { event: { kind: 'approval', approval, granted, reason, by: 'ops' } }),
    operator: (text: string) =>
      chat.say('', { event: { kind: 'operator', text, handBack: text === '', by: 'ops' } }),
    ring() {
      clock.now = chat.conversation.wakeAt!;
      return chat.say('', { event: { kind: 'timer' } });
    },
  };
}

describe('an approval', () => {
  it('is not needed below the limit', async () => {
    const chat = await wire();
    expect((await chat.sayAll('wire 1000', 'yes')).text).toBe('Wired, as W-1.');
  });

  it('is asked for only after the user has confirmed, and outlasts the confirmation', async () => {
    const chat = await wire();
    await chat.say('wire 5000');
    expect(chat.attention()).toEqual([]);
    expect(await chat.say('yes')).toMatchObject({ waitingFor: 'approval' });
    const [asked] = chat.attention();
    expect(asked).toMatchObject({
      action: 'wire.send',
      description: 'Send the money',
      args: { amount: 5000 },
    });
    expect(chat.conversation.wakeAt).toBeNull();

    chat.clock.now += 5 * 24 * 60 * MINUTE;
    for (const nudge of ['yes', 'try again', 'hello?', 'blorp'])
      expect(await chat.say(nudge)).toMatchObject({ waitingFor: 'approval' });
    expect(chat.attention()).toEqual([asked]);
    expect(chat.sent()).toEqual([]);

    expect((await chat.decide(true)).text).toBe('Your request has been approved. Wired, as W-1.');
    expect((await chat.decide(true, asked.id)).text).toBe('');
    expect(chat.sent()).toEqual([5000]);
    expect(chat.attention()).toEqual([]);
  });

  it('undoes the earlier writes when it is refused', async () => {
    const chat = await wire();
    await chat.sayAll('wire 5000', 'yes');
    const { text } = await chat.decide(false, undefined, 'Call {{us}}.');
    expect(text).toBe('Your request was not approved. Call {{us}}. Undone: Hold the money.');
    await chat.sayAll('try again', 'yes');
    expect(chat.called()).toEqual(['wire.hold', 'wire.release']);
  });

  it.each(['cancel', 'no', '/reset', 'start over'])('is withdrawn by "%s"', async (message) => {
    const chat = await wire();
    await chat.sayAll('wire 5000', 'yes');
    const [{ id }] = chat.attention();
    await chat.say(message);
    expect(chat.attention()).toEqual([]);
    expect((await chat.decide(true, id)).text).toBe('');
    expect(chat.sent()).toEqual([]);
  });

  it('is asked for when its condition cannot be judged', async () => {
    const tool = {
      tool_code: 'wire.send',
      tool_group: 'WIRE',
      intent_code: 'ANY',
      state_code: 'ANY',
      approval_when: 'claims.limit < args.amount',
    };
    const steps = [
      { collect: 'amount', ask: 'How much?' },
      { confirm: '{{amount}}?' },
      { call: 'send', tool: 'wire.send', args: { amount: 'amount' } },
    ];
    const chat = await wire(configOf({ flows: { WIRE: { match: 'wire', steps } }, ce_mcp_tool: [tool] }));
    expect(await chat.sayAll('wire 5', 'yes')).toMatchObject({ waitingFor: 'approval' });

    const [{ id }] = chat.attention();
    await chat.sayAll('change the amount to 9', 'yes');
    await chat.decide(true, id);
    expect(chat.sent()).toEqual([]);
    await chat.decide(true);
    expect(chat.sent()).toEqual([9]);
  });

  it('never lets a large write out without one for that very amount', async () => {
    const moves = [
      'wire 5000',
      'wire 7000',
      'wire 20',
      'yes',
      'yes',
      'yes',
      'no',
      'cancel',
      'try again',
      'make it 9000',
      'talk to a human',
      '#back',
      '#approve',
      '#approve',
      '#refuse',
      '#stale',
      '#ring',
    ];
    let largeSends = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...moves), { minLength: 8, maxLength: 30 }),
        async (script) => {
          const chat = await wire();
          const approved: number[] = [];
          const ids: string[] = [];
          await chat.say('wire 5000');
          for (const move of script) {
            const open = chat.attention().find(({ kind }) => kind === 'approval');
            if (open) ids.push(open.id);
            if (move === '#approve' && open) approved.push(open.args.amount);
            if (!move.startsWith('#')) expect((await chat.say(move)).success).toBe(true);
            else if (move === '#back') await chat.operator('');
            else if (move === '#ring' && chat.conversation.wakeAt) await chat.ring();
            else if (move === '#stale' && ids[0] && ids[0] !== open?.id) await chat.decide(true, ids[0]);
            else if (open && /approve|refuse/.test(move)) await chat.decide(move === '#approve', open.id);
          }
          expect(chat.sent().filter((amount) => amount > 1000)).toEqual(approved);
          largeSends += approved.length;
        },
      ),
      { seed: 8, numRuns: 200 },
    );
    expect(largeSends).toBeGreaterThan(10);
  });
});

describe('a hand-off', () => {
  it.each([
    'Talk to a human',
    'can I speak with a real person please?',
    'This is useless. Get me an agent!',
    'I’d like to talk to someone about my wire',
    'agent',
    'human, please',
  ])('is asked for by "%s"', (text) => {
    expect(requestForPerson(text, true)).toBeDefined();
  });

  it.each([
    "I don't want to talk to a human",
    'send 50 to my agent',
    'are you a human?',
    'pay the travel agent',
    'someone stole my card',
    'I need a personal loan',
    'someone',
  ])('is not asked for by "%s"', (text) => {
    expect(requestForPerson(text, true)).toBeUndefined();
  });

  it('keeps messages from the flow until the operator hands back, and then asks again', async () => {
    const chat = await wire();
    await chat.say('wire 20');
    expect(await chat.say('talk to a human')).toMatchObject({ waitingFor: 'operator' });
    expect((await chat.say('yes')).text).toContain('kept that for the person');
    expect(await chat.operator('Is it the {{amount}}?')).toMatchObject({
      text: 'Is it the {{amount}}?',
      from: 'operator',
    });
    expect(chat.attention()).toMatchObject([{ operator: 'ops', unanswered: false }]);
    for (const message of ['yes', 'cancel']) expect((await chat.say(message)).text).toBe('');
    expect(chat.attention()).toMatchObject([{ unanswered: true }]);

    const seenTurn = chat.conversation.turn;
    expect((await chat.operator('')).text).toBe('You are back with the automated assistant. Wire 20?');
    await chat.say('yes', { seenTurn });
    expect(chat.sent()).toEqual([]);
    await chat.say('yes');
    expect(chat.sent()).toEqual([20]);
  });

  it.each(['cancel', '/reset'])('ends at "%s" while nobody has come', async (message) => {
    const chat = await wire();
    await chat.sayAll('talk to a human', message);
    expect(chat.attention()).toEqual([]);
    expect((await chat.say('wire 20')).text).toBe('Wire 20?');
  });

  it('leaves a waiting approval as it is', async () => {
    const chat = await wire();
    await chat.sayAll('wire 5000', 'yes', 'talk to a human');
    expect(await chat.operator('')).toMatchObject({ waitingFor: 'approval' });
    await chat.decide(true);
    expect(chat.sent()).toEqual([5000]);
  });

  it('can be turned off, given other words, or left to an intent of the pack', async () => {
    const own = { flows: { CALL_US: { match: 'human', steps: [{ say: 'Call us.' }] } } };
    const replies = await Promise.all(
      [
        [setting('turnkeep.handoff.enabled', false), 'talk to a human'],
        [own, 'talk to a human'],
        [setting('turnkeep.handoff.patterns', 'mitarbeiter'), 'Einen Mitarbeiter, bitte'],
      ].map(async ([rows, text]) => (await wire(configOf('test/packs/wire', rows))).say(text)),
    );
    expect(replies.map(({ waitingFor }) => waitingFor)).toEqual([undefined, undefined, 'operator']);
  });
});

describe('with no message', () => {
  const reminding = configOf('test/packs/wire', setting('turnkeep.reminder.after-minutes', 10));

  it('reminds once, expires once, and asks again at a late yes', async () => {
    const chat = await wire(reminding);
    const asked = chat.clock.now;
    await chat.say('wire 20');
    expect(await chat.ring()).toMatchObject({
      text: 'Are you still there? Wire 20?',
      responseKey: 'turnkeep.reminder',
    });
    expect(chat.clock.now - asked).toBe(10 * MINUTE);
    expect((await chat.ring()).stages).toContain('CONFIRMATION_EXPIRED');
    expect([chat.clock.now - asked, chat.conversation.wakeAt]).toEqual([30 * MINUTE, null]);

    expect(await chat.say('yes')).toMatchObject({
      text: 'That confirmation has expired, so I need to ask again. Wire 20?',
      responseKey: 'WIRE.CONFIRMATION',
      variables: { amount: 20, _before: 'That confirmation has expired, so I need to ask again.' },
    });
    expect(chat.called()).toEqual([]);
    expect((await chat.say('yes')).state).toBe('COMPLETED');
    expect(chat.conversation.wakeAt).toBeNull();
  });

  it('takes a yes that had not seen the reminder', async () => {
    const chat = await wire(reminding);
    await chat.say('wire 20');
    await chat.ring();
    expect((await chat.say('yes', { seenTurn: 1 })).state).toBe('COMPLETED');
  });

  it.each(['cancel', '/reset'])('has nothing to do after "%s"', async (message) => {
    const chat = await wire(reminding);
    await chat.sayAll('wire 20', message);
    expect(chat.conversation.wakeAt).toBeNull();
  });

  it('does not talk over an operator', async () => {
    const chat = await wire(reminding);
    await chat.sayAll('wire 20', 'talk to a human');
    expect((await chat.ring()).text).toBe('');
    expect(chat.conversation.wakeAt).toBeNull();
  });
});

describe('verified claims', () => {
  const caller = { id: 'c-1', claims: { sub: 'other', tier: 'gold' } };
  const balance = (call: object, tool = {}) =>
    configOf({
      flows: {
        BALANCE: {
          match: 'balance',
          steps: [{ call: 'got', tool: 'balance', ...call }, { say: 'It is {{got.total}}.' }],
        },
      },
      ce_mcp_tool: [
        {
          tool_code: 'balance',
          tool_group: 'BANK',
          intent_code: 'ANY',
          state_code: 'ANY',
          safety: 'read',
          ...tool,
        },
      ],
    });
  const tools = { balance: { total: 7 } };
  const forged = { inputParams: { claims: { sub: 'c-2' }, customer: 'c-2' } };

  it.each([
    ['an expression', balance({ args: { customer: 'claims.sub' } })],
    ['x-claim', balance({}, { args_schema: { properties: { customer: { 'x-claim': 'sub' } } } })],
  ])('reach a tool by %s, and nothing else does', async (_, config) => {
    const chat = converse(await config, { tools });
    await chat.say('balance', forged);
    expect(chat.calls).toEqual([]);
    await chat.say('/reset');
    await chat.say('balance', { ...forged, caller });
    expect(chat.calls).toMatchObject([{ args: { customer: 'c-1' }, claims: { sub: 'c-1', tier: 'gold' } }]);
  });

  it('reach a rule', async () => {
    const rule = {
      phase: 'PRE_RESPONSE_RESOLUTION',
      intent_code: 'WIRE',
      state_code: 'ANY',
      rule_type: 'JSON_PATH',
      match_pattern: "$[?(@.claims.tier == 'gold')]",
      action: 'SET_INPUT_PARAM',
      action_value: 'gold:true',
    };
    const chat = await wire(configOf('test/packs/wire', { ce_rule: [rule] }));
    await chat.say('wire money', { inputParams: { claims: caller.claims } });
    expect(chat.conversation.state!.run.params).toEqual({});
    await chat.say('20', { caller });
    expect(chat.conversation.state!.run.params).toEqual({ gold: true });
  });

  it.each([
    ['false', () => false],
    ['nothing', () => undefined],
    ['a throw', () => Promise.reject(new Error('down'))],
  ])('let a hook refuse a call with %s', async (_, refuse) => {
    const authorize = { BALANCE: (_call, { claims }) => claims.tier === 'gold' || refuse() };
    const chat = converse(await balance({}), { tools, code: { authorize } });
    expect((await chat.say('balance')).text).toBe("I'm not allowed to do that for you.");
    expect(chat.calls).toEqual([]);
    expect((await chat.say('balance', { caller })).text).toBe('It is 7.');
  });

  it('are those of the last message when an approval comes', async () => {
    const chat = await wire(plain, {
      code: { authorize: { 'wire.send': (_, { claims }) => claims.sub === 'c-1' } },
    });
    for (const message of ['wire 5000', 'yes']) await chat.say(message, { caller });
    await chat.decide(true);
    expect(chat.calls.at(-1)).toMatchObject({ name: 'wire.send', claims: { sub: 'c-1' } });
  });
});
