import type { Logger } from 'pino';
import type { TemporalSettings } from '../client/temporal.ts';
import type { Database } from '../store/database.ts';

export interface Retention {
  days: number;
}

export interface RetentionParts {
  database: Database;
  temporal: TemporalSettings;
  retention: Retention | undefined;
  log: Logger;
}

export function retentionFromEnv(_env: NodeJS.ProcessEnv): Retention | undefined {
  return undefined;
}

export function retentionActivities(_parts: RetentionParts): object {
  return {};
}

export function scheduleRetention(_parts: RetentionParts): Promise<void> {
  return Promise.resolve();
}
