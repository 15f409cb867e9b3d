import { turnAccess } from './access.ts';
import { callOnce } from '../calls/calls.ts';
import type { Transformer } from '../contract/extensions.ts';
import { ANY, covers } from '../contract/scope-index.ts';
import type { Turn } from './turn.ts';

/** Passes the value through each transformer in scope, in order. */
export async function transform<T>(turn: Turn, transformers: Transformer<T>[], value: T): Promise<T> {
  let current = value;
  for (const transformer of transformers) {
    const scope = {
      intent: transformer.intent?.toUpperCase() ?? ANY,
      state: transformer.state?.toUpperCase() ?? ANY,
    };
    if (covers(scope, turn.run))
      current = (await transformer.transform(current, turnAccess(turn, callOnce))) ?? current;
  }
  return current;
}
