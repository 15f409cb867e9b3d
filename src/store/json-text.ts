import { storable, type Json } from '../engine/json.ts';

const REFUSED_ESCAPE = /\\u(0000|d[89a-f])/;

/** A value as a statement's parameter. NUL and lone surrogates show as escapes, so most values skip the copy. */
export function jsonText(value: unknown): string {
  const text = JSON.stringify(value);
  return REFUSED_ESCAPE.test(text) ? JSON.stringify(storable(JSON.parse(text) as Json)) : text;
}
