import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  openDatabase,
  openEmbeddedDatabase,
  type Database,
  type DatabaseOptions,
  type EmbeddedDatabase,
} from '../../store/connection/database.ts';
import { migrate, requireMigrated } from '../../store/connection/migrate.ts';
import { driverError } from '../../store/connection/outages.ts';
import { lockDataFolder } from '../dev/data-folder.ts';
import { fullDisk } from '../dev/disk-space.ts';
import type { Defer } from './lifetime.ts';
import { dataFolder } from './settings.ts';

export async function connect(url: string, defer: Defer, options: DatabaseOptions = {}): Promise<Database> {
  if (options.listenUrl) await (await reach('DATABASE_LISTEN_URL', options.listenUrl, {}, defer)).close();
  return await reach('DATABASE_URL', url, options, defer);
}

async function reach(
  variable: string,
  url: string,
  options: DatabaseOptions,
  defer: Defer,
): Promise<Database> {
  try {
    const database = await openDatabase(url, options);
    defer(() => database.close());
    await database.query('select 1');
    return database;
  } catch (cause) {
    const { message, code } = driverError(cause);
    throw new Error(`The database at ${variable} cannot be used: ${message || String(code)}.`, { cause });
  }
}

export async function connectMigrated(
  url: string,
  defer: Defer,
  options?: DatabaseOptions,
): Promise<Database> {
  const database = await connect(url, defer, options);
  await requireMigrated(database);
  return database;
}

/** The caller holds the folder's lock. */
export async function openInFolder(folder: string, defer: Defer): Promise<EmbeddedDatabase> {
  const database = await openOrCreate(join(folder, 'database')).catch(async (cause: unknown) => {
    const why = (await fullDisk(folder)) ?? `Check its disk. PGlite said: ${(cause as Error).message}`;
    throw new Error(`The embedded database in ${folder} cannot be opened. ${why}`, { cause });
  });
  defer(() => database.close());
  return database;
}

async function openOrCreate(path: string): Promise<EmbeddedDatabase> {
  if (!existsSync(path)) {
    // Built aside, so that a first start which is cut short leaves nothing half made.
    const draft = `${path}.new`;
    rmSync(draft, { recursive: true, force: true });
    await (await openEmbeddedDatabase(draft)).close();
    renameSync(draft, path);
  }
  return await openEmbeddedDatabase(path);
}

/** The embedded database, locked and migrated, for a command that runs while `turnkeep dev` does not. */
export async function borrowEmbedded(env: NodeJS.ProcessEnv, defer: Defer): Promise<Database> {
  defer(await lockDataFolder(dataFolder(env)));
  const database = await openInFolder(dataFolder(env), defer);
  await migrate(database);
  return database;
}
