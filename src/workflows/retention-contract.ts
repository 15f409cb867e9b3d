export const RETENTION_TYPE = 'retention';

/** `days` is null where the worker that took the task has no retention period. */
export interface RetentionReport {
  erased: number;
  days: number | null;
}

export interface RetentionActivities {
  eraseExpired(): Promise<RetentionReport>;
}
