import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import type { Running } from '../support/cli.ts';
import { conversationAt } from '../support/conversation.ts';
import { deploy } from '../support/deployment.ts';
import { hasDatabaseServer, NO_POSTGRES, sharedDatabase } from '../support/postgres.ts';
import { STEPS } from '../support/test-bank.ts';

let database: Awaited<ReturnType<typeof sharedDatabase>>;
let deployment: Awaited<ReturnType<typeof deploy>>;
let worker: Running;

beforeAll(async () => {
  if (!hasDatabaseServer)
    return console.warn(`Skipped: killing a worker ${NO_POSTGRES}. Set TEST_DATABASE_URL.`);
  database = await sharedDatabase();
  deployment = await deploy(database.url);
  worker = await deployment.startWorker();
});
afterAll(async () => {
  await deployment?.stop();
  await database?.remove();
});
beforeEach(({ skip }) => {
  skip(!hasDatabaseServer, NO_POSTGRES);
  deployment.bank.forget();
});

it.each([
  ...STEPS.map((step) => [step, 'before serving'] as const),
  ['applications', 'after serving'] as const,
])('completes with one application when the worker is killed during %s, %s', async (step, when) => {
  const { bank, url } = deployment;
  const chat = conversationAt(url);
  await chat.reachConfirmation();
  const held = bank.hold(step, when);
  const yes = await chat.leave('yes');
  await held.reached;
  await worker.stop('SIGKILL');
  const meanwhile = await chat.leave('Hi');
  worker = await deployment.startWorker();

  const reply = await chat.replyTo(yes);
  expect(reply).toMatchObject({ success: true, turn: 3, state: 'COMPLETED' });
  expect(bank.applications).toHaveLength(1);
  expect(reply.payload.value).toContain(bank.applications[0].applicationId);
  expect(bank.steps()).toEqual(STEPS.flatMap((name) => (name === step ? [name, name] : [name])));
  expect((await chat.replyTo(meanwhile)).turn).toBe(4);
});

it('finishes the call in flight when the worker is asked to stop', async () => {
  const { bank, url } = deployment;
  const chat = conversationAt(url);
  await chat.reachConfirmation();
  const held = bank.hold('applications');
  const yes = await chat.leave('yes');
  await held.reached;
  const stopped = worker.stop('SIGTERM');
  held.release();
  expect((await stopped).code).toBe(0);
  worker = await deployment.startWorker();

  expect((await chat.replyTo(yes)).state).toBe('COMPLETED');
  expect(bank.steps()).toEqual(STEPS);
});
