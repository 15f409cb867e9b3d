import { checkLoaded } from '../config-repo/check/check-packs.ts';
import { formatFinding, throwIfErrors } from '../config-repo/findings.ts';
import { loadPacks, type LoadedPacks } from '../config-repo/packs/load-packs.ts';
import { codeOf } from '../connectors/tools/load-code.ts';
import { needsOf } from '../connectors/tools/provided.ts';

/** For publishing: throws the checker's errors and prints its warnings. The database's side sees no code. */
export async function loadChecked(
  paths: string[],
  { rowsOnly = false } = {},
): Promise<LoadedPacks & { needs?: string[] }> {
  const loaded = await loadPacks(paths);
  const { packs } = loaded;
  const code = rowsOnly ? undefined : { ...(await codeOf(packs)), packs };
  const findings = await checkLoaded(loaded, code);
  throwIfErrors(findings);
  for (const warning of findings) console.error(formatFinding(warning));
  return { ...loaded, needs: code && needsOf(packs, code) };
}
