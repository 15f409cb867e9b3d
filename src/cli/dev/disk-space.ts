/** On a full disk the database and Temporal fail in many ways, and few of those name the cause. */
import { statfs } from 'node:fs/promises';

/** PostgreSQL's log grows by files of this size. */
const LEAST_MB = 16;
const PERIOD_MS = 2000;

/** What to tell the user, if the folder's disk is full. */
export async function fullDisk(folder: string): Promise<string | undefined> {
  const { bavail, bsize, blocks } = await statfs(folder);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  // Some network file systems report no size at all.
  if (blocks === 0 || freeMb >= LEAST_MB) return undefined;
  return `The disk that holds ${folder} is full: ${freeMb} MB are free. Free some space.`;
}

/** Says so each time that the disk fills. Gives the function that stops it. */
export function watchDisk(folder: string): () => void {
  let told = false;
  async function look(): Promise<void> {
    const full = await fullDisk(folder);
    if (full && !told) console.error(`${full} Until then, messages may be refused or wait.`);
    told = Boolean(full);
  }
  const timer = setInterval(() => void look().catch(() => {}), PERIOD_MS).unref();
  return () => clearInterval(timer);
}
