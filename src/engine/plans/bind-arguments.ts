import type { Tool } from '../contract/config.ts';
import { member } from '../../expressions/scope.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Turn } from '../turn/turn.ts';

function wordsOf(name: string): string[] {
  return name.toLowerCase() === name || name.toUpperCase() === name
    ? name.toLowerCase().split(/[^\p{L}\p{N}]+/u)
    : wordsOf(name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})/gu, '_').toLowerCase());
}

/** The slot that an argument stands for: by `x-slot` in its schema, by name, or by part of just one name. */
function slotFor(turn: Turn, tool: Tool, argument: string): string | undefined {
  const declared = member(member(tool.argsSchema?.properties, argument), 'x-slot');
  if (declared !== undefined) return typeof declared === 'string' ? declared : undefined;
  const slots = [
    ...new Set([...(turn.form?.slots.map(({ name }) => name) ?? []), ...Object.keys(turn.run.slots)]),
  ];
  const words = wordsOf(argument);
  const exact = slots.find((name) => wordsOf(name).join('') === words.join(''));
  if (exact || words.join('') === 'id') return exact;
  const partial = slots.filter((name) => words.every((word) => wordsOf(name).includes(word)));
  return partial.length === 1 ? partial[0] : undefined;
}

/**
 * Completes proposed arguments from the run's slots. With `bind`, a slot's value also replaces the proposed
 * one, and an argument for an empty slot is dropped.
 */
export function withSlots(turn: Turn, tool: Tool, proposed: JsonObject, bind: boolean): JsonObject {
  const entries = [...new Set([...tool.params, ...Object.keys(proposed)])].flatMap((argument) => {
    const [, claim] = tool.claimed.find(([name]) => name === argument) ?? [];
    const slot = slotFor(turn, tool, argument);
    const held = slot === undefined ? undefined : member(turn.run.slots, slot);
    const given = bind && slot !== undefined ? held : (member(proposed, argument) ?? held);
    const value = claim === undefined ? given : member(turn.state.claims, claim);
    return value === undefined ? [] : [[argument, value] as const];
  });
  return Object.fromEntries(entries);
}
