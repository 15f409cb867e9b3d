import { ApplicationFailure, IllegalStateError } from '@temporalio/common';
import { DefaultLogger, Runtime, type LogEntry } from '@temporalio/worker';
import type { Logger } from 'pino';
import { faultOf } from '../../telemetry/faults.ts';

/** A failed attempt at one of these has a line of its own, which names the turn. */
const EFFECTS = ['callModel', 'callTool', 'runTask', 'runAfterwards'];

/** Sends the SDK's warnings to our log, and leaves Ctrl-C to us. A runtime that is there already is kept. */
export function installTemporalRuntime(log: Logger): void {
  try {
    Runtime.install({
      shutdownSignals: [],
      telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
      logger: new DefaultLogger('WARN', (entry) => forward(log, entry)),
    });
  } catch (error) {
    if (!(error instanceof IllegalStateError)) throw error;
  }
}

/** The SDK quotes errors and payloads, both in its fields and after a message's first words. */
function forward(log: Logger, { level, message, meta = {} }: LogEntry): void {
  const { workflowId, activityType, attempt, error } = meta as Record<string, unknown>;
  if (error instanceof ApplicationFailure && EFFECTS.includes(activityType as string)) return;
  log[level === 'ERROR' ? 'error' : 'warn'](
    {
      source: 'temporal',
      conversationId: workflowId,
      activityType,
      attempt,
      fault: error instanceof Error ? faultOf(error) : undefined,
      grpcStatus: typeof error === 'string' ? /^Status \{ code: (\w+)/.exec(error)?.[1] : undefined,
    },
    message.split(/[:{(["'`\n]/)[0]!.trim(),
  );
}
