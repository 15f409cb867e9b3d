/** The choices that a tool's result offers for a slot. */
import { UnusableValue } from '../../expressions/expression.ts';
import { member, printed, scopeOf } from '../../expressions/scope.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import type { Choices } from '../contract/plan.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';

export interface Offer {
  id: string;
  label: string;
  /** Its place in the whole list, from 1. */
  number: number;
  /** The attributes by which it can be named. */
  terms: string[];
  /** What the slot holds once this is chosen. */
  held: JsonObject;
}

/** The choices on offer, or undefined while their list has not been read. */
export function offersFor(turn: Turn, choices: Choices): Offer[] | undefined {
  const outer = templateScope(turn);
  const items = choices.from.evaluate(outer);
  if (!Array.isArray(items)) return undefined;
  const seen = new Set<string>();
  return items.flatMap((item) => {
    // An item's own fields only: one that lacks "id" must not borrow a slot of that name.
    const own = scopeOf({ ...(isObject(item) && item), item });
    const value = choices.value.evaluate(own) ?? null;
    if (value === null) {
      throw new UnusableValue(
        `An item of ${choices.from.source} has no ${choices.value.source}.`,
        choices.from.paths.map(([root]) => root!),
      );
    }
    const id = printed(value);
    if (seen.has(id)) return [];
    const label = choices.label
      .render(scopeOf({ ...(isObject(item) && item), item }, outer))
      .replace(/\s+/g, ' ')
      .trim();
    const kept = choices.keep.map((field): [string, Json] => [field, member(item, field) ?? null]);
    const terms = choices.match
      .flatMap((term) => [term.evaluate(own)].flat())
      .map(printed)
      .filter(Boolean);
    return [
      { id, label, terms, number: seen.add(id).size, held: { ...Object.fromEntries(kept), value, label } },
    ];
  });
}

export function offersOfSlot(turn: Turn, slot: string): Offer[] {
  const step = turn.plan?.choosing.get(slot);
  return (step && offersFor(turn, step.choices)) ?? [];
}
