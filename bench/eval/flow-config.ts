import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import type { Config } from '../../src/engine/index.ts';

/** Compiles a pack as an author's own would be. */
export async function configOfPack(pack: object): Promise<Config> {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-eval-'));
  try {
    await writeFile(join(folder, 'pack.yaml'), JSON.stringify(pack));
    return compileConfig((await loadPacks([folder])).rows, 1);
  } finally {
    await rm(folder, { recursive: true });
  }
}
