/** A PostgreSQL server, through the `postgres` driver. */
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres, { type Options, type Sql, type TransactionSql } from 'postgres';
import type { Database, DatabaseOptions, Parameter, QueryOptions } from './database.ts';
import { throughOutage, wentSilent } from './outages.ts';
import { keepListening, SilenceWatch } from './silence.ts';
import { Sockets, type Sessions } from './sockets.ts';
import { EXACT_JSON } from '../../data/driver-json.ts';
import { writeJson } from '../../data/json.ts';

const STATEMENT_SECONDS = 20;
const QUESTION_SECONDS = 2;
const LIMIT_LOCK_WAIT = `select set_config('lock_timeout', $1, true)`;
/** The server cannot tell that a connection is half-open, and would keep its transaction's locks for hours. */
const LIMIT_IDLING = `set local idle_in_transaction_session_timeout = '${STATEMENT_SECONDS}s'`;
// Ids are used again, but a session that began after ours last answered is not ours.
const END_SESSIONS = `
  select pg_terminate_backend(live.pid)
  from pg_stat_activity live join json_to_recordset($1::text::json) as ours (pid bigint, ms float8) using (pid)
  where backend_start < now() - ms * interval '1 millisecond' and datname = current_database()
    and usename = session_user and application_name = current_setting('application_name')`;

export function openServer(url: string, { listenUrl, patient }: DatabaseOptions): Database {
  const closing = new AbortController();
  const [pooled, listening] = [new Sockets(endSessions), new Sockets(endSessions)];
  const client = open(url, { socket: pooled.open, query_timeout: patient ? 0 : STATEMENT_SECONDS });
  const listener = open(listenUrl || url, { socket: listening.open });
  const watch = new SilenceWatch(pooled, () =>
    open(url, { max: 1, fetch_types: false, query_timeout: QUESTION_SECONDS, cancel_timeout: 1 }),
  );
  let stopPulse: (() => void) | undefined;

  /** The server would keep them for hours, and after a few such faults have no connection left to give. */
  function endSessions(sessions: Sessions): void {
    const ages = () => writeJson([...sessions].map(([pid, at]) => ({ pid, ms: performance.now() - at })));
    throughOutage(closing.signal, () => query(END_SESSIONS, [ages()])).catch(() => {});
  }

  function query<Row>(
    statement: string,
    parameters: Parameter[] = [],
    options?: QueryOptions,
  ): Promise<Row[]> {
    return repeatingReads(statement, async () => {
      const main = client.unsafe<Row[] & object[]>(statement, parameters, { prepare: true });
      if (!options) return await watch.run(main);
      // A setting at the start of a connection would be simpler, and PgBouncer refuses those.
      const limit = client.unsafe(LIMIT_LOCK_WAIT, [`${options.lockWaitMs}ms`], { prepare: true });
      return (await watch.run(client.batch([limit, main]), [limit, main]))[1];
    });
  }

  return {
    db: drizzle({ client: patient ? client : watchedClient(client, watch) }),
    query,
    async listen(channel, onPayload) {
      stopPulse ??= keepListening(listener, listening);
      const subscription = await listener.listen(channel, onPayload);
      return () => subscription.unlisten();
    },
    async notify(channel, payload) {
      await query('select pg_notify($1, $2)', [channel, payload]);
    },
    async close() {
      closing.abort();
      watch.stop();
      stopPulse?.();
      await Promise.all([client, listener].map((pool) => pool.end({ timeout: 2 })));
    },
  };
}

function open(url: string, options: Options<Record<string, never>>): Sql {
  return postgres(url, {
    ...EXACT_JSON.postgres,
    // In seconds. The default backoff grows to 20, which would outlast the outage that caused it.
    backoff: (attempt) => Math.min(0.05 * attempt, 0.5),
    connect_timeout: 5,
    onnotice: () => {},
    connection: { application_name: 'turnkeep' },
    ...options,
  });
}

/** A statement that begins with `select` stores nothing here, so its caller need not hear of a silent connection. */
function repeatingReads<T>(statement: string, run: () => Promise<T>): Promise<T> {
  return run().catch((error: unknown) => {
    if (wentSilent(error) && /^\s*select\b/i.test(statement)) return run();
    throw error;
  });
}

/** The parts of a client that Drizzle calls, with each statement under the watch. */
function watchedClient(client: Sql, watch: SilenceWatch): Sql {
  const statementsOf =
    (on: Sql | TransactionSql, attempt: typeof repeatingReads) =>
    (statement: string, parameters: Parameter[], options?: postgres.UnsafeQueryOptions) => {
      const build = () => on.unsafe(statement, parameters, options);
      return {
        then: (...handlers: Parameters<Promise<unknown>['then']>) =>
          attempt(statement, () => watch.run(build())).then(...handlers),
        values: () => attempt(statement, () => watch.run(build().values())),
      };
    };
  const begin = (work: (tx: object) => Promise<unknown>) =>
    client.begin(async (tx) => {
      await watch.run(tx.unsafe(LIMIT_IDLING));
      return await work({ ...tx, unsafe: statementsOf(tx, (_statement, run) => run()) });
    });
  return { options: client.options, unsafe: statementsOf(client, repeatingReads), begin } as unknown as Sql;
}
