import type { Database } from '../connection/database.ts';

/** A worker reports every second; after this long in silence it counts as gone. */
export const SILENCE_MS = 5000;
const ALIVE = `from ce_worker where seen_at > now() - interval '${SILENCE_MS} milliseconds'`;

export async function reportAlive(database: Database, workerId: string): Promise<void> {
  await database.query(
    `with forgotten as (delete from ce_worker where seen_at < now() - interval '1 day' and worker_id <> $1::uuid)
     insert into ce_worker (worker_id) values ($1::uuid) on conflict (worker_id) do update set seen_at = now()`,
    [workerId],
  );
}

export async function reportGone(database: Database, workerId: string): Promise<void> {
  await database.query('delete from ce_worker where worker_id = $1::uuid', [workerId]);
}

export async function countWorkers(database: Database): Promise<number> {
  const [row] = await database.query<{ count: number }>(`select count(*)::int as count ${ALIVE}`);
  return row!.count;
}

export async function readReadiness(database: Database): Promise<{ worker: boolean; config: boolean }> {
  const [row] = await database.query<{ worker: boolean; config: boolean }>(
    `select exists (select ${ALIVE}) as worker,
       exists (select from ce_config_active) as config`,
  );
  return row!;
}
