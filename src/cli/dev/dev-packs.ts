import { applyRows } from '../../config-repo/versions/publish.ts';
import { publishDetail } from '../../gateway/admin/admin-record.ts';
import type { Database } from '../../store/connection/database.ts';
import { driverError } from '../../store/connection/outages.ts';
import { openToolbox, type Toolbox } from '../../connectors/tools/toolbox.ts';
import { loadChecked } from '../checked-packs.ts';
import type { Defer } from '../process/lifetime.ts';
import { describePublished } from '../remote/published.ts';
import { recorded } from '../remote/recorded.ts';
import { watchPacks } from './watch-packs.ts';

/** Publishes the packs, and again whenever they change. The toolbox that it returns follows the changes. */
export async function servePacks(
  paths: string[],
  database: Database,
  options: Parameters<typeof openToolbox>[1],
  defer: Defer,
): Promise<Toolbox> {
  async function load(): Promise<Toolbox> {
    const { rows, packs, needs } = await loadChecked(paths);
    const toolbox = await openToolbox(packs, options);
    try {
      const change = { path: 'config/apply', detail: publishDetail };
      const publish = () => applyRows(database, rows, { note: 'turnkeep dev', needs, checked: true });
      const published = await recorded(database, options?.env ?? {}, change, publish);
      // This process's own worker is about to have all that it needs.
      console.log(describePublished({ ...published, lacking: undefined }));
      return toolbox;
    } catch (error) {
      await toolbox.close();
      throw error;
    }
  }

  let current = await load();
  const calls = new Set<Promise<unknown>>();
  defer(() => current.close());
  defer(
    await watchPacks(paths, async () => {
      try {
        const previous = current;
        current = await load();
        await Promise.allSettled(calls);
        await previous.close();
      } catch (error) {
        console.error(
          `${driverError(error).message}\nThe change was not loaded; the last good version still runs.`,
        );
      }
    }),
  );
  return {
    get extensions() {
      return current.extensions;
    },
    get provides() {
      return current.provides;
    },
    get model() {
      return current.model;
    },
    call(request, signal, onProgress) {
      const call = current.call(request, signal, onProgress).finally(() => calls.delete(call));
      calls.add(call);
      return call;
    },
    close: () => current.close(),
  };
}
