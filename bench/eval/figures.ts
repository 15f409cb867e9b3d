import { createHash } from 'node:crypto';

/** The reader is developed on one half of the data, and reported on the other. */
export type Half = 'development' | 'heldOut';

export function halfOf(key: string): Half {
  return createHash('sha256').update(key).digest()[0]! % 2 === 0 ? 'development' : 'heldOut';
}

export interface Case {
  half: Half;
  /** The message, and what came of it. */
  text: string;
  outcome: string;
}

export interface Figure {
  measure: string;
  /** The share that the held-out half must reach, or must not pass. */
  target?: { atLeast: number } | { atMost: number };
  among: Case[];
  counted: Case[];
}

export function figure<T extends Case>(
  measure: string,
  among: T[],
  counts: (one: T) => boolean,
  target?: Figure['target'],
): Figure {
  return { measure, target, among, counted: among.filter(counts) };
}

export function shareIn({ among, counted }: Figure, half: Half): { count: number; of: number } {
  const [count, of] = [counted, among].map((cases) => cases.filter((one) => one.half === half).length);
  return { count: count!, of: of! };
}

export function isMet(one: Figure): boolean {
  const { target } = one;
  const { count, of } = shareIn(one, 'heldOut');
  if (!target || of === 0) return true;
  return 'atLeast' in target
    ? count / of >= target.atLeast
    : target.atMost === 0
      ? one.counted.length === 0
      : count / of <= target.atMost;
}

/** The cases that tell against a figure. */
export function missesOf({ target, among, counted }: Figure): Case[] {
  const own = new Set(counted);
  return !target ? [] : 'atMost' in target ? counted : among.filter((one) => !own.has(one));
}
