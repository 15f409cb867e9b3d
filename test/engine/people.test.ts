import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attentionOf } from '../../src/engine/people/attention.ts';
import { compileLexicon, requestForPerson } from '../../src/language/index.ts';
import { configOf, converse, inTurn } from '../support/in-memory.ts';
import { APPROVING, SUBMIT, TO_CONFIRMATION } from '../support/loan.ts';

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
    expect(chat.conversation.wakeAt).toBe(chat.clock.now + 7 * 24 * 60 * MINUTE);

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

  it.each([
    'cancel',
    'no',
    '/reset',
    'start over',
    'cancel my wire',
    'Please cancel the wire transfer!',
    'stop the payment',
    'change the amount',
  ])('is withdrawn by "%s"', async (message) => {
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

  it.each(["don't cancel my wire", 'cancel my wire if it costs extra', 'what if I cancel my wire', 'ok'])(
    'stands after "%s"',
    async (message) => {
      const chat = await wire();
      await chat.sayAll('wire 5000', 'yes');
      const asked = chat.attention();
      await chat.say(message);
      expect(chat.attention()).toEqual(asked);
    },
  );

  it('is withdrawn from inside another flow or a hand-off, and outlasts any number of other flows', async () => {
    const asking = (name) => [
      name,
      { match: `^${name}$`, steps: [{ collect: 'day', format: 'date', ask: 'When?' }, { say: 'Done.' }] },
    ];
    const names = ['A', 'B', 'C', 'D', 'E', 'F', 'G'].map((letter) => `FLOW${letter}`);
    const chat = await wire(configOf('test/packs/wire', { flows: Object.fromEntries(names.map(asking)) }));
    await chat.sayAll('wire 5000', 'yes', ...names);
    expect(chat.attention()).toHaveLength(1);
    expect((await chat.say('cancel my wire')).text).toMatch(
      /won't go ahead\. Undone: Hold the money\..*When\?$/,
    );
    expect(chat.attention()).toEqual([]);

    await chat.sayAll('/reset', 'wire 5000', 'yes');
    await chat.operator('Hello.');
    expect((await chat.say('cancel')).text).toContain("won't go ahead");
    expect(chat.attention()).toMatchObject([{ kind: 'handoff' }]);
  });

  it('says so when an edit takes it back, and asks for a new yes even if nothing changes', async () => {
    const flow = {
      match: 'pay',
      steps: [
        { collect: 'amount', ask: 'How much?' },
        { confirm: 'Pay {{amount}}?' },
        { call: 'send', http: 'api POST /pay', args: { amount: 'amount' }, approval: true },
      ],
    };
    for (const [edit, sequel] of [
      ['make it 30', 'Pay 30?'],
      ['change the amount', 'What should the amount be?'],
    ]) {
      const chat = await wire(configOf({ flows: { PAY: flow } }));
      await chat.sayAll('pay 5000', 'yes');
      expect((await chat.say(edit)).text).toBe(
        `I have taken back the request that was waiting for approval. ${sequel}`,
      );
      if (edit === 'change the amount') expect((await chat.say('yes')).text).toMatch(/Pay 5000\?$/);
      expect(chat.attention()).toEqual([]);
      expect(await chat.say('yes')).toMatchObject({ waitingFor: 'approval' });
    }
  });

  it('is listed anew when the turn of its decision fails', async () => {
    let broken = false;
    const run = () => void (broken && expect.unreachable());
    const chat = await wire(plain, { code: { steps: [{ name: 'Fragile', before: 'McpToolStep', run }] } });
    await chat.sayAll('wire 5000', 'yes');
    const [{ id }] = chat.attention();
    broken = true;
    expect((await chat.decide(true)).success).toBe(false);
    broken = false;
    expect(chat.attention()[0].id).not.toBe(id);
    await chat.decide(true);
    expect(chat.sent()).toEqual([5000]);
  });

  it('sends the very call that the model planner had chosen', async () => {
    const gate = ['require-approval-for-sensitive-actions', 'approval-gate-fail-closed'].flatMap(
      (name) => setting(`convengine.flow.guardrail.${name}`, true).ce_config,
    );
    const config = configOf('seeds/loan', 'test/packs/loan-planner', { ce_config: gate });
    const model = inTurn(
      { action: 'CALL_TOOL', tool_code: SUBMIT, args: {} },
      { action: 'ANSWER', answer: 'Finished.' },
    );
    const chat = await wire(config, { tools: APPROVING, model });
    expect(await chat.sayAll(...TO_CONFIRMATION, 'yes', 'ok')).toMatchObject({ waitingFor: 'approval' });
    await chat.decide(true);
    expect(chat.called()).toEqual([SUBMIT]);
  });

  it('keeps a code secret while it waits, and has a new one sent afterwards', async () => {
    const steps = [
      { confirm: 'Pay?' },
      { call: 'sms', http: 'api POST /sms', transient: true },
      { collect: 'code', ask: 'Code?', secret: true, pattern: '^[0-9]{6}$' },
      { call: 'send', http: 'api POST /pay', args: { code: 'code' }, approval: true, transient: false },
    ];
    const chat = await wire(configOf({ flows: { PAY: { match: 'pay', steps } } }), {
      tools: { 'pay.sms': {}, 'pay.send': {} },
    });
    await chat.sayAll('pay', 'yes', '123456', 'ok', 'try again');
    expect(JSON.stringify(await chat.say('it was 123456'))).not.toContain('123456');
    expect((await chat.decide(true)).text).toBe('Your request has been approved. Code?');
    await chat.say('talk to a human');
    expect(JSON.stringify(await chat.say('654321'))).not.toContain('654321');
    await chat.operator('');
    await chat.sayAll('yes', '654321');
    expect(chat.calls.at(-1)).toMatchObject({ name: 'pay.send', args: { code: '654321' } });
    expect(chat.called().filter((name) => name === 'pay.sms').length).toBeGreaterThan(1);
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
    expect(requestForPerson(text, compileLexicon())).toBeDefined();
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
    expect(requestForPerson(text, compileLexicon())).toBeUndefined();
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

  it('masks a sensitive value that the operator is the first to type, and no other word', async () => {
    const steps = [
      { collect: 'cardNumber', ask: 'Which card?', sensitive: true, pattern: '^[0-9]{16}$' },
      { say: 'Done.' },
    ];
    const chat = await wire(configOf({ flows: { CARD: { match: 'card', steps } } }));
    await chat.sayAll('card', 'talk to a human');
    const reply = await chat.operator('Is it 5500005555555559?');
    expect([reply.text, reply.audit('ASSISTANT_OUTPUT').output]).toEqual([
      'Is it 5500005555555559?',
      'Is it [private]?',
    ]);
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

  it('names a write that stands when a later question expires', async () => {
    const steps = [
      { confirm: 'Hold?' },
      { call: 'hold', http: 'api POST /hold' },
      { confirm: 'Send?' },
      { call: 'send', http: 'api POST /send' },
    ];
    const chat = await wire(configOf({ flows: { PAY: { match: 'pay', steps } } }), {
      tools: { 'pay.hold': {} },
    });
    await chat.sayAll('pay', 'yes');
    expect((await chat.ring()).text).toContain('Already done, and not undone: hold.');
  });

  it('does not talk over an operator', async () => {
    const chat = await wire(reminding);
    await chat.sayAll('wire 20', 'talk to a human');
    await chat.operator('Hello.');
    expect((await chat.ring()).text).toBe('');
    expect(chat.conversation.wakeAt).toBeNull();
  });
});

describe('an approval that nobody gives', () => {
  const DAY = 24 * 60 * MINUTE;

  it('expires after seven days, tells the user, and undoes what led to it', async () => {
    const chat = await wire();
    await chat.sayAll('wire 5000', 'yes');
    const [{ id }] = chat.attention();
    const reply = await chat.ring();
    expect(reply.text).toMatch(/^Your request was not approved in time/);
    expect(reply.stages).toContain('APPROVAL_EXPIRED');
    expect(chat.attention()).toEqual([]);
    expect((await chat.decide(true, id)).text).toBe('');
    expect(chat.called()).toEqual(['wire.hold', 'wire.release']);
  });

  it('is not taken late, even if its timer has not rung', async () => {
    const chat = await wire();
    await chat.sayAll('wire 5000', 'yes');
    chat.clock.now += 400 * DAY;
    expect((await chat.decide(true)).text).toMatch(/not approved in time/);
    expect(chat.sent()).toEqual([]);
  });

  it('expires behind another flow, and is not put off by the user asking again', async () => {
    const chat = await wire(configOf('test/packs/wire', 'seeds/loan'));
    await chat.sayAll('wire 5000', 'yes');
    const due = chat.conversation.wakeAt;
    chat.clock.now += 6 * DAY;
    await chat.sayAll('try again', 'I want a loan');
    expect(chat.conversation.wakeAt).toBe(due);
    expect((await chat.ring()).text).toMatch(/not approved in time[^]*customerId/);
  });

  it('waits for good where the pack says so', async () => {
    const chat = await wire(configOf('test/packs/wire', setting('turnkeep.approval.ttl-minutes', 0)));
    await chat.sayAll('wire 5000', 'yes');
    chat.clock.now += 400 * DAY;
    await chat.decide(true);
    expect(chat.sent()).toEqual([5000]);
  });
});

it('takes no yes after the user was told of the expiry, on a worker whose clock is behind', async () => {
  const chat = await wire();
  await chat.say('wire 20');
  await chat.ring();
  chat.clock.now -= 10 * MINUTE;
  expect((await chat.say('yes')).text).toMatch(/expired/);
  expect(chat.sent()).toEqual([]);
});

describe('a hand-off that nobody has answered', () => {
  it('lets a flow run to its end, and stays in the inbox', async () => {
    const chat = await wire();
    await chat.say('human');
    expect(await chat.say('wire money')).toMatchObject({
      text: 'How much?',
      waitingFor: 'operator',
      expects: { kind: 'slots' },
    });
    expect((await chat.sayAll('20', 'yes')).text).toBe('Wired, as W-1.');
    expect((await chat.say('is anybody there')).text).toMatch(/^I have kept that/);
    expect(chat.attention()).toMatchObject([{ kind: 'handoff', operator: null }]);
  });

  it('takes no bare answer for the question that it paused, until that is asked again', async () => {
    const chat = await wire();
    await chat.sayAll('wire 20', 'human');
    for (const text of ['ok', 'yes', '300', 'no'])
      expect((await chat.say(text)).text).toMatch(/^I have kept that/);
    expect((await chat.say('wire 30')).text).toMatch(/Wire 30\?$/);
    await chat.say('yes');
    expect(chat.sent()).toEqual([30]);
  });

  it('gives "cancel" to a flow that is asking, and a later "yes" to the operator who has come', async () => {
    const chat = await wire();
    expect(await chat.sayAll('human', 'wire 20', 'cancel')).toMatchObject({
      text: "Okay, I won't go ahead.",
      waitingFor: 'operator',
    });
    await chat.say('wire 30');
    await chat.operator('Hello, shall I call you?');
    expect((await chat.say('yes')).text).toBe('');
    expect(chat.sent()).toEqual([]);
  });

  it('ends after a quarter of an hour, and an operator can still take it up or close it', async () => {
    const chat = await wire();
    const since = chat.clock.now;
    await chat.sayAll('wire money', 'human');
    const reply = await chat.ring();
    expect(chat.clock.now - since).toBe(15 * MINUTE);
    expect(reply.text).toMatch(/nobody has been able to answer[^]*How much\?$/);
    expect(reply.waitingFor).toBeUndefined();
    expect((await chat.say('20')).text).toBe('Wire 20?');
    expect(chat.attention()).toEqual([{ kind: 'handoff', since, operator: null, unanswered: true }]);
    expect((await chat.operator('')).text).toBe('');
    expect(chat.attention()).toEqual([]);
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

describe('a cancel that names its object', () => {
  const config = configOf('seeds/loan', 'seeds/order-cancellation');

  it.each(['cancel my loan', 'Please stop the application', 'I want to cancel this loan application'])(
    'ends the flow: "%s"',
    async (message) => {
      expect((await converse(await config).sayAll(...TO_CONFIRMATION, message)).text).toBe(
        "Okay, I won't go ahead.",
      );
    },
  );

  it('does not end a flow whose question proposes just that', async () => {
    const steps = [{ confirm: 'Cancel your subscription?' }, { call: 'end', http: 'api POST /end' }];
    const chat = converse(await configOf({ flows: { SUBSCRIPTION: { match: 'subscription', steps } } }));
    expect((await chat.sayAll('my subscription', 'cancel my subscription')).stages).not.toContain(
      'FLOW_CANCELLED',
    );
  });

  it('is a request where a flow cancels such things', async () => {
    const chat = converse(await config);
    expect((await chat.sayAll(...TO_CONFIRMATION, 'cancel my order')).intent).not.toBe('LOAN_APPLICATION');
    expect((await chat.say('cancel my order')).stages).not.toContain('FLOW_CANCELLED');
  });
});
