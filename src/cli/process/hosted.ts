import type { Defer } from './lifetime.ts';

export interface Stoppable {
  /** Lets work in flight finish, then closes all that was opened. A second call waits for the first. */
  stop(this: void): Promise<void>;
}

/** Runs a command's start-up inside another program, which keeps its signals and its exit to itself. */
export async function hosted<T extends object>(open: (defer: Defer) => Promise<T>): Promise<T & Stoppable> {
  const cleanUps: (() => unknown)[] = [];
  async function cleanUp(): Promise<void> {
    const errors: unknown[] = [];
    for (const step of cleanUps.toReversed()) {
      try {
        await step();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'Turnkeep did not stop cleanly.');
  }

  let stopping: Promise<void> | undefined;
  try {
    return { ...(await open((step) => cleanUps.push(step))), stop: () => (stopping ??= cleanUp()) };
  } catch (error) {
    // The reason why it could not start matters more.
    await cleanUp().catch(() => {});
    throw error;
  }
}
