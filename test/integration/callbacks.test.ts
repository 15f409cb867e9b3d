import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { publicUrl } from '../../src/cli/process/settings.ts';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { SUBMIT } from '../support/loan.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

const DECISION = { applicationId: 'APP-LATER' };
const events = (id: string) =>
  stack.database.query<any>(
    `select message -> 'event' ->> 'kind' as kind, reply -> 'payload' ->> 'value' as said from ce_inbox
     where conversation_id = $1 and message -> 'event' is not null order by turn`,
    [id],
  );
const callbackUrl = async (id: string): Promise<string> =>
  (await stack.database.query<any>('select args from ce_effect where conversation_id = $1', [id]))[0].args
    .notify;

/** A conversation about to confirm a loan whose submit answers later. */
async function confirming(seconds: number, chat = stack.conversation()) {
  await stack.publish((rows) => {
    rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT).args_schema = null;
    const step = rows.ce_mcp_planner[0].plan.steps.find(({ tool }) => tool === SUBMIT);
    step.args.notify = 'callback_url';
    step.await = { seconds, waiting: 'The bank is deciding.', late: 'The bank has not answered.' };
  });
  await chat.reachConfirmation();
  const told = async () => (await until(async () => (await chat.history()).find(({ event }) => event))).reply;
  return { chat, told };
}

async function waiting(seconds: number, given?: ReturnType<Stack['conversation']>) {
  const { chat, told } = await confirming(seconds, given);
  expect((await chat.say('yes')).payload.value).toBe('The bank is deciding.');
  return { chat, told, url: await callbackUrl(chat.id) };
}

it('goes on with the body of the first callback, which needs no key', async () => {
  const { chat, url } = await waiting(3600, stack.conversation('user+1@example:a'));
  const stream = await chat.listen();
  const guarded = await stack.addGateway({ keys: { app: ['app-key'], admin: [] } });
  expect((await http(url.replace(stack.url, guarded), DECISION)).status).toBe(202);
  const repeats = await Promise.all([1, 2, 3].map(() => http(url, { applicationId: 'APP-OTHER' })));
  expect(repeats.map(({ status }) => status)).toEqual([202, 202, 202]);

  const { payload } = (await stream.hears('EVENT_REPLY')).data;
  expect(payload).toMatchObject({
    event: 'callback',
    state: 'COMPLETED',
    payload: { value: expect.stringContaining('APP-LATER') },
  });
  expect(await events(chat.id)).toHaveLength(1);
  expect(stack.bank.applications).toHaveLength(1);
});

it("keeps the signature from the user's app", async () => {
  const { chat, url } = await waiting(3600, stack.conversation('user+2@example:a'));
  const readable = JSON.stringify([
    await chat.say('Hi'),
    await chat.audit(),
    await chat.trace(),
    await chat.history(),
  ]);
  expect(readable).toContain(url.replace(/\w+$/, '[secret]'));
  expect(readable).not.toContain(url.slice(-64));
});

it('refuses a wrong signature as it does an unknown conversation, and a body past the limits', async () => {
  const { chat, url, told } = await waiting(3600);
  const wrong = [
    url.replace(/.$/, (last) => (last === '0' ? '1' : '0')),
    url.slice(0, -1),
    url.replace(chat.id, 'nobody'),
    url.replace(chat.id, '%00'),
  ];
  const answers = await Promise.all(wrong.map((other) => http(other, DECISION)));
  for (const { status, body } of answers) expect([status, body]).toEqual([404, answers[0].body]);
  const bodies = ['{oops', '['.repeat(50_000) + ']'.repeat(50_000), { text: 'x'.repeat(300_000) }];
  expect((await Promise.all(bodies.map((body) => http(url, body)))).map(({ status }) => status)).toEqual([
    400, 400, 413,
  ]);
  expect(await events(chat.id)).toEqual([]);

  await http(url, { applicationId: 'A\0B' });
  expect((await told()).payload.value).toContain('A\uFFFDB');
});

it("takes a callback that overtakes the call's own answer", async () => {
  const { chat, told } = await confirming(3600);
  const held = stack.bank.hold('applications', 'after serving');
  await chat.leave('yes');
  await held.reached;
  await http(await callbackUrl(chat.id), DECISION);
  held.release();
  expect((await told()).state).toBe('COMPLETED');
});

it('shows the reply to a callback in `turnkeep chat`', async ({ onTestFinished }) => {
  const { chat, url } = await waiting(3600);
  const terminal = turnkeep(['chat', '--url', stack.url, '--conversation', chat.id]);
  onTestFinished(async () => void (await terminal.stop()));
  terminal.child.stdin.write('Hi\n');
  await terminal.prints(/\[LOAN_APPLICATION/);
  await http(url, DECISION);
  expect((await terminal.prints(/Application ID: (\S+)\./))[1]).toBe('APP-LATER');
});

it('reads TURNKEEP_PUBLIC_URL with or without a path, and refuses what is no base for one', () => {
  const read = (TURNKEEP_PUBLIC_URL: string) => publicUrl({ TURNKEEP_PUBLIC_URL });
  expect([' HTTPS://Chat.example/ ', 'https://chat.example/bot/', ''].map(read)).toEqual([
    'https://chat.example',
    'https://chat.example/bot',
    undefined,
  ]);
  for (const text of ['chat.example', 'https://me:pw@chat.example', 'https://chat.example?a=1']) {
    expect(() => read(text)).toThrow('TURNKEEP_PUBLIC_URL');
  }
});

it('tells the user at the deadline, once, also across continue-as-new', async () => {
  const given = stack.conversation();
  await stack.client.workflow.start('conversation', {
    workflowId: given.id,
    taskQueue: stack.taskQueue,
    args: [{ turnsPerRun: 1 }],
  });
  const { chat, told } = await waiting(3, given);
  await chat.say('Hi');
  expect((await told()).payload.value).toContain('The bank has not answered.');
  await chat.say('Hi');
  expect(await events(chat.id)).toMatchObject([{ kind: 'timer' }]);
});

it('keeps the deadline of a workflow that was terminated, across a restart', async () => {
  const { chat, told } = await waiting(2);
  await stack.stopWorker();
  await stack.client.workflow.getHandle(chat.id).terminate();
  await stack.startWorker();
  expect((await told()).payload.value).toContain('The bank has not answered.');
  expect(await events(chat.id)).toHaveLength(1);
});

it('honours a callback that came in time while no worker or workflow ran', async () => {
  const { chat, told, url } = await waiting(5);
  await stack.stopWorker();
  await stack.client.workflow.getHandle(chat.id).terminate();
  await http(url, DECISION);
  await until(
    async () =>
      (
        await stack.database.query(
          'select from ce_conversation where conversation_id = $1 and wake_at < now()',
          [chat.id],
        )
      ).length,
  );
  await stack.startWorker();

  expect((await told()).state).toBe('COMPLETED');
  await expect
    .poll(() => events(chat.id), { timeout: 30_000 })
    .toMatchObject([{ kind: 'callback' }, { kind: 'timer', said: '' }]);
  expect(await chat.history()).toHaveLength(4);
  expect((await stack.status(chat.id)).lastReply).toContain('APP-LATER');
});
