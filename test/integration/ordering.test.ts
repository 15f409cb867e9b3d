import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { conversationAt, http } from '../support/conversation.ts';
import { freePort } from '../support/free-port.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { STEPS } from '../support/test-bank.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const runOf = async (id: string) => (await stack.client.workflow.getHandle(id).describe()).runId;
const startWith = (workflowId: string, options: object) =>
  stack.client.workflow.start('conversation', { workflowId, taskQueue: stack.taskQueue, args: [options] });

describe('messages', () => {
  it('numbers fifty sent at once through two gateways 1 to 50', async () => {
    const first = stack.conversation();
    const second = conversationAt(await stack.addGateway(), first.id);
    const replies = await Promise.all(upTo(50).map((n) => (n % 2 ? first : second).say('Hi')));

    expect(replies.map(({ turn }) => turn).sort((a, b) => a - b)).toEqual(upTo(50));
    const inputs = (await first.audit()).filter(({ stage }) => stage === 'USER_INPUT');
    expect(inputs.map(({ turn }) => turn)).toEqual(upTo(50));
  });

  it('gives one turn and equal replies to a repeated messageId, also across continue-as-new', async () => {
    const chat = stack.conversation();
    const repeat = () => chat.say('I need a loan', { messageId: 'the one' });
    const [reply, ...others] = await Promise.all([repeat(), repeat(), repeat()]);
    expect(others).toEqual([reply, reply]);

    const firstRun = await runOf(chat.id);
    let sent = 1;
    const steadyTraffic = async () => {
      while ((await runOf(chat.id)) === firstRun) {
        expect(++sent).toBeLessThan(600);
        await chat.say('Hi');
      }
    };
    await Promise.all(upTo(8).map(steadyTraffic));

    expect(await repeat()).toEqual(reply);
    await stack.signal(chat.id, { messageId: 'the one', message: 'I need a loan' });
    expect((await chat.post({ message: 'I need a loan' }, { 'idempotency-key': 'the one' })).body).toEqual(
      reply,
    );
    expect((await chat.say('Hi')).turn).toBe(sent + 1);
    expect((await stack.status(chat.id)).rejected).toEqual([]);
  });

  it('keeps the order of direct signals through many continue-as-news', async () => {
    const chat = stack.conversation();
    const { firstExecutionRunId } = await startWith(chat.id, { turnsPerRun: 8 });
    for (const n of upTo(30)) await stack.signal(chat.id, { messageId: `${n}`, message: 'Hi' });

    for (const n of upTo(30)) expect((await chat.replyTo(`${n}`)).turn).toBe(n);
    expect(await runOf(chat.id)).not.toBe(firstExecutionRunId);
  });

  it('takes exactly 100 unanswered ones while no worker runs, and answers them when one starts', async () => {
    const chat = stack.conversation();
    await stack.stopWorker();
    const leave = (n) => chat.post({ message: 'Hi', messageId: `m/${n}` }, { prefer: 'respond-async' });
    const answers = await Promise.all(upTo(110).map(leave));
    const accepted = answers.filter(({ status }) => status === 202);
    const location = stack.url + accepted[0].headers.get('location');

    expect(accepted).toHaveLength(100);
    expect(answers.filter(({ body }) => body.errorCode === 'TOO_MANY_UNANSWERED')).toHaveLength(10);
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(10);
    expect((await leave(answers.indexOf(accepted[0]) + 1)).status).toBe(202);
    expect(await http(location)).toMatchObject({ status: 202, body: { payload: { type: 'TEXT' } } });
    expect(await http(`${stack.url}/readyz`)).toMatchObject({
      status: 503,
      body: { checks: { worker: false } },
    });

    await stack.startWorker();
    for (const { body } of accepted) expect((await chat.replyTo(body.messageId)).turn).toBe(body.turn);
    expect((await http(location)).status).toBe(200);
    expect((await http(`${stack.url}/readyz`)).status).toBe(200);
  });

  it('accepts and answers one whose gateway cannot reach Temporal', async () => {
    const url = await stack.addGateway({ address: `127.0.0.1:${await freePort()}` });

    expect(await conversationAt(url).say('Hi')).toMatchObject({ success: true, turn: 1 });
    expect((await http(`${url}/readyz`)).body.checks.temporal).toBe(false);
  });
});

describe('the workflow', () => {
  it('closes when idle, and the next message goes on where it was', async () => {
    const chat = stack.conversation();
    await chat.say('I need a loan');
    await stack.client.workflow.getHandle(chat.id).terminate();
    await (await startWith(chat.id, { idleMs: 300 })).result();

    await chat.say('customer id 1234, 35000, 24 months');
    expect(await chat.say('yes')).toMatchObject({ turn: 3, state: 'COMPLETED' });
  });

  const reset = async (workflowId: string, pick: (ids: any[]) => any) => {
    const { events } = await stack.client.workflow.getHandle(workflowId).fetchHistory();
    const tasks = events!.filter((event) => event.workflowTaskCompletedEventAttributes);
    await stack.client.workflowService.resetWorkflowExecution({
      namespace: 'default',
      workflowExecution: { workflowId, runId: await runOf(workflowId) },
      workflowTaskFinishEventId: pick(tasks.map(({ eventId }) => eventId)),
      requestId: crypto.randomUUID(),
    });
  };
  const upsets = {
    terminated: (id: string) => stack.client.workflow.getHandle(id).terminate(),
    cancelled: (id: string) => stack.client.workflow.getHandle(id).cancel(),
    'reset to its start': (id: string) => reset(id, (ids) => ids[0]),
    'reset by one task': (id: string) => reset(id, (ids) => ids.at(-1)),
  };

  it.each(Object.keys(upsets).flatMap((upset) => ['debt', 'applications'].map((step) => [upset, step])))(
    'loses no message and repeats no write when it is %s during %s',
    async (upset, step) => {
      const chat = stack.conversation();
      await chat.reachConfirmation();
      const held = stack.bank.hold(step, 'after serving');
      const yes = await chat.leave('yes');
      await held.reached;
      const waiting = await chat.leave('Hi');
      await upsets[upset](chat.id);
      held.release();

      expect(await chat.replyTo(yes)).toMatchObject({ turn: 3, state: 'COMPLETED' });
      expect((await chat.replyTo(waiting)).turn).toBe(4);
      expect(stack.bank.applications).toHaveLength(1);
      expect(stack.bank.steps().filter((name) => name !== step)).toEqual(
        STEPS.filter((name) => name !== step),
      );
    },
  );

  it('calls nothing when it is reset into a turn that has finished', async () => {
    const chat = stack.conversation();
    await chat.reachConfirmation();
    await chat.say('yes');
    for (const back of [1, 2, 3]) {
      await reset(chat.id, (ids) => ids.at(-back));
      await until(async () => (await stack.status(chat.id)).state === 'COMPLETED');
    }

    expect((await chat.say('Hi')).turn).toBe(4);
    expect(stack.bank.steps()).toEqual(STEPS);
  });
});

it('takes no yes to a turn that does not exist, such as one that a restore has lost', async () => {
  const chat = stack.conversation();
  await chat.reachConfirmation();
  expect((await chat.say('yes', { inReplyTo: 7 })).payload.value).toMatch(/ask again.*Proceed\?$/);
});
