import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The value of TURNKEEP_ENCRYPTION_KEYS for the embedded Temporal server, whose gRPC port any local program can
 * read. Where conversations are `guarded` and the user has set no key, the folder gets one of its own. Once made it
 * is always listed, since histories need it.
 */
export function historyKeys(folder: string, given: string | undefined, guarded: boolean): string {
  const file = join(folder, 'temporal.key');
  if (guarded && !given?.trim() && !existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(32).toString('base64'), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return [given?.trim(), existsSync(file) && readFileSync(file, 'utf8').trim()].filter(Boolean).join(',');
}
