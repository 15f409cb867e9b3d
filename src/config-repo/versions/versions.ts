/** The stored versions, which never change. */
import { desc, eq, isNotNull, sql, type SQL } from 'drizzle-orm';
import { ceConfigActive, ceConfigVersion } from '../../store/schema/config-schema.ts';
import type { Database } from '../../store/connection/database.ts';
import type { ConfigRows } from '../rows/tables.ts';
import { upgradeRows } from './upgrade-rows.ts';

export interface VersionEntry {
  version: number;
  note: string;
  createdAt: string;
  active: boolean;
  /** The code and connections that a worker must have. */
  needs: string[];
}

export interface StoredVersion {
  version: number;
  /** In today's format. Edits that were kept and never published may not be valid. */
  rows: ConfigRows;
}

export class NoSuchVersion extends Error {}

const activeOne = eq(ceConfigActive.version, ceConfigVersion.version);

const named = (wanted: number | 'active'): SQL =>
  wanted === 'active' ? isNotNull(ceConfigActive.version) : eq(ceConfigVersion.version, wanted);

/** Newest first. */
export async function listVersions({ db }: Pick<Database, 'db'>): Promise<VersionEntry[]> {
  const { version, note, needs, created_at: at } = ceConfigVersion;
  const stored = await db
    .select({ version, note, needs, at, active: sql<boolean>`${isNotNull(ceConfigActive.version)}` })
    .from(ceConfigVersion)
    .leftJoin(ceConfigActive, activeOne)
    .orderBy(desc(version));
  return stored.map(({ at, needs, ...entry }) => ({
    ...entry,
    needs: needs as string[],
    createdAt: at.toISOString(),
  }));
}

export async function activeVersion({ db }: Pick<Database, 'db'>): Promise<number | null> {
  const [active] = await db.select({ version: ceConfigActive.version }).from(ceConfigActive);
  return active?.version ?? null;
}

export interface Needs {
  names: string[];
  /** False where the publisher did not see the packs' code, so that more may be needed. */
  complete: boolean;
}

/** A version that does not exist needs nothing. */
export async function storedNeeds({ db }: Pick<Database, 'db'>, wanted: number | 'active'): Promise<Needs> {
  const [stored] = await db
    .select({ names: ceConfigVersion.needs, complete: ceConfigVersion.needs_complete })
    .from(ceConfigVersion)
    .leftJoin(ceConfigActive, activeOne)
    .where(named(wanted));
  return (stored as Needs | undefined) ?? { names: [], complete: false };
}

export async function storedVersion(
  { db }: Pick<Database, 'db'>,
  wanted: number | 'active',
): Promise<StoredVersion> {
  const [stored] = await db
    .select({ version: ceConfigVersion.version, rows: ceConfigVersion.rows, format: ceConfigVersion.format })
    .from(ceConfigVersion)
    .leftJoin(ceConfigActive, activeOne)
    .where(named(wanted));
  if (stored) return { version: stored.version, rows: upgradeRows(stored.rows as ConfigRows, stored.format) };
  throw new NoSuchVersion(
    wanted === 'active' ? 'Nothing has been published.' : `There is no configuration version ${wanted}.`,
  );
}
