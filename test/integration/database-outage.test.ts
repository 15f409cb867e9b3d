import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { conversationAt, http } from '../support/conversation.ts';
import { canStartPostgres, NO_POSTGRES, startPostgres } from '../support/postgres.ts';
import { startStack } from '../support/stack.ts';

const OUTAGE_MS = 30_000;

it('loses no message and repeats no call when PostgreSQL stops for 30 s', async ({ skip }) => {
  if (!canStartPostgres) console.warn(`Skipped: stopping the database ${NO_POSTGRES}.`);
  skip(!canStartPostgres, NO_POSTGRES);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.remove());
  const database = await openDatabase(postgres.url);
  await migrate(database);
  const stack = await startStack({ database });
  onTestFinished(() => stack.stop());

  const [writing, reading, idle] = [stack.conversation(), stack.conversation(), stack.conversation()];
  for (const chat of [writing, reading, idle]) await chat.reachConfirmation();
  const write = stack.bank.hold('applications', 'after serving');
  const written = writing.say('yes');
  await write.reached;
  const read = stack.bank.hold('fraud');
  const checked = reading.say('yes');
  await read.reached;
  const queued = await reading.leave('Hi');

  await postgres.stop();
  write.release();
  read.release();
  await stack.signal(idle.id, { messageId: 'signalled', message: 'Change amount to 50000' });
  const startedMeanwhile = conversationAt(await stack.addGateway());
  for (const chat of [idle, startedMeanwhile]) {
    expect(await chat.post({ message: 'Hi' })).toMatchObject({
      status: 503,
      body: { errorCode: 'UNAVAILABLE' },
    });
  }
  expect((await http(`${stack.url}/readyz`)).body.checks.database).toBe(false);
  await sleep(OUTAGE_MS);
  await postgres.start();

  expect([(await written).state, (await checked).state]).toEqual(['COMPLETED', 'COMPLETED']);
  expect((await reading.replyTo(queued)).turn).toBe(4);
  expect((await idle.replyTo('signalled')).turn).toBe(3);
  expect((await startedMeanwhile.say('Hi')).turn).toBe(1);
  expect(stack.bank.applications).toHaveLength(2);
  expect(stack.bank.calls).toHaveLength(8);
});
