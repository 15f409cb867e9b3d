import { OPERATOR_HEADER } from '../../gateway/admin/admin-record.ts';
import type { Database } from '../../store/connection/database.ts';
import { folderOwner } from '../dev/data-folder.ts';
import { borrowEmbedded, connectMigrated } from '../process/databases.ts';
import { callGateway } from './gateway-call.ts';
import type { Defer } from '../process/lifetime.ts';
import { operatorFrom, recorded, type Change } from './recorded.ts';
import { dataFolder, gatewaySettings } from '../process/settings.ts';

export interface Operation<T> {
  /** Under `/api/v1/admin/`. */
  path: string;
  body?: unknown;
  /** What to record, if it changes anything. */
  change?: Omit<Change<T>, 'path'>;
  /** The same, on the database itself. */
  direct(database: Database): Promise<T>;
}

/** On DATABASE_URL; else through a running `dev`, which holds the embedded database; else on that database. */
export async function administrator(
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<<T>(operation: Operation<T>) => Promise<T>> {
  const devUrl = env.DATABASE_URL ? undefined : folderOwner(dataFolder(env))?.url;
  if (devUrl) {
    const [key] = gatewaySettings(env).keys.admin;
    const operator = operatorFrom(env);
    const headers = operator ? { [OPERATOR_HEADER]: operator } : undefined;
    return ({ path, body }) => callGateway(`${devUrl}/api/v1/admin/${path}`, key, body, headers);
  }
  const database = await (env.DATABASE_URL
    ? connectMigrated(env.DATABASE_URL, defer)
    : borrowEmbedded(env, defer));
  return ({ path, change, direct }) =>
    change ? recorded(database, env, { path, ...change }, () => direct(database)) : direct(database);
}

export async function administer<T>(
  env: NodeJS.ProcessEnv,
  defer: Defer,
  operation: Operation<T>,
): Promise<T> {
  return await (
    await administrator(env, defer)
  )(operation);
}
