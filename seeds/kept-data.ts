import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/**
 * Gives the function through which a service uses its lists, which keeps them in `file`. The file is read each
 * time, since for a moment two copies of a service run when `turnkeep dev` reloads its pack.
 */
export function keptIn(file: string | undefined, lists: Record<string, unknown[]>): <T>(use: () => T) => T {
  if (!file) return (use) => use();
  const initial = JSON.stringify(lists);
  return (use) => {
    const before = existsSync(file) ? readFileSync(file, 'utf8') : initial;
    const stored = JSON.parse(before) as typeof lists;
    for (const [name, list] of Object.entries(lists)) {
      list.length = 0;
      for (const item of stored[name] ?? []) list.push(item);
    }
    const result = use();
    const after = JSON.stringify(lists);
    if (after !== before) {
      writeFileSync(`${file}.new`, after);
      renameSync(`${file}.new`, file);
    }
    return result;
  };
}
