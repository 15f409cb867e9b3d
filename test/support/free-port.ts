import { randomInt } from 'node:crypto';
import { requireFreePort } from '../../src/cli/dev/ports.ts';

/** A free port, with the one 1000 higher free too. It is below the range that outgoing connections draw from. */
export async function freePort(): Promise<number> {
  const port = randomInt(15_000, 30_000);
  try {
    for (const candidate of [port, port + 1000]) await requireFreePort('127.0.0.1', candidate, 'PORT');
    return port;
  } catch {
    return freePort();
  }
}
