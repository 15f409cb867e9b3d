import { defaultPayloadConverter } from '@temporalio/common';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { SearchAttributes } from '../../src/client/search-attributes.ts';
import { temporalSettings } from '../../src/client/temporal.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { startTemporal } from '../support/temporal.ts';
import { until } from '../support/until.ts';

// Attributes belong to a namespace, so this file has a server of its own.
let server: Awaited<ReturnType<typeof startTemporal>>;
let stack: Stack;
beforeAll(async () => {
  server = await startTemporal();
  stack = await startStack({
    packs: ['seeds/loan', 'test/packs/wire'],
    env: { TEMPORAL_ADDRESS: server.address },
  });
}, 90_000);
afterAll(async () => {
  await stack.stop();
  await server.teardown();
});

const eventsOf = async (id: string) => {
  await stack.status(id);
  return (await stack.client.workflow.getHandle(id).fetchHistory()).events!;
};
const upserts = async (id: string) =>
  (await eventsOf(id)).filter((event) => event.upsertWorkflowSearchAttributesEventAttributes).length;
const detailsOf = async (id: string) =>
  (await stack.client.workflow.getHandle(id).query<any>('__temporal_workflow_metadata')).currentDetails;
const finds = (id: string, query: string) =>
  until(async () => (await stack.client.workflow.count(`WorkflowId = '${id}' AND ${query}`)).count === 1);

it('tells the story of a loan in a namespace that has no search attributes', async () => {
  const chat = stack.conversation();
  for (const message of LOAN_TURNS.slice(0, 4)) await chat.say(message);
  expect(await detailsOf(chat.id)).toBe(
    "`LOAN_APPLICATION` is in state `CONFIRMATION`, after turn 4, on configuration version 1.\n\nWaiting for the user's confirmation.",
  );
  const held = stack.bank.hold('fraud');
  const reply = chat.say(LOAN_TURNS[4]);
  await held.reached;
  expect(await detailsOf(chat.id)).toContain('Waiting for `loan.credit.fraud.check`.');
  held.release();
  expect((await reply).state).toBe('COMPLETED');

  const events = await eventsOf(chat.id);
  const summaries = events
    .filter(
      (event) =>
        event.activityTaskScheduledEventAttributes ??
        event.timerStartedEventAttributes ??
        event.markerRecordedEventAttributes,
    )
    .map((event) => defaultPayloadConverter.fromPayload(event.userMetadata!.summary!));
  expect([...new Set(summaries)]).toEqual([
    'take a turn',
    'close when idle',
    'reminder, expiry or deadline',
    'tool loan.credit.rating.check',
    'go on with the turn',
    'tool loan.credit.fraud.check',
    'tool loan.debt.credit.summary',
    'tool loan.application.submit',
  ]);
  expect(await upserts(chat.id)).toBe(0);
});

it.runIf(hasDatabaseServer)(
  'has migrate register them, or go on without',
  async () => {
    const database = await sharedDatabase();
    const migrate = (env: object) =>
      turnkeep(['migrate'], { DATABASE_URL: database.url, TEMPORAL_ADDRESS: server.address, ...env }).ended;
    try {
      expect(await migrate({ TEMPORAL_NAMESPACE: 'absent' })).toEqual({
        code: 0,
        output: expect.stringContaining('Everything else works without them'),
      });
      expect((await migrate({})).output).toContain('Registered in Temporal: TurnkeepIntent, TurnkeepState');
      expect(await migrate({})).toEqual({ code: 0, output: 'The database is up to date.\n' });
    } finally {
      await database.remove();
    }
  },
  120_000,
);

it('sets them when they change, and only then', async () => {
  const attributes = new SearchAttributes(temporalSettings({ TEMPORAL_ADDRESS: server.address }));
  await attributes.register();
  await until(() => attributes.areUsable());
  await attributes.close();
  await stack.stopWorker();
  await stack.startWorker();

  const chat = stack.conversation();
  await chat.reachConfirmation();
  await finds(
    chat.id,
    "TurnkeepIntent = 'LOAN_APPLICATION' AND TurnkeepState = 'CONFIRMATION' AND TurnkeepConfigVersion = 1 AND TurnkeepNeedsAttention = false",
  );
  const before = (await eventsOf(chat.id)).length;
  await chat.say(LOAN_TURNS[3]);
  expect((await eventsOf(chat.id)).length - before).toBe(5);

  await chat.say('talk to a human');
  await finds(chat.id, 'TurnkeepNeedsAttention = true');
  expect(await detailsOf(chat.id)).toContain('Waiting for an operator');
  await chat.say('cancel');
  await finds(chat.id, 'TurnkeepNeedsAttention = false');
}, 60_000);

it('needs attention until an unknown write is settled, even after a reset', async () => {
  const chat = stack.conversation();
  await chat.reachConfirmation();
  stack.bank.fail('applications', 500, 100);
  await chat.say('yes');
  stack.bank.mend();
  await chat.say('/reset');
  await finds(chat.id, "TurnkeepNeedsAttention = true AND TurnkeepIntent = 'UNKNOWN'");

  const outcomes = `${stack.url}/api/v1/admin/outcomes`;
  const [{ writeKey }] = (await http(`${outcomes}?conversationId=${chat.id}`)).body;
  await http(`${outcomes}/settle`, { conversationId: chat.id, writeKey, outcome: 'failed' });
  await finds(chat.id, 'TurnkeepNeedsAttention = false');
}, 60_000);
