/**
 * A provision names one piece of the packs' code, or one connection, as `kind:name`. A worker provides them, and a
 * version needs them. Versions store these texts, so their form may not change.
 */
export type ProvisionKind =
  | 'authorize'
  | 'task'
  | 'tool'
  | 'toolGroup'
  | 'hook'
  | 'step'
  | 'responseTransformer'
  | 'containerTransformer'
  | 'model'
  | 'connection'
  /** All the variables that the connection of this name requires are set. */
  | 'variablesOf';

/** Provided by a worker that was given any pack at all. */
export const ANY_PACK = 'packs';

export const provision = (kind: ProvisionKind, name: string): string => `${kind}:${name}`;

export function namesOf(kind: ProvisionKind, provisions: string[]): string[] {
  const prefix = provision(kind, '');
  return provisions.filter((one) => one.startsWith(prefix)).map((one) => one.slice(prefix.length));
}
