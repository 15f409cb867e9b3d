import { EffectError } from 'turnkeep/extensions';

enum Count {
  Plenty = 12,
}

let misses = 0;

export function countOf(item: string): number {
  if (item === 'lamps') return Count.Plenty;
  throw new EffectError(
    { code: 'NO_SUCH_ITEM', message: `Miss ${++misses}.` },
    { retryable: false, impact: 'none' },
  );
}
