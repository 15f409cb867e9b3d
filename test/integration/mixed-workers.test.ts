import { pino } from 'pino';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { loadChecked } from '../../src/cli/checked-packs.ts';
import { temporalSettings } from '../../src/client/temporal.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { applyRows, publishTables, rollBack } from '../../src/config-repo/versions/publish.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { startWorker } from '../../src/worker/start-worker.ts';
import { http } from '../support/conversation.ts';
import { writePack } from '../support/in-memory.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

/** Pays through a handler, which notes each payment. */
function paymentsPack(code = '') {
  const steps = [
    { collect: 'amount', type: 'integer', ask: 'How much?' },
    { confirm: 'Pay {{amount}}?' },
    { call: 'sent', tool: 'pay', args: { amount: 'amount' } },
    { say: 'Paid.' },
  ];
  const scope = { intent_code: 'PAY', state_code: 'ANY' };
  return writePack({
    'pack.yaml': {
      flows: { PAY: { description: 'Pay', match: '\\bpay\\b', steps } },
      ce_mcp_tool: [{ tool_code: 'pay', tool_group: 'PAY', ...scope, retry_policy: { maxAttempts: 1 } }],
    },
    'extensions.ts': `export default {
      toolGroups: { PAY: ({ amount }) => void globalThis.payments.push(amount) },
      ${code}
    };`,
  });
}

const older = () => paymentsPack();
const guarded = () => paymentsPack('authorize: { pay: ({ args }) => args.amount <= 100 },');
const payments: number[] = ((globalThis as any).payments = []);
beforeEach(() => void (payments.length = 0));

/** A gateway and a database, with no worker yet. */
async function startSite() {
  const stack = await startStack({ packs: [older()], publish: false });
  await stack.stopWorker();
  await stack.database.query('delete from ce_worker');
  const workers = [];
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    await stack.stop();
  });
  const { database, taskQueue } = stack;
  const temporal = temporalSettings({
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    TURNKEEP_TASK_QUEUE: taskQueue,
  });
  async function confirming(amount: number) {
    const chat = stack.conversation();
    await chat.say('I want to pay');
    expect((await chat.say(`${amount}`)).payload.value).toContain(`Pay ${amount}?`);
    return chat;
  }
  return {
    ...stack,
    confirming,
    pay: async (amount: number) => (await (await confirming(amount)).say('yes')).payload.value,
    isReady: async () => (await http(`${stack.url}/readyz`)).status === 200,
    /** With no record, it is as the first release stored it. */
    async publish(pack: string, { recorded = true } = {}) {
      const { rows, needs } = await loadChecked([pack]);
      return await applyRows(database, rows, { needs: recorded ? needs : undefined });
    },
    async worker(...paths: string[]) {
      const toolbox = await openToolbox(paths.length > 0 ? (await loadPacks(paths)).packs : [], { env: {} });
      const logged = [];
      const log = pino({ level: 'warn' }, { write: (line) => void logged.push(JSON.parse(line)) });
      const worker = await startWorker(temporal, { database, toolbox, model: undefined, log });
      workers.push(worker);
      return { ...worker, logged, toolbox };
    },
  };
}

describe.each([true, false])('where the version records its needs: %s', (recorded) => {
  it('makes no forbidden payment and fails no other, with an older worker and a bare one in the pool', async () => {
    const site = await startSite();
    await site.publish(guarded(), { recorded });
    await site.worker(guarded());
    const [old] = [await site.worker(older()), await site.worker()];

    const amounts = Array.from({ length: 20 }, (_, index) => 91 + index);
    const replies = await Promise.all(amounts.map(site.pay));
    expect(replies).toEqual(
      amounts.map((amount) => (amount <= 100 ? 'Paid.' : expect.stringContaining('not allowed'))),
    );
    expect(payments.toSorted((a, b) => a - b)).toEqual(amounts.slice(0, 10));
    expect(old.logged).toMatchObject([{ lacks: ['authorize:pay'], msg: expect.stringContaining('leaves') }]);
  });

  it('is not ready with only a worker that has no packs, and keeps the message for one that has them', async () => {
    const site = await startSite();
    await site.publish(guarded(), { recorded });
    const bare = await site.worker();
    const chat = site.conversation();
    const message = await chat.leave('I want to pay');
    expect([await bare.isReady(), await site.isReady()]).toEqual([false, false]);

    await site.worker(guarded());
    expect((await chat.replyTo(message)).payload.value).toBe('How much?');
    expect(await site.isReady()).toBe(true);
  });
});

it('stops taking turns at a publish that needs more, even in mid-conversation, and goes on at a rollback', async () => {
  const site = await startSite();
  await site.publish(older());
  const old = await site.worker(older());
  const chat = await site.confirming(500);

  expect(await site.publish(guarded())).toEqual({ version: 2, changed: true, lacking: ['authorize:pay'] });
  const yes = await chat.leave('yes');
  await until(async () => !(await old.isReady()) && !(await site.isReady()));
  expect(await (await fetch(`${site.url}/metrics`)).text()).toContain('turnkeep_workers_lacking 1');
  expect(payments).toEqual([]);

  expect(await rollBack(site.database)).toEqual({ version: 3, changed: true, from: 1 });
  expect((await chat.replyTo(yes)).payload.value).toBe('Paid.');
  expect(await old.isReady()).toBe(true);
});

it('keeps the needs of the active version when the tables are published without their code', async () => {
  const site = await startSite();
  await site.publish(guarded());
  await site.database.query(`update ce_intent set description = 'Edited'`);
  await publishTables(site.database);

  const { versions } = (await http(`${site.url}/api/v1/admin/config/versions`)).body;
  expect(versions[0]).toMatchObject({ version: 2, needs: ['authorize:pay', 'toolGroup:pay'] });
});

it("leaves a run to the worker with its version's hook, and refuses its call once that hook is retired", async () => {
  const site = await startSite();
  await site.publish(guarded());
  const retiring = await site.worker(guarded());
  const chats = await Promise.all([1, 2, 3, 4, 5, 6, 7].map(site.confirming));
  await site.publish(older());
  await site.worker(older());

  const last = chats.pop();
  for (const reply of await Promise.all(chats.map((chat) => chat.say('yes'))))
    expect(reply.payload.value).toBe('Paid.');
  await retiring.stop();
  expect((await last.say('yes')).payload.value).toContain('not allowed');
  expect(await site.pay(500)).toBe('Paid.');
  expect(payments.toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 500]);
});

it('refuses, on a version with no record, a call whose hook only a worker that has just stopped had', async () => {
  const site = await startSite();
  await site.publish(guarded(), { recorded: false });
  await (await site.worker(guarded())).stop();
  await site.worker(older());

  expect(await site.pay(500)).toContain('not allowed');
  expect(payments).toEqual([]);
});
