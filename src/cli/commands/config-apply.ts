import { loadPacks } from '../../config-repo/load-packs.ts';
import { applyRows, type Published } from '../../config-repo/publish.ts';
import { folderOwner } from '../data-folder.ts';
import { borrowEmbedded, connectMigrated } from '../databases.ts';
import { callGateway } from '../gateway-call.ts';
import type { Defer } from '../lifetime.ts';
import { describePublished } from '../published.ts';
import { dataFolder, gatewaySettings } from '../settings.ts';

export async function configApply(
  paths: string[],
  note: string,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const { rows, origins } = await loadPacks(paths);
  const devUrl = env.DATABASE_URL ? undefined : folderOwner(dataFolder(env))?.url;
  let published: Published;
  if (devUrl) {
    const [key] = gatewaySettings(env).keys.admin;
    published = await callGateway<Published>(`${devUrl}/api/v1/admin/config/apply`, key, { rows, note });
  } else {
    const database = await (env.DATABASE_URL
      ? connectMigrated(env.DATABASE_URL, defer)
      : borrowEmbedded(env, defer));
    published = await applyRows(database, rows, { note, origins });
  }
  console.log(describePublished(published));
}
