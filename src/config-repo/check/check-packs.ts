import { messageOf } from '../../data/errors.ts';
import type { Code } from '../../connectors/tools/load-code.ts';
import { ConfigError, type Finding } from '../findings.ts';
import { loadPacks, type LoadedPacks } from '../packs/load-packs.ts';
import type { Pack } from '../packs/pack.ts';
import { checkRows, type WhatPacksProvide } from './check-config.ts';

/** What is wrong with packs that could be read, in their files or their rows. Errors come first. */
export async function checkLoaded(
  { rows, origins, slips }: LoadedPacks,
  code?: WhatPacksProvide,
): Promise<Finding[]> {
  return [...slips, ...(await checkRows(rows, { origins, code }))].sort((a, b) =>
    a.severity.localeCompare(b.severity),
  );
}

/** Everything that is wrong with the packs at these paths. `codeOf` imports their code, and starts none of it. */
export async function checkPacks(
  paths: string[],
  codeOf: (packs: Pack[]) => Promise<Code>,
): Promise<Finding[]> {
  let loaded;
  try {
    loaded = await loadPacks(paths);
  } catch (error) {
    if (error instanceof ConfigError) return error.findings;
    throw error;
  }
  const { packs } = loaded;
  let code;
  try {
    code = { ...(await codeOf(packs)), packs };
  } catch (error) {
    const unread: Finding = {
      severity: 'error',
      code: 'BAD_CODE',
      table: null,
      row: null,
      message: messageOf(error),
    };
    return [unread, ...(await checkLoaded(loaded))];
  }
  return await checkLoaded(loaded, code);
}
