/** How long after a worker's SIGKILL its conversations get their next reply from another. */
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { until } from '../../test/support/until.ts';
import { startCluster } from './cluster.ts';
import { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { User } from './user.ts';

const KILLS = 5;
const USERS_PER_KILL = 10;
const TARGET_SECONDS = 10;
/** Far above the target, so that it is not the tool's timeout that frees a conversation. */
const TOOL_TIMEOUT_MS = 120_000;

export async function measureFailover(scenario: Scenario, seed: string, defer: Defer) {
  const random = new Random(seed);
  const held = new Map<number, 'between turns' | 'in mid-tool'>();
  const service = await scenario.startService({
    users: KILLS * USERS_PER_KILL,
    deduplicates: true,
    async disturb({ user, writes }, serve) {
      const answer = serve();
      if (!writes || held.has(user)) return answer;
      held.set(user, 'in mid-tool');
      return await new Promise<never>(() => {});
    },
  });
  defer(() => service.close());
  const options = { scenario, service, safety: 'idempotent', toolTimeoutMs: TOOL_TIMEOUT_MS } as const;
  const { urls, workers, closing } = await startCluster(options, defer);
  const samples = { 'between turns': [] as number[], 'in mid-tool': [] as number[] };

  for (let round = 0; round < KILLS; round++) {
    // The victim runs alone until every conversation is in place, so all of them are its own.
    const [victim, survivor] = round % 2 ? workers.toReversed() : workers;
    await victim!.start();
    let release!: () => void;
    const killed = new Promise<void>((resolve) => (release = resolve));
    const numbers = Array.from({ length: USERS_PER_KILL }, (_, index) => round * USERS_PER_KILL + index);
    const ended = new Set<number>();
    const playing = numbers.map((number) => {
      const beforeSending = (count: number) => {
        if (number % 2 || count !== 1) return undefined;
        held.set(number, 'between turns');
        return killed;
      };
      const user = new User({
        number,
        urls,
        closing,
        needsOperator: false,
        random: random.stream(number),
        beforeSending,
      });
      return user.play(scenario).finally(() => ended.add(number));
    });
    await until(() => numbers.every((number) => held.has(number) || ended.has(number)));
    await survivor!.start();
    const killedAt = Date.now();
    await victim!.kill();
    release();
    for (const { user, heard, gaveUp } of await Promise.all(playing)) {
      if (gaveUp) throw new Error(`A conversation did not go on. ${gaveUp}`);
      const where = held.get(user);
      if (where) samples[where].push((heard.find(({ at }) => at > killedAt)!.at - killedAt) / 1000);
    }
  }

  return Object.entries(samples).map(([killed, seconds]) => {
    const sorted = seconds.toSorted((a, b) => a - b);
    const [medianSeconds, slowestSeconds] = [sorted[sorted.length >> 1]!, sorted.at(-1)!];
    return {
      killed,
      conversations: sorted.length,
      medianSeconds,
      slowestSeconds,
      withinTarget: slowestSeconds <= TARGET_SECONDS,
    };
  });
}
