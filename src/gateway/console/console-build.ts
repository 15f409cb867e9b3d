/** Finds the console's built files. The package ships them; a checkout builds them when they are first asked for. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('../../..', import.meta.url));
/** The build writes it. Only a run from src/ finds none. */
const prebuilt = fileURLToPath(new URL('../../console', import.meta.url));
const cache = join(root, 'node_modules/.cache/turnkeep-console');

/** All that a build reads besides packages. A build that imports anything else fails. */
export const CONSOLE_SOURCES = ['console', 'src/client/http', 'src/data', 'src/effects/retry-after.ts'];

let found: Promise<string> | undefined;

export function consoleFolder(): Promise<string> {
  found ??= findOrBuild().catch((error: unknown) => {
    found = undefined;
    throw error;
  });
  return found;
}

export function buildConsole(folder: string): Promise<void> {
  return inTurn(() => runVite(folder));
}

async function findOrBuild(): Promise<string> {
  if (existsSync(prebuilt)) return prebuilt;
  const folder = join(cache, await sourceHash());
  if (existsSync(folder)) return folder;
  await inTurn(async () => {
    if (existsSync(folder)) return;
    // The folder appears whole or not at all.
    await runVite(join(cache, 'draft'));
    await rename(join(cache, 'draft'), folder);
  });
  return folder;
}

/** Vite refuses to build a project while another build of it runs, so each process waits for its turn. */
async function inTurn(build: () => Promise<void>): Promise<void> {
  const { lock } = await import('proper-lockfile');
  await mkdir(cache, { recursive: true });
  const release = await lock(cache, {
    stale: 60_000,
    retries: { retries: 600, factor: 1, minTimeout: 200 },
    // After a laptop's sleep the lock is late, and the default is to crash.
    onCompromised: () => {},
  });
  await build().finally(release);
}

/** In a process of its own, since Vite takes its mode from NODE_ENV. */
async function runVite(folder: string): Promise<void> {
  const vite = join(root, 'node_modules/vite/bin/vite.js');
  await promisify(execFile)(process.execPath, [vite, 'build', 'console', '--outDir', folder], {
    cwd: root,
    env: { ...process.env, NODE_ENV: 'production' },
  });
}

async function sourceHash(): Promise<string> {
  const hash = createHash('sha256');
  async function add(path: string): Promise<void> {
    const full = join(root, path);
    if ((await stat(full)).isFile()) return void hash.update(path).update(await readFile(full));
    for (const name of (await readdir(full)).sort()) await add(join(path, name));
  }
  for (const path of [...CONSOLE_SOURCES, 'package-lock.json']) await add(path);
  return hash.digest('hex').slice(0, 24);
}
