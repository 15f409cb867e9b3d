import { proxyActivities } from '@temporalio/workflow';
import type { RetentionActivities, RetentionReport } from './retention-contract.ts';

const { eraseExpired } = proxyActivities<RetentionActivities>({
  startToCloseTimeout: '1 day',
  heartbeatTimeout: '1 minute',
  retry: { maximumAttempts: 5, initialInterval: '10s' },
});

/** One activity does all the batches, so that no conversation's id enters a history that outlives it. */
export function retention(): Promise<RetentionReport> {
  return eraseExpired();
}
