import { NativeConnection, Worker } from '@temporalio/worker';
import { createActivities, HEARTBEAT_MS } from '../activities/activities.ts';
import type { Services } from '../activities/services.ts';
import type { TemporalSettings } from '../client/temporal.ts';
import { ConfigCache } from '../config-repo/config-cache.ts';
import { startSweeper } from './sweeper.ts';
import { workflowBundle } from './workflow-bundle.ts';

/** How long a stopping worker lets its calls finish. */
const GRACE_MS = 10_000;

export interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if it stopped by itself. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export async function startWorker(
  temporal: TemporalSettings,
  parts: Omit<Services, 'configs' | 'stopped'>,
): Promise<RunningWorker> {
  const stopped = new AbortController();
  const bundle = await workflowBundle();
  const connection = await NativeConnection.connect(temporal.connection).catch((cause: unknown) => {
    throw new Error(`Temporal does not answer at ${temporal.connection.address}.`, { cause });
  });
  const worker = await Worker.create({
    connection,
    namespace: temporal.namespace,
    taskQueue: temporal.taskQueue,
    workflowBundle: bundle,
    activities: createActivities({
      ...parts,
      configs: new ConfigCache(parts.database),
      stopped: stopped.signal,
      // A pack's own client comes first, and may change when `dev` reloads the pack.
      get model() {
        return parts.toolbox.model ?? parts.model;
      },
    }),
    // With the defaults, a dead worker's conversations would wait 10 to 60 s for another.
    stickyQueueScheduleToStartTimeout: '2s',
    maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    shutdownGraceTime: GRACE_MS,
  });
  const stopSweeper = await startSweeper(parts.database, temporal, parts.log);
  const ended = worker.run().finally(async () => {
    await stopSweeper();
    await connection.close();
  });
  return {
    ended,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      const giveUp = setTimeout(() => stopped.abort(), GRACE_MS);
      await ended.finally(() => clearTimeout(giveUp));
    },
  };
}
