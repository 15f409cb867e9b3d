import { describe, expect, it } from 'vitest';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { writePack } from '../support/in-memory.ts';
import { at, atConfirm, audits, orders, progress, response } from './orders.ts';

const broken = () => {
  throw new Error('Broken');
};

describe('a hook', () => {
  it('runs around its steps, and can audit, show progress, store a value and call a task', async () => {
    const hook = {
      name: 'Vip',
      steps: ['RulesStep'],
      async before(step, turn) {
        turn.progress('Looking you up');
        turn.setInputParam('tier', (await turn.task('crm:tier', { id: 1 })).result.tier);
        turn.slots.orderNumber = 1;
      },
      after: (step, turn) => turn.audit('SEEN', { step }),
    };
    const code = {
      hooks: [hook],
      tasks: { 'crm:tier': { safety: 'read', run: ({ args }) => ({ tier: args.id }) } },
    };
    const reply = await (
      await orders({ code, rows: { ce_response: [response('COLLECT', 'Tier {{tier}}')] } })
    ).say('refund');
    expect(reply).toMatchObject({ text: 'Tier 1', state: 'COLLECT' });
    expect(progress(reply)).toEqual(['Looking you up']);
    expect(audits(reply, 'SEEN')).toMatchObject([{ step: 'RulesStep' }]);
  });

  it.each([broken, (_, turn) => turn.setInputParam('pending_action_result', 'EXECUTED')])(
    'that throws or sets an engine key is audited, and the turn goes on: %#',
    async (before) => {
      const reply = await (
        await orders({ code: { hooks: [{ name: 'Bad', steps: ['RulesStep'], before }] } })
      ).say('hours');
      expect(reply.text).toBe('We open at 9.');
      expect(reply.audit('STEP_HOOK_ERROR')).toMatchObject({ hookClass: 'Bad', phase: 'before' });
    },
  );

  it('cannot write without a confirmation', async () => {
    const before = async (_, turn) => turn.audit('TRIED', await turn.task('shop:refund'));
    const chat = await orders({ code: { hooks: [{ name: 'Eager', steps: ['RulesStep'], before }] } });
    expect((await chat.say('refund')).audit('TRIED')).toMatchObject({ error: { code: 'UNCONFIRMED' } });
    expect(chat.calls).toEqual([]);
  });

  it('hears of a step that fails, whose turn then changes nothing', async () => {
    const onError = (step, turn, error) => turn.audit('HEARD', { step, cause: error.message });
    const code = {
      hooks: [{ name: 'Alarm', onError }],
      steps: [{ name: 'Bad', after: 'RulesStep', run: broken }],
    };
    const reply = await (await orders({ code })).say('refund');
    expect(reply).toMatchObject({ errorCode: 'INTERNAL_ERROR', state: 'UNKNOWN' });
    expect(reply.audit('HEARD')).toMatchObject({ step: 'Bad', cause: 'Broken' });
  });

  it('is refused when it names a step that is not there', async () => {
    await expect(orders({ code: { hooks: [{ name: 'Typo', steps: ['RuleStep'] }] } })).rejects.toThrow(
      /Typo.*RuleStep/,
    );
  });
});

describe('a custom step', () => {
  it("can refuse a confirmed write on the business's grounds", async () => {
    const run = (turn) =>
      turn.inputParams.routing_decision === 'PROCEED_CONFIRMED' ? { reply: 'Not your order.' } : undefined;
    const chat = await atConfirm({
      code: { steps: [{ name: 'OwnerStep', before: 'PendingActionStep', run }] },
    });
    expect((await chat.say('yes')).text).toBe('Not your order.');
    expect(chat.conversation.state.run.confirmations.at(-1).acceptedTurn).toBeNull();
    expect(chat.calls).toEqual([]);
  });

  it('can move the run', async () => {
    const steps = [{ name: 'JumpStep', after: 'RulesStep', run: (turn) => turn.setState('done') }];
    expect((await (await orders({ code: { steps } })).say('refund')).state).toBe('DONE');
  });

  it('is refused next to a step that is not there', async () => {
    await expect(
      orders({ code: { steps: [{ name: 'Lost', after: 'Nowhere', run: broken }] } }),
    ).rejects.toThrow('cannot go next to Nowhere');
  });
});

describe('a response transformer', () => {
  it('replaces the payload in its scope only', async () => {
    const transform = ({ value }) => ({ type: 'JSON', value: JSON.stringify({ card: value }) });
    const chat = await orders({ code: { responseTransformers: [{ intent: 'hours', transform }] } });
    expect((await chat.say('hours')).payload).toEqual({ type: 'JSON', value: '{"card":"We open at 9."}' });
    expect((await chat.say('refund')).text).toBe('Which order?');
  });

  it.each([broken, () => 'text'])(
    'that fails after a write leaves the true state, and says what was done: %#',
    async (transform) => {
      const chat = await atConfirm({ code: { responseTransformers: [{ state: 'DONE', transform }] } });
      expect(await chat.say('yes')).toMatchObject({
        success: false,
        state: 'DONE',
        text: expect.stringContaining('Already done'),
      });
    },
  );
});

it("lets a slot's task refuse a value", async () => {
  const properties = { orderNumber: { type: 'integer', 'x-validate': 'known' } };
  const chat = await orders({
    rows: {
      ce_output_schema: [
        { ...at('COLLECT'), json_schema: { type: 'object', required: ['orderNumber'], properties } },
      ],
    },
    code: {
      tasks: {
        known: {
          safety: 'read',
          run: ({ args }) => ({ valid: args.value === 48392, message: 'No such order.' }),
        },
      },
    },
  });
  expect((await chat.sayAll('refund', '777')).text).toContain('No such order.');
  expect((await chat.say('48392')).state).toBe('CONFIRM');
});

it("loads a pack's tool handlers, group handlers, model client and start-up code", async () => {
  const dir = writePack({
    'pack.yaml': 'ce_intent: [{intent_code: A}]',
    'extensions.ts': `const log = [];
      export default {
        tools: { 'Mail.Send': (args, { idempotencyKey }) => ({ ...args, idempotencyKey }) },
        toolGroups: { FILES: (args, { name }) => ({ name, log }) },
        model: { log },
        async start({ env }) { log.push(env.WORD); return { close: async () => void log.push('closed') }; },
      };`,
  });
  const toolbox = await openToolbox((await loadPacks([dir])).packs, { env: { WORD: 'started' } });
  const target = { type: 'handler', group: 'FILES' };
  const call = (name) =>
    toolbox.call(
      { kind: 'tool', name, args: { a: 1 }, writeKey: 'k', timeoutMs: 5000, target },
      new AbortController().signal,
    );
  expect(await call('mail.send')).toEqual({ a: 1, idempotencyKey: 'k' });
  expect(await call('file.read')).toEqual({ name: 'file.read', log: ['started'] });
  await toolbox.close();
  expect(toolbox.model.log).toEqual(['started', 'closed']);
});
