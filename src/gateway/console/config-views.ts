/** Published versions, as the console shows them. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../client/refusal.ts';
import { reviewRows, type Reviewed } from '../../config-repo/check/check-config.ts';
import { flowGraphOf } from '../../config-repo/check/flow-graph.ts';
import { ConfigCache, readVersion } from '../../config-repo/versions/config-cache.ts';
import { diffRows } from '../../config-repo/rows/diff-rows.ts';
import { suggest } from '../../config-repo/findings.ts';
import type { ConfigRows } from '../../config-repo/rows/tables.ts';
import { activeVersion, NoSuchVersion, storedVersion } from '../../config-repo/versions/versions.ts';
import type { Database } from '../../store/connection/database.ts';
import type { FlowGraph, Overview, VersionDiff } from './console-shapes.ts';

const DIFF_LINES = 5000;

export class ConfigViews {
  private readonly configs: ConfigCache;
  private readonly reviews: LRUCache<number, { rows: ConfigRows; reviewed: Reviewed }>;

  constructor(private readonly database: Database) {
    this.configs = new ConfigCache(database);
    this.reviews = new LRUCache({
      max: 2,
      ignoreFetchAbort: true,
      async fetchMethod(version) {
        const rows = await readVersion(database, version);
        return { rows, reviewed: await reviewRows(rows) };
      },
    });
  }

  async overview(): Promise<Omit<Overview, 'workflowUrl'>> {
    const version = await activeVersion(this.database);
    if (version === null) return { activeVersion: null, intents: [] };
    const config = await this.configs.get(version);
    const intents = [...config.intents.values()].map(({ code, description, starter }) => ({
      code,
      description,
      starter: starter ?? (config.classify(description)[0]?.intent === code ? description : null),
    }));
    return { activeVersion: version, intents };
  }

  async graph(intent: string, wanted: number | undefined): Promise<FlowGraph> {
    const version = wanted ?? (await activeVersion(this.database));
    if (version === null) throw new NoSuchVersion('Nothing has been published.');
    const { rows, reviewed } = await this.reviews.forceFetch(version);
    const known = [...reviewed.config.intents.keys()];
    if (intent !== 'UNKNOWN' && !known.includes(intent))
      throw new Refusal('NOT_FOUND', `Version ${version} has no intent ${intent}.${suggest(intent, known)}`);
    return { version, ...flowGraphOf(rows, reviewed, intent) };
  }

  async diff(from: number, to: number | undefined): Promise<VersionDiff> {
    const before = await storedVersion(this.database, from);
    const after = await storedVersion(this.database, to ?? 'active');
    const lines = diffRows(before.rows, after.rows);
    const omitted = Math.max(lines.length - DIFF_LINES, 0);
    return { from, to: after.version, lines: lines.slice(0, DIFF_LINES), omitted };
  }
}
