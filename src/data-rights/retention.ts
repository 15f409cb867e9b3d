/** Erases idle conversations, once an hour, from a Temporal Schedule. */
import { Context } from '@temporalio/activity';
import { ScheduleAlreadyRunning } from '@temporalio/client';
import type { Logger } from 'pino';
import { TemporalLink, type TemporalSettings } from '../client/temporal.ts';
import type { Database } from '../store/connection/database.ts';
import { deleteIfExpired, expiredConversations } from '../store/operations/erasure.ts';
import { driverError } from '../store/connection/outages.ts';
import { RETENTION_TYPE, type RetentionActivities } from '../workflows/retention-contract.ts';
import { Runs } from './runs.ts';

const BATCH = 100;
const MOST_DAYS = 36_500;
const CREATE_MS = 30_000;
const LOOK_MS = 30_000;

export interface Retention {
  days: number;
}

export interface RetentionParts {
  database: Database;
  temporal: TemporalSettings;
  retention: Retention | undefined;
  log: Logger;
}

export function retentionFromEnv(env: NodeJS.ProcessEnv): Retention | undefined {
  const text = env.TURNKEEP_RETENTION_DAYS?.trim();
  if (!text) return undefined;
  const days = Number(text);
  if (/^\d+$/.test(text) && days >= 1 && days <= MOST_DAYS) return { days };
  throw new Error(
    `TURNKEEP_RETENTION_DAYS is "${text}", and must be a whole number from 1 to ${MOST_DAYS}. ` +
      'Leave it unset to keep every conversation.',
  );
}

/** No conversation's id has a slash. */
export function retentionId({ taskQueue }: Pick<TemporalSettings, 'taskQueue'>): string {
  return `turnkeep/retention/${taskQueue}`;
}

/** The period is the worker's own and not the schedule's, so a worker that has none erases nothing. */
export function retentionActivities({
  database,
  temporal,
  retention,
  log,
}: RetentionParts): RetentionActivities {
  return {
    async eraseExpired() {
      if (!retention) return { erased: 0, days: null };
      const runs = new Runs(temporal);
      try {
        const erased = await eraseAll(database, runs, retention.days);
        log.info({ erased, days: retention.days }, 'Idle conversations were erased');
        return { erased, days: retention.days };
      } catch (error) {
        throw driverError(error);
      } finally {
        await runs.close();
      }
    },
  };
}

/** The runs go first: if this is cut short, the rows still say what is left. A run holds nothing that they lack. */
async function eraseAll(database: Database, runs: Runs, days: number): Promise<number> {
  const context = Context.current();
  let erased = 0;
  for (let after = ''; ;) {
    const batch = await expiredConversations(database, days, { after, limit: BATCH });
    for (const id of batch) {
      context.heartbeat();
      context.cancellationSignal.throwIfAborted();
      for (const runId of await runs.list(id)) await runs.delete(id, runId);
      if (await deleteIfExpired(database, days, id)) erased++;
    }
    if (batch.length < BATCH) return erased;
    after = batch.at(-1)!;
  }
}

/**
 * Creates the schedule, and again whenever it is found missing, as after Temporal has lost its data. Any number of
 * workers may do this at once. Resolves to the function that stops it.
 */
export async function keepRetentionScheduled({
  temporal,
  retention,
  log,
}: RetentionParts): Promise<() => Promise<void>> {
  if (!retention) return () => Promise.resolve();
  const scheduleId = retentionId(temporal);
  const link = new TemporalLink(temporal);
  await createSchedule(link, temporal, false).catch(async (cause: unknown) => {
    await link.close();
    throw new Error(
      `The schedule ${scheduleId}, which TURNKEEP_RETENTION_DAYS needs, could not be created.`,
      { cause },
    );
  });
  async function look(): Promise<void> {
    try {
      if (await createSchedule(link, temporal, true))
        log.warn({ scheduleId }, 'The retention schedule was missing, and has been created again');
    } catch (error) {
      const grpcStatus = (error as { cause?: { code?: number } }).cause?.code;
      log.warn({ scheduleId, grpcStatus }, 'The retention schedule could not be checked');
    }
  }
  const timer = setInterval(() => void look(), LOOK_MS).unref();
  return () => {
    clearInterval(timer);
    return link.close();
  };
}

/** False if it exists. It is then left as it is, paused or retimed. One that is `overdue` runs at once. */
async function createSchedule(
  link: TemporalLink,
  temporal: TemporalSettings,
  overdue: boolean,
): Promise<boolean> {
  const id = retentionId(temporal);
  try {
    await link.call(CREATE_MS, ({ schedule }) =>
      schedule.create({
        scheduleId: id,
        spec: { intervals: [{ every: '1 hour' }], jitter: '5 minutes' },
        policies: { overlap: 'SKIP', catchupWindow: '1 hour' },
        state: { triggerImmediately: overdue },
        action: {
          type: 'startWorkflow',
          workflowType: RETENTION_TYPE,
          workflowId: id,
          taskQueue: temporal.taskQueue,
        },
      }),
    );
    return true;
  } catch (error) {
    if (error instanceof ScheduleAlreadyRunning) return false;
    throw error;
  }
}
