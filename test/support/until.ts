import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy value that `look` gives. */
export async function until<T>(look: () => T | Promise<T>, timeoutMs = 120_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await look();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${look.toString()}`);
    await sleep(50);
  }
}
