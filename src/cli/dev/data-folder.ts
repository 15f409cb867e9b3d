import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fullDisk } from './disk-space.ts';
import { readLiveRecord, thisProcess, writeRecord, type ProcessRecord } from './process-record.ts';

const STALE_MS = 5000;

const ownerFile = (folder: string): string => join(folder, 'owner.json');

export function folderOwner(folder: string): ProcessRecord | undefined {
  return readLiveRecord(ownerFile(folder));
}

/** Tells `turnkeep config` where to find the process that holds the folder. */
export function announceGateway(folder: string, url: string): void {
  writeRecord(ownerFile(folder), { ...thisProcess(), url });
}

/**
 * Two processes in one embedded database would corrupt it. The lock goes stale a few seconds after a `kill -9`;
 * the owner's record covers a process that is only paused, and lets the refusal come at once.
 */
export async function lockDataFolder(folder: string): Promise<() => Promise<void>> {
  const inUse = (by: string): Error =>
    new Error(`The data folder ${folder} is in use by ${by}. Stop it, or set TURNKEEP_DATA_DIR to another.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const owner = folderOwner(folder);
  if (owner) throw inUse(`process ${owner.pid}`);
  const full = await fullDisk(folder);
  if (full) throw new Error(full);
  // Loading it adds signal handlers, which a program that embeds a worker must not get.
  const { lock } = await import('proper-lockfile');
  // One of them would end the process, without a word, at a limit on file size. Node lets the write fail instead.
  process.on('SIGXFSZ', () => {});
  const release = await lock(folder, {
    lockfilePath: join(folder, 'lock'),
    stale: STALE_MS,
    retries: { retries: STALE_MS / 200 + 10, factor: 1, minTimeout: 200 },
    // After a laptop's sleep the lock is late, and the default is to crash. The record still holds the folder.
    onCompromised: () => {},
  }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ELOCKED' ? inUse('another process') : error;
  });
  writeRecord(ownerFile(folder), thisProcess());
  return async () => {
    rmSync(ownerFile(folder), { force: true });
    await release();
  };
}
