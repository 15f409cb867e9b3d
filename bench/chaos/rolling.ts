import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { startBalancer } from './balancer.ts';
import { check } from './check.ts';
import { startCluster } from './cluster.ts';
import { readStored, type UserRecord } from './evidence.ts';
import { Random } from './random.ts';
import type { TrialOptions } from './trial.ts';
import { User } from './user.ts';

const AT_ONCE = 20;
const MOST_USERS = 100_000;
/** Longer than the 10 s after which Temporal cancels a stopping worker's activities. */
const LONG_WRITE_MS = 13_000;
const LONG_WRITE_CHANCE = 0.15;
const TOOL_TIMEOUT_MS = 25_000;

const FAILURES = `
  select conversation_id || ', turn ' || turn || ': ' || (reply ->> 'errorCode') as failure
  from ce_inbox where reply ->> 'success' = 'false'
  union all
  select conversation_id || ', turn ' || turn || ': a write is ' || status from ce_effect where status <> 'succeeded'`;

/**
 * Replaces each worker and gateway in turn, round after round, until `count` conversations have ended. Users go on
 * arriving until the round is over. Writes are `once`, and the service is sound but sometimes slow.
 */
export async function restartInTurn({ scenario, count, seed }: Omit<TrialOptions, 'safety'>, defer: Defer) {
  const random = new Random(`${seed}/rolling`);
  const delays = random.stream('delays');
  let writing = 0;
  const service = await scenario.startService({
    users: MOST_USERS,
    deduplicates: false,
    async disturb({ writes }, serve) {
      writing += Number(writes);
      await sleep(writes && delays.chance(LONG_WRITE_CHANCE) ? LONG_WRITE_MS : delays.between(0, 200));
      writing -= Number(writes);
      return serve();
    },
  });
  defer(() => service.close());
  const options = { scenario, service, safety: 'once', toolTimeoutMs: TOOL_TIMEOUT_MS } as const;
  const { urls, parts, workers, gateways, database, closing } = await startCluster(options, defer);
  setMaxListeners(0, closing);
  await Promise.all(workers.map((worker) => worker.start()));
  const balancer = await startBalancer(urls);
  defer(() => balancer.close());

  const began = Date.now();
  const users: UserRecord[] = [];
  let next = 0;
  let rolling = true;
  async function playInTurn(): Promise<void> {
    while (rolling && next < MOST_USERS && !closing.aborted) {
      const number = next++;
      const own = { number, random: random.stream(number), needsOperator: false };
      users.push(await new User({ ...own, urls: [balancer.url], closing }).play(scenario));
    }
  }
  const playing = Promise.all(Array.from({ length: AT_ONCE }, playInTurn));
  const restarts: { part: string; writesInFlight: number; seconds: number }[] = [];
  do {
    for (const part of [...workers, ...gateways]) {
      while (writing === 0 && !users.some(({ gaveUp }) => gaveUp)) await sleep(20, null, { signal: closing });
      const [writesInFlight, stoppedAt] = [writing, Date.now()];
      await part.replace();
      await balancer.untilAllServe(closing);
      restarts.push({
        part: part.name,
        writesInFlight,
        seconds: Math.round((Date.now() - stoppedAt) / 1000),
      });
    }
  } while (users.length < count);
  rolling = false;
  await playing;

  const stored = await database.query<{ failure: string }>(FAILURES);
  return {
    seconds: Math.round((Date.now() - began) / 1000),
    conversations: users.length,
    messages: users.flatMap(({ sent }) => sent).length,
    ...balancer.counts(),
    writes: service.writes.length,
    restarts,
    failures: [...balancer.failures, ...stored.map(({ failure }) => failure)],
    violations: check({ users, writes: service.writes, ...(await readStored(database)) }, scenario),
    crashes: parts.flatMap(({ name, crashes }) => crashes.map((lastWords) => ({ name, lastWords }))),
  };
}
