import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { pgTable, text } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';

const migrationsFolder = fileURLToPath(new URL('../../../drizzle', import.meta.url));
const applied = pgTable('turnkeep_migration', { hash: text().primaryKey() });

/**
 * Brings the schema up to date, and returns how many migrations that took. Drizzle's migrator takes no lock,
 * so two at once would collide; here the second waits and then finds nothing to do.
 */
export async function migrate({ db }: Database): Promise<number> {
  return await db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('turnkeep_migration'))`);
    await tx.execute(sql`create table if not exists ${applied} (hash text primary key)`);
    const missing = missingMigrations(await tx.select().from(applied));
    for (const migration of missing) {
      for (const statement of migration.sql) await tx.execute(sql.raw(statement));
      await tx.insert(applied).values({ hash: migration.hash });
    }
    return missing.length;
  });
}

/** Throws unless the schema is the one that this release expects. */
export async function requireMigrated(database: Database): Promise<void> {
  const [table] = await database.query<{ found: boolean }>(
    `select to_regclass('turnkeep_migration') is not null as found`,
  );
  if (!table?.found || missingMigrations(await database.db.select().from(applied)).length > 0) {
    throw new Error('The database lacks tables that this release needs. Run "turnkeep migrate" first.');
  }
}

function missingMigrations(done: { hash: string }[]): { hash: string; sql: string[] }[] {
  const known = readMigrationFiles({ migrationsFolder });
  const missing = known.filter(({ hash }) => !done.some((row) => row.hash === hash));
  if (done.length + missing.length === known.length) return missing;
  // Releases only ever add migrations, so a newer one has all of ours.
  throw new Error(
    missing.length === 0
      ? "The database's schema is newer than this release of Turnkeep. Run the release that migrated it."
      : 'The database was migrated by another release of Turnkeep, whose migrations differ from these. ' +
          'Use that release, or a new database.',
  );
}
