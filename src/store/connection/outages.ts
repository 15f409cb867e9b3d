import { setTimeout as sleep } from 'node:timers/promises';

/** SQLSTATEs for a lost connection, a serialisation failure, exhausted resources, a shutdown or a standby. */
const SERVER = /^((08|40|53|57|58)...|55P03|25006)$/;
/** Node's socket errors, and the driver's own. */
const CONNECTION = /^(E[A-Z]+|EAI_AGAIN|CONNECT(ION)?_[A-Z]+|(QUEUE|QUERY)_TIMEOUT)$/;

/** A connection was half-open, and has been replaced. The statement may have run. */
export const SILENT = 'CONNECTION_SILENT';

/** The driver's error. Drizzle's wrapper quotes the statement's parameters, which must stay out of logs. */
export function driverError(error: unknown): Error & { code?: unknown } {
  if (!(error instanceof Error)) return new Error(String(error));
  return 'params' in error && error.cause ? driverError(error.cause) : error;
}

/** Whether the same statement may succeed later. */
export function isOutage(error: unknown): boolean {
  const { code } = driverError(error);
  return typeof code === 'string' && (SERVER.test(code) || CONNECTION.test(code));
}

export function wentSilent(error: unknown): boolean {
  return driverError(error).code === SILENT;
}

export function isLockTimeout(error: unknown): boolean {
  return driverError(error).code === '55P03';
}

export function isUniqueViolation(error: unknown): boolean {
  return driverError(error).code === '23505';
}

/** Gives up after so long. It is much cheaper than `AbortSignal.timeout`, which matters once a message. */
export function within(ms: number): { readonly aborted: boolean } {
  const deadline = performance.now() + ms;
  return {
    get aborted() {
      return performance.now() >= deadline;
    },
  };
}

/** Repeats `statement` through an outage, until `signal` aborts. It must be safe to run twice. */
export async function throughOutage<T>(
  signal: Pick<AbortSignal, 'aborted'>,
  statement: () => Promise<T>,
): Promise<T> {
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, 1000)) {
    try {
      return await statement();
    } catch (error) {
      if (!isOutage(error) || signal.aborted) throw driverError(error);
    }
    await sleep(pauseMs);
  }
}
