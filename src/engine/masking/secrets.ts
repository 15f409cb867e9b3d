/** Secret slots, such as one-time codes. A value lives for the turn in which it is typed, and only a call sees it. */
import type { Json, JsonObject } from '../../data/json.ts';
import { MASK } from '../../data/mask.ts';
import { holdsSecret } from './sensitive-slots.ts';
import { noteDoubt, noteValues } from './notes.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import type { Doubt } from '../../language/index.ts';

/** Kept beside the call and not in it, since a call is stored and audited. */
const realArguments = new WeakMap<Call, { args: JsonObject; values: string[] }>();

export function reveal(call: Call, args: JsonObject, values: string[]): void {
  realArguments.set(call, { args, values });
}

export function revealed(call: Call): { args: JsonObject; values: string[] } | undefined {
  return realArguments.get(call);
}

export function isSecret(turn: Turn, slot: string): boolean {
  return holdsSecret(turn.form?.slot(slot));
}

export function asksForSecret(turn: Turn): boolean {
  return turn.asked.some((slot) => isSecret(turn, slot));
}

/** Gives the values that are no secret. A secret is taken only in answer to its own question. */
export function takeSecrets(turn: Turn, values: JsonObject): JsonObject {
  const secrets = Object.keys(values).filter((name) => isSecret(turn, name));
  for (const name of secrets) if (turn.asked.includes(name)) turn.secrets[name] = values[name]!;
  const others = Object.fromEntries(Object.entries(values).filter(([name]) => !secrets.includes(name)));
  noteValues(turn, others);
  return others;
}

/** A secret is taken only in answer to its own question, so a doubt must not lead to that question out of turn. */
export function withoutUnaskedSecrets(turn: Turn, doubts: Doubt[]): Doubt[] {
  const mayAsk = (slot: string): boolean => !isSecret(turn, slot) || turn.asked.includes(slot);
  return doubts.flatMap((doubt): Doubt[] => {
    if (doubt.kind !== 'unplaced') return doubt.slot === undefined || mayAsk(doubt.slot) ? [doubt] : [];
    const slots = doubt.slots.filter(mayAsk);
    return slots.length > 0 ? [{ ...doubt, slots }] : [];
  });
}

/** A doubt is said back to the user, so it must not quote what may be a secret. */
export function withoutSecret(turn: Turn, doubt: Doubt): Doubt {
  noteDoubt(turn, doubt);
  const slot =
    turn.secretText !== undefined && turn.form?.slot(('slot' in doubt && doubt.slot) || turn.asked[0]!);
  return slot && doubt.kind !== 'unstated'
    ? { kind: 'invalid', slot: slot.name, text: MASK, need: slot.takes }
    : doubt;
}

/** A request made while a secret is asked for goes on without anything that could be the secret. */
export function withoutCodes({ secretText }: Turn, text: string): string {
  return secretText === undefined ? text : text.replace(/\S*\p{N}\S*/gu, '').trim();
}

/** A mask is never a value, whether a user, code or a model has taken it for one. A longer free text may hold one. */
export function isMask(turn: Turn, slot: string, value: Json): boolean {
  if (typeof value !== 'string') return false;
  const masks =
    turn.message.text === turn.input.message.text ? /\[(secret|private|redacted)\]/g : /secret|redacted/gi;
  const rest = value.replace(masks, '');
  return rest !== value && (turn.form?.slot(slot)?.kind !== 'text' || !/[\p{L}\p{N}]/u.test(rest));
}
