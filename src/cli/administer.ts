import type { Database } from '../store/database.ts';
import { folderOwner } from './data-folder.ts';
import { borrowEmbedded, connectMigrated } from './databases.ts';
import { callGateway } from './gateway-call.ts';
import type { Defer } from './lifetime.ts';
import { dataFolder, gatewaySettings } from './settings.ts';

interface Operation<T> {
  /** Under `/api/v1/admin/`. */
  path: string;
  body?: unknown;
  /** The same, on the database itself. */
  direct(database: Database): Promise<T>;
}

/** On DATABASE_URL; else through a running `dev`, which holds the embedded database; else on that database. */
export async function administer<T>(
  env: NodeJS.ProcessEnv,
  defer: Defer,
  operation: Operation<T>,
): Promise<T> {
  if (env.DATABASE_URL) return await operation.direct(await connectMigrated(env.DATABASE_URL, defer));
  const devUrl = folderOwner(dataFolder(env))?.url;
  if (!devUrl) return await operation.direct(await borrowEmbedded(env, defer));
  const [key] = gatewaySettings(env).keys.admin;
  return await callGateway<T>(`${devUrl}/api/v1/admin/${operation.path}`, key, operation.body);
}
