import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { temporalSettings } from '../../src/client/temporal.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { keepRetentionScheduled, retentionFromEnv, retentionId } from '../../src/data-rights/retention.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { startWorker } from '../../src/worker/start-worker.ts';
import { freePort } from '../support/free-port.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { startTemporal } from '../support/temporal.ts';
import { until } from '../support/until.ts';

const log = pino({ level: 'silent' });
const WAITING = {
  timer: `update ce_conversation set wake_at = now() + interval '1 day' where conversation_id = $1`,
  operator: `update ce_conversation set attention = '[{"kind":"handoff"}]' where conversation_id = $1`,
  message: `update ce_conversation set accepted = 1 where conversation_id = $1`,
  write: `insert into ce_effect (conversation_id, write_key, tool, safety, args, status, turn)
    values ($1, 'k', 'pay', 'once', '{}', 'unknown', 1)`,
  delivery: `insert into ce_outbox (conversation_id, turn) values ($1, 1)`,
};

let stack: Stack;
beforeAll(async () => void (stack = await startStack()));
afterAll(() => stack.stop());

const stored = async () =>
  (await stack.database.query<any>('select conversation_id as id from ce_conversation'))
    .map(({ id }) => id)
    .sort();

/** Has the schedule run now, and gives what its workflow reports. */
async function runNow() {
  const schedule = stack.client.schedule.getHandle(retentionId(stack));
  const { length } = (await schedule.describe()).info.recentActions;
  await schedule.trigger('ALLOW_ALL');
  const { action } = await until(async () => (await schedule.describe()).info.recentActions[length]);
  expect(action.workflow.workflowId).toContain('/');
  return await stack.client.workflow.getHandle(action.workflow.workflowId).result();
}

it.each(['0', '-1', '1.5', '30d', '1e3'])('refuses a period of "%s"', (days) => {
  expect(() => retentionFromEnv({ TURNKEEP_RETENTION_DAYS: days })).toThrow('must be a whole number');
});

it('erases what is idle and waits for nothing, and only while a period is set', async () => {
  const [old, recent] = [stack.conversation(), stack.conversation()];
  await Promise.all([old.say('Hi'), recent.say('Hi')]);
  const others = [...Object.keys(WAITING), ...Array.from({ length: 120 }, () => randomUUID())];
  await stack.database.query(
    'insert into ce_conversation (conversation_id) select json_array_elements_text($1::json)',
    [JSON.stringify(others)],
  );
  for (const [id, statement] of Object.entries(WAITING)) await stack.database.query(statement, [id]);
  await stack.database.query(
    `update ce_conversation set updated_at = now() - interval '1 day' * (case conversation_id when $1 then 29 else 31 end)`,
    [recent.id],
  );
  await expect(stack.client.schedule.getHandle(retentionId(stack)).describe()).rejects.toThrow(/not found/i);

  const env = { TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS, TURNKEEP_TASK_QUEUE: stack.taskQueue };
  const temporal = temporalSettings(env);
  const parts = {
    database: stack.database,
    log,
    retention: retentionFromEnv({ TURNKEEP_RETENTION_DAYS: ' 30 ' }),
  };
  await Promise.all([1, 2, 3, 4].map(async () => (await keepRetentionScheduled({ ...parts, temporal }))()));
  await stack.client.schedule.getHandle(retentionId(stack)).pause();

  expect(await runNow()).toEqual({ erased: 0, days: null });
  expect(await stored()).toHaveLength(127);

  await stack.stopWorker();
  const worker = await startWorker(temporal, {
    ...parts,
    toolbox: await openToolbox((await loadPacks(['seeds/loan'])).packs, {
      env: { LOAN_API_URL: stack.bank.url },
    }),
    model: undefined,
  });
  expect(await runNow().finally(() => worker.stop())).toEqual({ erased: 121, days: 30 });
  expect(await stored()).toEqual([...Object.keys(WAITING), recent.id].sort());
  expect((await stack.client.schedule.getHandle(retentionId(stack)).describe()).state.paused).toBe(true);
  await until(() =>
    stack.client.workflow
      .getHandle(old.id)
      .describe()
      .then(
        () => false,
        () => true,
      ),
  );
  expect((await stack.client.workflow.getHandle(recent.id).describe()).status.name).toBe('RUNNING');
});

it('goes on, and says so, after Temporal has lost its data under a running worker', async () => {
  const port = await freePort();
  let server = await startTemporal(port);
  onTestFinished(() => server.teardown());
  const lines: string[] = [];
  const own = await startStack({
    env: { TEMPORAL_ADDRESS: server.address, TURNKEEP_RETENTION_DAYS: '30' },
    log: pino({ level: 'warn' }, { write: (line) => lines.push(line) }),
  });
  onTestFinished(() => own.stop());
  const [old, recent] = [own.conversation(), own.conversation()];
  await Promise.all([old.say('Hi'), recent.say('Hi')]);

  await server.teardown();
  await own.database.query(
    `update ce_conversation set updated_at = now() - interval '31 days' where conversation_id = $1`,
    [old.id],
  );
  server = await startTemporal(port);

  const left = () => own.database.query('select conversation_id as id from ce_conversation');
  await until(async () => (await left()).length === 1);
  expect(await left()).toEqual([{ id: recent.id }]);
  expect(lines.join('')).toContain('The retention schedule was missing');
});
