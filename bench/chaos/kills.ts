import { setTimeout as sleep } from 'node:timers/promises';
import type { Part } from './part.ts';
import type { Random } from './random.ts';

/** Each part is killed once for every so many conversations, and at least once. */
const CONVERSATIONS_PER_ROUND = 100;

/** Kills are tied to the start of a conversation, so a fast machine meets as many as a slow one. They may overlap. */
export class Kills {
  readonly counts: Record<string, number> = {};
  private readonly planned: { part: Part; user: number; delayMs: number; downMs: number }[];
  private readonly underWay = new Map<Part, Promise<void>>();

  constructor(parts: Part[], users: number, random: Random) {
    const rounds = Math.ceil(users / CONVERSATIONS_PER_ROUND);
    this.planned = parts.flatMap((part) =>
      Array.from({ length: rounds }, (_, round) => ({
        part,
        user: Math.floor((round * users + random.between(0, users - 1)) / rounds),
        delayMs: random.between(0, 1500),
        downMs: random.between(0, 3000),
      })),
    );
  }

  userBegins(number: number): void {
    for (const { part, delayMs, downMs } of this.planned.filter(({ user }) => user === number)) {
      const done = Promise.resolve(this.underWay.get(part)).then(async () => {
        await sleep(delayMs);
        await part.start();
        await part.kill();
        this.counts[part.name] = (this.counts[part.name] ?? 0) + 1;
        await sleep(downMs);
        await part.start();
      });
      done.catch(() => {});
      this.underWay.set(part, done);
    }
  }

  /** Resolves when every part is up again, and rejects if one would not start. */
  async over(): Promise<void> {
    await Promise.all(this.underWay.values());
  }
}
