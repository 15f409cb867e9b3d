import { createHash } from 'node:crypto';

/** Seeded draws. Each name has a stream of its own, so one's draws do not depend on when another's are made. */
export class Random {
  private drawn = 0;

  constructor(private readonly name: string) {}

  stream(name: string | number): Random {
    return new Random(`${this.name}/${name}`);
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.between(0, options.length - 1)]!;
  }

  weighted<Key extends string>(weights: Record<Key, number>): Key {
    const entries = Object.entries<number>(weights);
    return this.pick(entries.flatMap(([key, weight]) => Array<Key>(weight).fill(key as Key)));
  }

  private next(): number {
    return createHash('sha256').update(`${this.name}#${this.drawn++}`).digest().readUInt32BE() / 2 ** 32;
  }
}
