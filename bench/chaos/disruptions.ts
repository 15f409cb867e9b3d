import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, Safety } from './cluster.ts';
import type { Part } from './part.ts';
import type { Random } from './random.ts';

export const FAULTS = ['kills', 'pauses', 'half-open', 'mixed'] as const;
export type Fault = (typeof FAULTS)[number];

/** Each part meets each of its faults once for every so many conversations, and at least once. */
const CONVERSATIONS_PER_ROUND = 100;
/** From just past the heartbeat timeout to long enough for a write to be settled as failed and made again. */
const PAUSE_MS = [6000, 20_000] as const;
/** A worker that claims no write for so long is paused wherever it is. */
const CLAIM_WAIT_MS = 3000;

interface Planned {
  part: Part;
  user: number;
  delayMs: number;
  strike(): Promise<void>;
}

/**
 * What befalls the processes. Each is tied to the start of a conversation, so a fast machine meets as many as a slow
 * one. Those of different parts may overlap.
 */
export class Disruptions {
  readonly counts = {
    kills: {} as Record<string, number>,
    pauses: 0,
    pausesAtAClaim: 0,
    halfOpenConnections: 0,
  };
  private readonly planned: Planned[] = [];
  private readonly underWay = new Map<Part, Promise<void>>();

  constructor(
    private readonly cluster: Cluster,
    { faults, count, safety }: { faults: Fault[]; count: number; safety: Safety },
    random: Random,
  ) {
    const rounds = Math.ceil(count / CONVERSATIONS_PER_ROUND);
    const plan = (fault: Fault, parts: Part[], strike: (part: Part, own: Random) => Promise<void>): void => {
      if (!faults.includes(fault)) return;
      for (const part of parts) {
        for (let round = 0; round < rounds; round++) {
          const own = random.stream(`${fault}/${part.name}/${round}`);
          const user = Math.floor((round * count + own.between(0, count - 1)) / rounds);
          this.planned.push({ part, user, delayMs: own.between(0, 1500), strike: () => strike(part, own) });
        }
      }
    };
    plan('pauses', cluster.workers, (part, own) => this.pause(part, safety, own.between(...PAUSE_MS)));
    plan('half-open', [...cluster.workers, ...cluster.gateways], async (part) => {
      this.counts.halfOpenConnections += cluster.proxies.get(part)!.leaveHalfOpen();
    });
    plan('kills', cluster.parts, (part, own) => this.kill(part, own.between(0, 3000)));
  }

  userBegins(number: number): void {
    for (const { part, delayMs, strike } of this.planned.filter(({ user }) => user === number)) {
      const done = Promise.resolve(this.underWay.get(part)).then(async () => {
        await sleep(delayMs);
        await part.start();
        await strike();
      });
      done.catch(() => {});
      this.underWay.set(part, done);
    }
  }

  /** Resolves when every part is up again, and rejects if one would not start. */
  async over(): Promise<void> {
    await Promise.all(this.underWay.values());
  }

  private async kill(part: Part, downMs: number): Promise<void> {
    await part.kill();
    this.counts.kills[part.name] = (this.counts.kills[part.name] ?? 0) + 1;
    await sleep(downMs);
    await part.start();
  }

  private async pause(part: Part, safety: Safety, ms: number): Promise<void> {
    const atClaim = await new Promise<boolean>((resolve) => {
      const stop = (found: boolean): void => {
        part.signal('SIGSTOP');
        unwatch();
        clearTimeout(timer);
        resolve(found);
      };
      const unwatch = this.cluster.proxies.get(part)!.atNextClaim(safety, () => stop(true));
      const timer = setTimeout(stop, CLAIM_WAIT_MS, false);
    });
    this.counts.pauses++;
    this.counts.pausesAtAClaim += Number(atClaim);
    await sleep(ms);
    part.signal('SIGCONT');
  }
}
