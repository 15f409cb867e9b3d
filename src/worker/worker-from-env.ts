import { ANY_CALL, MOST_CALLS, type CallLimits } from '../activities/call-queues.ts';
import { webhookFromEnv } from '../channels/deliveries.ts';
import { retentionFromEnv } from '../data-rights/retention.ts';
import type { WorkerParts } from './start-worker.ts';

/** The parts of a worker that are off, or at their defaults, until the environment names them. */
export function optionalParts(env: NodeJS.ProcessEnv): Pick<WorkerParts, 'webhook' | 'retention' | 'limits'> {
  return { webhook: webhookFromEnv(env), retention: retentionFromEnv(env), limits: callLimits(env) };
}

function callLimits({ TURNKEEP_CALL_LIMITS: text = '' }: NodeJS.ProcessEnv): CallLimits {
  const items = text.split(',').filter((item) => item.trim());
  return new Map(
    items.map((item) => {
      const [, name = ANY_CALL, limit = 0] = /^(?:([^=]*[^=\s])\s*=\s*)?(\d+)$/.exec(item.trim()) ?? [];
      if (Number(limit) >= 1 && Number(limit) <= MOST_CALLS) return [name.toLowerCase(), Number(limit)];
      throw new Error(
        `TURNKEEP_CALL_LIMITS has "${item.trim()}". Each item must be a number from 1 to ${MOST_CALLS}, or NAME=NUMBER.`,
      );
    }),
  );
}
