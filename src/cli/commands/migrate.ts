import { migrate as migrateDatabase } from '../../store/connection/migrate.ts';
import { borrowEmbedded, connect } from '../process/databases.ts';
import type { Defer } from '../process/lifetime.ts';
import { registerAttributesAt } from '../process/register-attributes.ts';

export async function migrate(env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  if (!env.DATABASE_URL) {
    await borrowEmbedded(env, defer);
    console.log('DATABASE_URL is not set, so the embedded database was brought up to date.');
    return;
  }
  // A migration may be long, and so may the wait for one that another process is applying.
  const count = await migrateDatabase(await connect(env.DATABASE_URL, defer, { patient: true }));
  console.log(
    count > 0 ? `The database is up to date. Migrations applied: ${count}.` : 'The database is up to date.',
  );
  const added = await registerAttributesAt(env);
  if (added.length > 0) console.log(`Registered in Temporal: ${added.join(', ')}.`);
}
