// Records the histories that test/integration/replay.test.ts replays. One that exists is kept: it stands for
// conversations that are already running, which a change to the workflow must not break.
import { existsSync, mkdirSync } from 'node:fs';
import { LOAN_TURNS } from '../test/support/conversation.ts';
import { saveHistory } from '../test/support/histories.ts';
import { startStack } from '../test/support/stack.ts';
import { startTemporal } from '../test/support/temporal.ts';

const FOLDER = 'test/fixtures/histories';
const temporal = await startTemporal();
const stack = await startStack({ env: { TEMPORAL_ADDRESS: temporal.address } });
type Chat = ReturnType<typeof stack.conversation>;

const startWith = (chat: Chat, options: object) =>
  stack.client.workflow.start('conversation', {
    workflowId: chat.id,
    taskQueue: stack.taskQueue,
    args: [options],
  });

/** Each may return the id of the run to save. Default: the latest. */
const scenarios: Record<string, (chat: Chat) => Promise<string | void>> = {
  async loan(chat) {
    for (const message of LOAN_TURNS) await chat.say(message);
  },
  async 'failed-tool'(chat) {
    await chat.reachConfirmation();
    stack.bank.fail('fraud', 503, 100);
    await chat.say('yes');
    stack.bank.mend();
    await chat.say('try again');
  },
  async 'direct-signals'(chat) {
    await stack.signal(chat.id, 'not an object');
    await stack.signal(chat.id, { messageId: '1', message: 'Hi' });
    await chat.replyTo('1');
  },
  async backlog(chat) {
    await stack.stopWorker();
    for (let count = 0; count < 25; count++) await chat.leave('Hi');
    await stack.startWorker();
    await chat.say('Hi');
  },
  async 'database-failure'(chat) {
    await chat.say('Hi');
    await stack.database.query('alter table ce_config_active rename to hidden');
    const reply = chat.say('Hi');
    const workflow = stack.client.workflow.getHandle(chat.id);
    while (!(await workflow.describe()).raw.pendingActivities?.length);
    await stack.database.query('alter table hidden rename to ce_config_active');
    await reply;
  },
  async 'continue-as-new'(chat) {
    const { firstExecutionRunId } = await startWith(chat, { turnsPerRun: 2 });
    for (const message of LOAN_TURNS.slice(0, 4)) await chat.say(message);
    return firstExecutionRunId;
  },
  async 'idle-close'(chat) {
    const workflow = await startWith(chat, { idleMs: 1500 });
    await chat.say('Hi');
    await workflow.result();
  },
};

mkdirSync(FOLDER, { recursive: true });
for (const [name, play] of Object.entries(scenarios)) {
  const file = `${FOLDER}/${name}.json`;
  if (existsSync(file)) continue;
  const runId = (await play(stack.conversation(name))) ?? undefined;
  await saveHistory(stack.client, name, file, runId);
}
await stack.stop();
await temporal.teardown();
