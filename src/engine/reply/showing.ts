/** Slots and their values as the engine's own sentences show them: by title, and formatted for the user. */
import { isObject, type Json } from '../../data/json.ts';
import { showValue, type Need } from '../../language/index.ts';
import { offersOfSlot } from '../choices/offers.ts';
import { idsIn } from '../choices/wishes.ts';
import { printed } from '../../expressions/scope.ts';
import type { Turn } from '../turn/turn.ts';

export function titlesOf(turn: Turn, slots: string[]): string[] {
  return slots.map((name) => turn.form?.slot(name)?.title ?? name);
}

/** A choice is shown by its label, whether it is held or only named by its id. */
export function shownValue(turn: Turn, name: string, value: Json, withUnit = false): string {
  if (isObject(value) && turn.plan?.choosing.has(name)) {
    const [id] = idsIn(value);
    return printed(value.label ?? offersOfSlot(turn, name).find((offer) => offer.id === id)?.label);
  }
  if (typeof value === 'boolean') return turn.say(value ? 'yes' : 'no');
  const slot = turn.form?.slot(name);
  return (slot && showValue(slot, value, turn.clock, withUnit)) ?? printed(value);
}

/** Each slot's title with its value. */
export function slotSummary(turn: Turn, slots: string[]): string[] {
  return titlesOf(turn, slots).map(
    (title, at) => `${title} ${shownValue(turn, slots[at]!, turn.run.slots[slots[at]!]!)}`,
  );
}

/** Completes "the amount must be" and "I need". */
export function shownNeed(turn: Turn, name: string, { wording, values = {}, limits = {} }: Need): string {
  const shown = Object.entries(limits).map(([key, limit]) => [key, shownValue(turn, name, limit)]);
  const choices = Array.isArray(values.choices) && {
    choices: values.choices.map((one) => shownValue(turn, name, one)),
  };
  return turn.say(wording, { ...values, ...Object.fromEntries(shown), ...choices });
}
