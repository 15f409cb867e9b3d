import type { Config, Schema } from '../contract/config.ts';
import type { TurnInput } from '../contract/turn-contract.ts';
import type { Slot } from '../../language/index.ts';
import { cardNumbersIn } from '../../data/card-numbers.ts';

const found = new WeakMap<Config, Schema[]>();

export function holdsSecret(slot: Slot | undefined): boolean {
  return slot?.schema['x-secret'] === true;
}

/** A secret is never stored, so it must not be remembered in order to be masked. */
export function isSensitive(slot: Slot): boolean {
  return slot.schema['x-sensitive'] === true && !holdsSecret(slot);
}

/** The schemas that have a sensitive slot. */
export function sensitiveSchemas(config: Config): Schema[] {
  let schemas = found.get(config);
  if (!schemas) {
    schemas = config.schemas.rows.filter(({ form }) => form.slots.some(isSensitive));
    found.set(config, schemas);
  }
  return schemas;
}

/** Whether a turn's records must be masked. A conversation stays private after the mark is taken off a slot. */
export function isPrivate({
  config,
  state,
  message,
}: Pick<TurnInput, 'config' | 'state' | 'message'>): boolean {
  return (
    state?.concealed !== undefined ||
    sensitiveSchemas(config).length > 0 ||
    cardNumbersIn(message.text).length > 0
  );
}
