import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 400;
const PACK_FILE = /\.(ya?ml|sql|[cm]?[jt]s)$/i;

/**
 * Calls `onChange`, never twice at once, after a pack's files change. It polls, because a watch on a file is lost
 * when an editor saves by renaming. Resolves to the function that stops it.
 */
export async function watchPacks(
  paths: string[],
  onChange: () => Promise<void>,
): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const look = async (): Promise<string> => (await Promise.all(paths.map(fingerprint))).join();
  let loaded = await look();
  const watching = (async () => {
    let previous = loaded;
    while (await sleep(POLL_MS, true, { signal: stopping.signal }).catch(() => false)) {
      const current = await look();
      // Two equal looks in a row, so that a save in progress is not published.
      if (current !== loaded && current === previous) {
        loaded = current;
        await onChange();
      }
      previous = current;
    }
  })();
  return () => {
    stopping.abort();
    return watching;
  };
}

async function fingerprint(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    if (!stats.isDirectory()) return PACK_FILE.test(path) ? `${path} ${stats.mtimeMs} ${stats.size};` : '';
    const names = (await readdir(path)).filter((name) => !name.startsWith('.') && name !== 'node_modules');
    return (await Promise.all(names.map((name) => fingerprint(join(path, name))))).join('');
  } catch {
    return '';
  }
}
