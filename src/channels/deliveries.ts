/** Sends the outbox to the webhook. Any number of workers may do so at once. */
import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import type { Database } from '../store/connection/database.ts';
import { throughOutage } from '../store/connection/outages.ts';
import { claimReplies, markDelivered, markFailed, type ClaimedReply } from '../store/operations/outbox.ts';
import { faultOf } from '../telemetry/faults.ts';
import { post, type Webhook } from './webhook.ts';

export { webhookFromEnv, type Webhook } from './webhook.ts';

const POLL_MS = 500;
const AT_ONCE = 128;
/** The lease outlasts an attempt by this much, which is the time there is to record its outcome. */
const RECORD_MS = 5000;
const GRACE_MS = 3000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 300_000;
/** From this attempt on, a failure is logged as an error: about six minutes after the first. */
const STUCK_AFTER = 10;

export interface Deliveries {
  /** Says that a reply was committed, so that it need not wait for the poll. */
  replied(this: void, conversationId: string): void;
  stop(): Promise<void>;
}

export function startDeliveries(database: Database, webhook: Webhook, log: Logger): Deliveries {
  const underWay = new Set<Promise<void>>();
  const stopped = new AbortController();
  setMaxListeners(AT_ONCE, stopped.signal);
  let stopping = false;
  let wake = (): void => {};

  async function deliver(claimed: ClaimedReply): Promise<void> {
    const { conversationId, turn, attempts } = claimed;
    try {
      const refused = await post(webhook, claimed, stopped.signal);
      if (refused) {
        log[attempts < STUCK_AFTER ? 'warn' : 'error'](
          { conversationId, turn, attempts, cause: refused.error },
          'The webhook did not take a reply, which will be sent again',
        );
      }
      await throughOutage(AbortSignal.timeout(RECORD_MS), () =>
        refused
          ? markFailed(database, claimed, refused.error, pauseAfter(attempts, refused.retryAfterMs))
          : markDelivered(database, claimed),
      );
    } catch (error) {
      log.warn(
        { conversationId, turn, fault: faultOf(error) },
        'A delivery was not recorded, and will be made again',
      );
    }
  }

  async function claimAndSend(): Promise<void> {
    const room = AT_ONCE - underWay.size;
    if (room === 0) return;
    for (const claimed of await claimReplies(database, room, webhook.timeoutMs + RECORD_MS)) {
      const delivery = deliver(claimed).finally(() => {
        underWay.delete(delivery);
        wake();
      });
      underWay.add(delivery);
    }
  }

  async function run(): Promise<void> {
    let failing = false;
    while (!stopping) {
      // Armed before the claim, so that a reply committed during it is not left for the poll.
      let poll: NodeJS.Timeout | undefined;
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
        poll = setTimeout(resolve, POLL_MS);
      });
      try {
        await claimAndSend();
        failing = false;
      } catch (error) {
        if (!failing)
          log.warn({ fault: faultOf(error) }, 'Reading the outbox failed, and will be tried again');
        failing = true;
      }
      await woken;
      clearTimeout(poll);
    }
  }

  const running = run();
  return {
    replied: () => wake(),
    async stop() {
      stopping = true;
      wake();
      await running;
      const giveUp = setTimeout(() => stopped.abort(), GRACE_MS);
      await Promise.all(underWay);
      clearTimeout(giveUp);
    },
  };
}

/** Doubles, with jitter so that a receiver which comes back is not met by all its backlog at once. */
export function pauseAfter(attempts: number, retryAfterMs = 0): number {
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** (attempts - 1), LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  return Math.max(pause, Math.min(retryAfterMs, LONGEST_PAUSE_MS));
}
