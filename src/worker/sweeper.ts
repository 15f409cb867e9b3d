import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Signaller, type TemporalSettings } from '../client/temporal.ts';
import type { Database } from '../store/connection/database.ts';
import { overdueTimers, raiseTimer } from '../store/turns/events.ts';
import { takeOverdue } from '../store/turns/inbox.ts';
import { faultOf } from '../telemetry/faults.ts';
import type { Presence } from './presence.ts';

const PERIOD_MS = 1000;
const SIGNALS_PER_SWEEP = 100;

export interface Sweeper {
  /** May be called again. */
  stop(): Promise<void>;
}

/**
 * Reports this worker alive, and signals messages that are still unanswered: their first signal may have been
 * lost with a gateway, an outage or a terminated workflow. A timer that its workflow has missed becomes such a
 * message.
 */
export async function startSweeper(
  database: Database,
  temporal: TemporalSettings,
  presence: Presence,
  log: Logger,
): Promise<Sweeper> {
  const signaller = new Signaller(temporal);
  const stopping = new AbortController();

  async function sweep(): Promise<void> {
    // Taking a message lengthens its wait, so none is taken while no signal could get through.
    if (!reachable) await signaller.ping();
    for (const { conversationId, at } of await overdueTimers(database, SIGNALS_PER_SWEEP)) {
      await raiseTimer(database, conversationId, at);
    }
    const overdue = await takeOverdue(database, SIGNALS_PER_SWEEP);
    const sent = await Promise.allSettled(
      overdue.map(({ conversationId, messageId, content, secret }) =>
        content.event || secret
          ? signaller.wake(conversationId)
          : signaller.signal(conversationId, messageId, content.text),
      ),
    );
    reachable = sent.every(({ status }) => status === 'fulfilled');
  }

  async function repeat(what: string, work: () => Promise<void>): Promise<void> {
    let failing = false;
    while (await sleep(PERIOD_MS, true, { signal: stopping.signal }).catch(() => false)) {
      try {
        await work();
        failing = false;
      } catch (error) {
        if (!failing) log.warn({ fault: faultOf(error) }, `${what} failed, and will be tried again`);
        failing = true;
      }
    }
  }

  let reachable = true;
  const report = (): Promise<void> => presence.report();
  await report().catch(async (error: unknown) => {
    await signaller.close();
    throw error;
  });
  const running = Promise.all([repeat('Reporting alive', report), repeat('Sweeping the inbox', sweep)]);
  let stopped: Promise<void> | undefined;
  async function stop(): Promise<void> {
    stopping.abort();
    await running;
    await Promise.allSettled([presence.leave(), signaller.close()]);
  }
  return { stop: () => (stopped ??= stop()) };
}
