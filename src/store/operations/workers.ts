import type { Database } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';

/** A worker reports every second; after this long in silence it counts as gone. */
export const SILENCE_MS = 5000;
const ALIVE = `from ce_worker where not stopped and seen_at > now() - interval '${SILENCE_MS} milliseconds'`;
const TAKING_TURNS = `${ALIVE} and lacks = '[]'`;

/** The workers that provide the same code and connections. */
export interface Peers {
  provides: string[];
  /** Since the last report of any that has not stopped. Null if all have. */
  silentMs: number | null;
}

export interface Pool {
  activeVersion: number | null;
  /** Those of the last hour. */
  peers: Peers[];
}

export interface VersionNeeds {
  names: string[];
  complete: boolean;
  hasTools: boolean;
}

export async function reportAlive(
  database: Database,
  workerId: string,
  { provides, lacks }: Record<'provides' | 'lacks', string[]>,
): Promise<void> {
  await database.query(
    `with forgotten as (delete from ce_worker where seen_at < now() - interval '1 day' and worker_id <> $1::uuid)
     insert into ce_worker (worker_id, provides, lacks) values ($1::uuid, $2::jsonb, $3::jsonb)
     on conflict (worker_id) do update set seen_at = now(), provides = excluded.provides, lacks = excluded.lacks`,
    [workerId, jsonText(provides), jsonText(lacks)],
  );
}

/** Its row stays, as evidence of the code that a version with no complete record may need. */
export async function reportGone(database: Database, workerId: string): Promise<void> {
  await database.query('update ce_worker set stopped = true where worker_id = $1::uuid', [workerId]);
}

export async function readPool(database: Database): Promise<Pool> {
  const [pool] = await database.query<Pool>(
    `select (select version from ce_config_active) as "activeVersion", coalesce(json_agg(peers), '[]') as peers
     from (
       select provides, extract(epoch from now() - max(seen_at) filter (where not stopped)) * 1000 as "silentMs"
       from ce_worker where seen_at > now() - interval '1 hour' group by provides
     ) peers`,
  );
  return pool!;
}

export async function readNeeds(database: Database, version: number): Promise<VersionNeeds | undefined> {
  const [needs] = await database.query<VersionNeeds>(
    `select needs as names, needs_complete as complete,
       coalesce(rows::jsonb -> 'ce_mcp_tool' @> '[{"enabled": true}]', false) as "hasTools"
     from ce_config_version where version = $1`,
    [version],
  );
  return needs;
}

/** What the running worker that comes nearest lacks of the version's needs. Empty if none is running. */
export async function lackedByAll(database: Database, version: number): Promise<string[]> {
  const [nearest] = await database.query<{ lacking: string[] }>(
    `select lacking from (
       select (select coalesce(jsonb_agg(need), '[]') from ce_config_version, jsonb_array_elements(needs) need
         where version = $1 and not provides @> need) as lacking
       ${ALIVE}
     ) workers order by jsonb_array_length(lacking) limit 1`,
    [version],
  );
  return nearest?.lacking ?? [];
}

export async function countWorkers(database: Database): Promise<{ able: number; lacking: number }> {
  const [row] = await database.query<{ able: number; lacking: number }>(
    `select (select count(*)::int ${TAKING_TURNS}) as able, (select count(*)::int ${ALIVE} and lacks <> '[]') as lacking`,
  );
  return row!;
}

export async function readReadiness(database: Database): Promise<{ worker: boolean; config: boolean }> {
  const [row] = await database.query<{ worker: boolean; config: boolean }>(
    `select exists (select ${TAKING_TURNS}) as worker,
       exists (select from ce_config_active) as config`,
  );
  return row!;
}
