import { diffRows } from '../../config-repo/rows/diff-rows.ts';
import { parseRows } from '../../config-repo/rows/parse-rows.ts';
import { applyRows, type Published } from '../../config-repo/versions/publish.ts';
import { emptyRows } from '../../config-repo/rows/tables.ts';
import { publishDetail } from '../../gateway/admin/admin-record.ts';
import { administrator } from '../remote/administer.ts';
import { loadChecked } from '../checked-packs.ts';
import type { Defer } from '../process/lifetime.ts';
import { describePublished } from '../remote/published.ts';
import { LIST_VERSIONS, readRows } from './config-versions.ts';

export interface ApplyOptions {
  note: string;
  dryRun?: boolean;
  rowsOnly?: boolean;
}

export async function configApply(
  paths: string[],
  { note, dryRun, rowsOnly }: ApplyOptions,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const { rows, needs } = await loadChecked(paths, { rowsOnly });
  const run = await administrator(env, defer);
  if (dryRun) {
    const [active] = (await run(LIST_VERSIONS)).versions.filter((entry) => entry.active);
    const changes = diffRows(
      active ? (await run(readRows(active.version))).rows : emptyRows(),
      parseRows(rows),
    );
    const verdict = changes.length > 0 ? 'The packs pass the check.' : 'No row would change.';
    return console.log([...changes, `${verdict} Nothing was published.`].join('\n'));
  }
  const published = await run<Published>({
    path: 'config/apply',
    body: { rows, note, needs },
    change: { detail: publishDetail },
    direct: (database) => applyRows(database, rows, { note, needs, checked: true }),
  });
  console.log(describePublished(published));
}
