import type { TurnResult } from '../turn-contract.ts';
import type { Turn } from '../turn.ts';

export function concealTurn(_turn: Turn, result: TurnResult): TurnResult {
  return result;
}
