import { writeJson, type Json, type JsonObject } from '../data/json.ts';

/** Undefined is a name or key that is not there; null is one that is there and empty. */
export type Value = Json | undefined;

export interface Scope {
  lookup(name: string): Value;
  locale?: string;
  timeZone?: string;
}

/** Own keys only, so that no expression reaches a prototype. */
export function member(parent: Value, key: string | number): Value {
  if (parent === null || parent === undefined) return undefined;
  return Object.hasOwn(parent as object, key) ? (parent as JsonObject)[key] : undefined;
}

export function valueAt(scope: Scope, [root, ...keys]: string[]): Value {
  return keys.reduce(member, scope.lookup(root!));
}

export function scopeOf(values: JsonObject, outer?: Scope): Scope {
  return {
    locale: outer?.locale,
    timeZone: outer?.timeZone,
    lookup: (name) => (Object.hasOwn(values, name) ? values[name] : outer?.lookup(name)),
  };
}

/** A value as it appears in text. */
export function printed(value: Value): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? writeJson(value) : String(value);
}
