import { NativeConnection, type WorkerOptions } from '@temporalio/worker';
import { createActivities, HEARTBEAT_MS } from '../activities/activities.ts';
import { CallQueues, type CallLimits } from '../activities/call-queues.ts';
import { Fitness } from '../activities/fitness.ts';
import type { Services } from '../activities/services.ts';
import { startDeliveries } from '../channels/deliveries.ts';
import type { TemporalSettings } from '../client/temporal.ts';
import { ConfigCache } from '../config-repo/versions/config-cache.ts';
import { keepRetentionScheduled, retentionActivities, type Retention } from '../data-rights/retention.ts';
import { watchAttributes } from './attribute-watch.ts';
import { startPolling } from './polling.ts';
import { Presence } from './presence.ts';
import { startSweeper } from './sweeper.ts';
import { WorkerDrain } from './worker-drain.ts';
import { workflowBundle } from './workflow-bundle.ts';

/** How long a stopping worker goes on with work that no turn waits for. */
const GRACE_MS = 10_000;
/** Each tool's own limit and queue bound its calls. These are enough for 80 tools to fill both, at the defaults. */
const ACTIVITY_SLOTS = 10_000;

export interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if it stopped by itself. */
  ended: Promise<void>;
  /** What it lacks of the code and connections without which no worker may run the active version. */
  lacks(): string[];
  /** Whether it can take turns, and has lately reached the database. */
  isReady(): Promise<boolean>;
  /** Takes no more work, and resolves when the calls in hand have ended. */
  stop(): Promise<void>;
}

export type WorkerParts = Omit<
  Services,
  'configs' | 'fitness' | 'queues' | 'allow' | 'stopped' | 'replied' | 'searchable'
> & {
  retention?: Retention;
  limits?: CallLimits;
};

export async function startWorker(temporal: TemporalSettings, parts: WorkerParts): Promise<RunningWorker> {
  const drain = new WorkerDrain();
  const bundle = await workflowBundle();
  const connection = await NativeConnection.connect(temporal.connection).catch((cause: unknown) => {
    throw new Error(`Temporal does not answer at ${temporal.connection.address}.`, { cause });
  });
  const { database, webhook, log } = parts;
  const retaining = { database, temporal, log, retention: parts.retention };
  const stopRetaining = await keepRetentionScheduled(retaining).catch(after(() => connection.close()));
  const disconnect = (): Promise<void> => stopRetaining().then(() => connection.close());
  const fitness = new Fitness(database, parts.toolbox);
  const presence = new Presence(database, fitness, log);
  const sweeper = await startSweeper(database, temporal, presence, log).catch(after(disconnect));
  const attributes = await watchAttributes(temporal);
  const deliveries = webhook && startDeliveries(database, webhook, log);
  const release = async (): Promise<void> => {
    await Promise.all([sweeper.stop(), attributes.stop(), deliveries?.stop()]);
    await disconnect();
  };
  const options: WorkerOptions = {
    connection,
    namespace: temporal.namespace,
    taskQueue: temporal.taskQueue,
    workflowBundle: bundle,
    dataConverter: temporal.dataConverter,
    activities: {
      ...retentionActivities(retaining),
      ...createActivities({
        ...parts,
        fitness,
        queues: new CallQueues(parts.limits),
        searchable: attributes.areUsable,
        replied: deliveries?.replied,
        configs: new ConfigCache(parts.database),
        allow: drain.allow,
        stopped: drain.stopped,
        // A pack's own client comes first, and may change when `dev` reloads the pack.
        get model() {
          return parts.toolbox.model ?? parts.model;
        },
      }),
    },
    // With the defaults, a dead worker's conversations would wait 10 to 60 s for another.
    stickyQueueScheduleToStartTimeout: '2s',
    maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    shutdownGraceTime: GRACE_MS,
    // The default grows with the machine's memory, and took a worker past 1 GB. Any other is replayed when it speaks.
    maxCachedWorkflows: 1500,
    maxConcurrentActivityTaskExecutions: ACTIVITY_SLOTS,
  };
  const polling = await startPolling(options, presence).catch(after(release));
  const ended = polling.ended.finally(release);
  return {
    ended,
    lacks: () => presence.verdict.barring,
    isReady: () => Promise.resolve(presence.isCounted && polling.isSound()),
    async stop() {
      log.info({ activities: polling.activities() }, 'The worker is draining');
      polling.stop();
      await Promise.all([sweeper.stop(), drain.awaitEnd(ended)]);
      log.info('The worker has stopped');
    },
  };
}

/** A start that fails must leave nothing behind that keeps a host's process alive. */
function after(cleanUp: () => Promise<void>): (error: unknown) => Promise<never> {
  return async (error) => {
    await cleanUp();
    throw error;
  };
}
