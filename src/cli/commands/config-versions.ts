import { writeJson } from '../../data/json.ts';
import { diffRows } from '../../config-repo/rows/diff-rows.ts';
import { rowsAsYaml } from '../../config-repo/rows/export-rows.ts';
import { rollBack } from '../../config-repo/versions/publish.ts';
import {
  listVersions,
  storedVersion,
  type StoredVersion,
  type VersionEntry,
} from '../../config-repo/versions/versions.ts';
import { publishDetail } from '../../gateway/admin/admin-record.ts';
import { administer, administrator, type Operation } from '../remote/administer.ts';
import type { Defer } from '../process/lifetime.ts';
import { describePublished } from '../remote/published.ts';

type Env = NodeJS.ProcessEnv;

export const LIST_VERSIONS: Operation<{ versions: VersionEntry[] }> = {
  path: 'config/versions',
  direct: async (database) => ({ versions: await listVersions(database) }),
};

/** The active version's, if none is named. */
export function readRows(version: number | undefined): Operation<StoredVersion> {
  return {
    path: version === undefined ? 'config/export' : `config/export?version=${version}`,
    direct: (database) => storedVersion(database, version ?? 'active'),
  };
}

export async function list({ json }: { json?: boolean }, env: Env, defer: Defer): Promise<void> {
  const { versions } = await administer(env, defer, LIST_VERSIONS);
  if (json) return console.log(writeJson({ versions }, 2));
  const lines = versions.map(
    ({ version, active, createdAt, note }) =>
      `${active ? '*' : ' '} ${version}  ${createdAt}  ${note.replace(/\p{Cc}+/gu, ' ')}`,
  );
  console.log(lines.join('\n') || 'Nothing has been published.');
}

export async function exportRows(version: number | undefined, env: Env, defer: Defer): Promise<void> {
  const stored = await administer(env, defer, readRows(version));
  process.stdout.write(`# Version ${stored.version}\n${rowsAsYaml(stored.rows)}`);
}

export async function diff(from: number, to: number | undefined, env: Env, defer: Defer): Promise<void> {
  const run = await administrator(env, defer);
  const [before, after] = [await run(readRows(from)), await run(readRows(to))];
  const same = `Versions ${before.version} and ${after.version} have the same rows.`;
  console.log(diffRows(before.rows, after.rows).join('\n') || same);
}

export async function rollback(version: number | undefined, env: Env, defer: Defer): Promise<void> {
  const published = await administer(env, defer, {
    path: 'config/rollback',
    body: { version },
    direct: (database) => rollBack(database, version),
    change: { detail: (result) => publishDetail(result) },
  });
  console.log(`${describePublished(published)} It has the rows of version ${published.from}.`);
}
