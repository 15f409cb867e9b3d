import { webhookFromEnv } from '../channels/deliveries.ts';
import { retentionFromEnv } from '../data-rights/retention.ts';
import type { WorkerParts } from './start-worker.ts';

/** The parts of a worker that are off until the environment names them. */
export function optionalParts(env: NodeJS.ProcessEnv): Pick<WorkerParts, 'webhook' | 'retention'> {
  return { webhook: webhookFromEnv(env), retention: retentionFromEnv(env) };
}
