import { EffectError } from 'turnkeep/extensions';

enum Count {
  Plenty = 12,
}

export function countOf(item: string): number {
  if (item === 'lamps') return Count.Plenty;
  throw new EffectError(
    { code: 'NO_SUCH_ITEM', message: 'Not sold here' },
    { retryable: false, impact: 'none' },
  );
}
