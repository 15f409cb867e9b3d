/**
 * Temporal's JSON converter refuses a `bigint`. So a long integer crosses it as its digits, and `integers` lists
 * which of the payload's texts those are. A payload that has none is unchanged.
 */
import { longIntegersIn, mapLeaves } from '../data/integers.ts';
import type { Outcome } from '../effects/effects.ts';

export function packed<T extends object>(payload: T): T {
  if (longIntegersIn(payload).length === 0) return payload;
  const integers: number[] = [];
  let texts = 0;
  const plain = mapLeaves(payload, (leaf) => {
    if (typeof leaf === 'string') texts++;
    if (typeof leaf !== 'bigint') return leaf;
    integers.push(texts++);
    return String(leaf);
  });
  return { ...plain, integers };
}

function unpacked<T extends object>(payload: T): T {
  const { integers, ...plain } = payload as T & { integers?: number[] };
  if (!integers) return payload;
  const places = new Set(integers);
  let texts = 0;
  return mapLeaves(plain as T, (leaf) =>
    typeof leaf === 'string' && places.has(texts++) ? BigInt(leaf) : leaf,
  );
}

/** An outcome that an activity returned, or that the workflow made of a failure which it threw. */
export function unpackedOutcome(reported: Outcome): Outcome {
  const outcome = unpacked(reported);
  return outcome.kind === 'failed' ? { ...outcome, error: unpacked(outcome.error) } : outcome;
}
