import { DefaultLogger, Runtime } from '@temporalio/worker';
import type { Logger } from 'pino';

/** Sends the SDK's warnings to our log, and leaves Ctrl-C to us. Call it once, before any worker starts. */
export function installTemporalRuntime(log: Logger): void {
  Runtime.install({
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    logger: new DefaultLogger('WARN', ({ level, message, meta = {} }) => {
      const { workflowId, activityType, attempt, error } = meta as Record<string, unknown>;
      const cause = error instanceof Error ? error.message : error;
      log[level === 'ERROR' ? 'error' : 'warn'](
        { conversationId: workflowId, activityType, attempt, cause },
        message,
      );
    }),
  });
}
