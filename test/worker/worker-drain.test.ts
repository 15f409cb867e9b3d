import { expect, it, onTestFinished, vi } from 'vitest';
import { WorkerDrain } from '../../src/worker/worker-drain.ts';

it("gives up on a stopping worker's calls only when the longest has had its time, and a little more", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const drain = new WorkerDrain();
  drain.allow(120_000);
  drain.allow(1000);
  const ended = drain.awaitEnd(new Promise((end) => drain.stopped.addEventListener('abort', () => end())));

  await vi.advanceTimersByTimeAsync(125_000);
  expect(drain.stopped.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(drain.stopped.aborted).toBe(true);
  await ended;
  expect(vi.getTimerCount()).toBe(0);
});
