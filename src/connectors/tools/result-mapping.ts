import type { ResultMapping } from '../../config-repo/compile/target.ts';
import { compileJsonPath } from '../../expressions/json-path.ts';
import type { Json } from '../../data/json.ts';

/** What a path does not find is null. It is no error, since the call itself has succeeded. */
export function mapResult(result: Json, mapping: ResultMapping | undefined): Json {
  if (mapping === undefined) return result;
  if (typeof mapping !== 'string') {
    return Object.fromEntries(Object.entries(mapping).map(([key, path]) => [key, mapResult(result, path)]));
  }
  const path = compileJsonPath(mapping);
  const found = path.select(result);
  return path.definite ? (found[0] ?? null) : found;
}
