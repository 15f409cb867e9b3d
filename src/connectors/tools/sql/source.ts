/** The databases that SQL tools run on. None is the engine's own connection. */
import { EXACT_JSON } from '../../../data/driver-json.ts';
import { readText } from '../../../config-repo/packs/pack-files.ts';
import { notSent } from '../failures.ts';

export type Run = (statement: string, values?: unknown[]) => Promise<{ rows: object[]; count: number }>;

export interface SqlSource {
  transaction<T>(work: (run: Run) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const REACHES_ENGINE = `
  select from pg_class where relname in ('ce_conversation', 'ce_inbox', 'ce_audit') and relkind = 'r'
    and has_table_privilege(oid, 'select, insert, update, delete') limit 1`;

export async function openServer(url: string, allowEngineTables: boolean): Promise<SqlSource> {
  const { default: postgres } = await import('postgres');
  const client = postgres(url, {
    ...EXACT_JSON.postgres,
    connect_timeout: 5,
    onnotice: () => {},
    connection: { application_name: 'turnkeep-tool' },
  });
  const close = (): Promise<void> => client.end({ timeout: 2 });
  try {
    if (!allowEngineTables && (await client.unsafe(REACHES_ENGINE)).length > 0) {
      throw notSent(
        'NO_CONNECTION',
        "This connection's role can reach Turnkeep's own tables. Give it a role or a database of its own.",
      );
    }
  } catch (error) {
    await close();
    throw error;
  }
  return {
    close,
    transaction: async <T>(work: (run: Run) => Promise<T>) =>
      (await client.begin((tx) =>
        work(async (statement, values = []) => {
          const rows = await tx.unsafe(statement, values as string[]);
          return { rows: [...rows], count: rows.count };
        }),
      )) as T,
  };
}

export async function openSample(script: string): Promise<SqlSource> {
  const { PGlite } = await import('@electric-sql/pglite');
  const text = readText(script);
  const client = await PGlite.create(EXACT_JSON.pglite);
  await client.exec(text);
  return {
    close: () => client.close(),
    transaction: (work) =>
      client.transaction((tx) =>
        work(async (statement, values) => {
          const { rows, affectedRows } = await tx.query<object>(statement, values);
          return { rows, count: affectedRows ?? rows.length };
        }),
      ),
  };
}
