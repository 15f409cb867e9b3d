import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import type { ConversationClient } from '../../client/conversation-client.ts';

export interface DrainSettings {
  /** How long a stopping gateway says "not ready" and still serves, while its load balancer notices. Default: 0. */
  drainDelayMs?: number;
  /** How long it then waits for the requests in hand. Default: 30 s, which is as long as any waits for a reply. */
  drainMs?: number;
}

/** Time for those who still wait to be told that their message is pending. */
const LAST_ANSWERS_MS = 2000;

export interface Drain {
  hasBegun(): boolean;
  /** Resolves when the gateway has stopped. It may be called again. */
  run(): Promise<void>;
}

export function prepareDrain(
  app: FastifyInstance,
  client: ConversationClient,
  { drainDelayMs = 0, drainMs = 30_000 }: DrainSettings,
): Drain {
  let draining: Promise<void> | undefined;
  // Callers move their connections away one answer at a time, and none is left to hold the server open.
  app.addHook('onSend', (_request, reply, body, done) => {
    if (draining) void reply.header('connection', 'close');
    done(null, body);
  });

  async function drain(): Promise<void> {
    await sleep(drainDelayMs);
    const closed = app.close();
    await Promise.race([closed, sleep(drainMs, undefined, { ref: false })]);
    const cutOff = setTimeout(() => app.server.closeAllConnections(), LAST_ANSWERS_MS);
    await Promise.all([client.close(), closed]).finally(() => clearTimeout(cutOff));
  }
  return { hasBegun: () => draining !== undefined, run: () => (draining ??= drain()) };
}
