/** Imports a pack's TypeScript as it is, whatever kind of folder holds it, and hooks no other import. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import { cacheFolder } from '../../cache-folder.ts';
import * as extensions from '../../exports/extensions.ts';

const jiti = createJiti(import.meta.url, {
  // Always the running copy, so that a pack's `EffectError` is ours and the pack needs no node_modules.
  virtualModules: { 'turnkeep/extensions': extensions },
  // The default is a temporary folder that other users can write to.
  fsCache: join(cacheFolder(), 'extensions'),
});

/** The packs' own files that are in the module cache, and when each had been saved. */
const imported = new Map<string, number | undefined>();
let previous: Promise<unknown> = Promise.resolve();

/** Imports take turns, so that a file which two packs share runs once. After any edit, all run afresh. */
export function importSource(file: string): Promise<unknown> {
  const module = previous.then(() => importCurrent(file));
  previous = module.catch(() => {});
  return module;
}

async function importCurrent(file: string): Promise<unknown> {
  if ([...imported].some(([path, time]) => savedAt(path) !== time)) {
    for (const path of imported.keys()) delete jiti.cache[path];
    imported.clear();
  }
  const before = new Set(Object.keys(jiti.cache));
  try {
    // A copy, since jiti makes a missing default export look like the whole module.
    return { ...(await jiti.import<object>(file)) };
  } finally {
    for (const path of Object.keys(jiti.cache)) {
      if (!before.has(path) && !path.includes('node_modules')) imported.set(path, savedAt(path));
    }
  }
}

function savedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}
