import { once } from 'node:events';
import { createServer } from 'node:net';

/** Fails at once, with the variable to change, rather than after the rest of the stack has started. */
export async function requireFreePort(host: string, port: number, variable: string): Promise<void> {
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problem = code === 'EADDRINUSE' ? 'is taken by another program' : `cannot be used (${code})`;
    throw new Error(`Port ${port} on ${host} ${problem}. Set ${variable} to another.`, { cause });
  }
  await once(server.close(), 'close');
}
