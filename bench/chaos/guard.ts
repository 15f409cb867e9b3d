/** The code that a newer release of the packs adds in a run with mixed workers, and that the older worker lacks. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const EVERY = 5;

/** `from` is the first user who begins after the guard is published. */
export const isForbidden = (user: number, from: number): boolean => user >= from && user % EVERY === 0;

/** Writes a pack whose `authorize` hook forbids those users' writes, and gives its path. */
export function writeGuardPack(folder: string, tool: string, from: number): string {
  const pack = join(folder, 'guard');
  mkdirSync(pack);
  // A pack must have a row, and this one changes nothing.
  writeFileSync(
    join(pack, 'pack.yaml'),
    `ce_config: [{ config_type: turnkeep.model, config_key: max-attempts, config_value: '3' }]`,
  );
  writeFileSync(
    join(pack, 'extensions.ts'),
    `const allows = (user) => user < ${from} || user % ${EVERY} !== 0;
     export default { authorize: { '${tool}': (_, turn) => allows(Number(turn.conversationId.split('-')[1])) } };`,
  );
  return pack;
}
