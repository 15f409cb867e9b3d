import type { Logger } from 'pino';
import { exportTraces } from '../../telemetry/export-traces.ts';
import { monitorFromEnv, startMonitor, type Monitored } from '../../telemetry/monitor.ts';
import { processMetrics } from '../../telemetry/metrics.ts';
import type { Defer } from './lifetime.ts';

/**
 * Starts the traces and the monitor that the environment asks for. Called first, they outlast the drain. The process
 * is alive and not ready until it is handed to the function that this resolves to.
 */
export async function observeProcess(
  env: NodeJS.ProcessEnv,
  service: string,
  log: Logger,
  defer: Defer,
): Promise<(started: Monitored) => void> {
  const address = monitorFromEnv(env);
  let monitored: Monitored = { metrics: processMetrics, isReady: () => Promise.resolve(false) };
  defer(await exportTraces(env, service, log));
  if (address) {
    defer(
      await startMonitor(address, { metrics: () => monitored.metrics(), isReady: () => monitored.isReady() }),
    );
  }
  return (started) => void (monitored = started);
}
