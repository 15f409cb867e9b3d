import { loadPacks } from '../../config-repo/load-packs.ts';
import { applyRows } from '../../config-repo/publish.ts';
import { administer } from '../administer.ts';
import type { Defer } from '../lifetime.ts';
import { describePublished } from '../published.ts';

export async function configApply(
  paths: string[],
  note: string,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const { rows, origins } = await loadPacks(paths);
  const published = await administer(env, defer, {
    path: 'config/apply',
    body: { rows, note },
    direct: (database) => applyRows(database, rows, { note, origins }),
  });
  console.log(describePublished(published));
}
