/** PostgreSQL inside this process, through PGlite. */
import { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import type { EmbeddedDatabase, Parameter } from './database.ts';
import { EXACT_JSON } from '../../data/driver-json.ts';

/** The SQLSTATE with which a server that has crashed ends its sessions. Callers take it for an outage. */
const CRASH_SHUTDOWN = '57P02';

export async function openEmbedded(folder: string | undefined): Promise<EmbeddedDatabase> {
  const client = await PGlite.create({ ...EXACT_JSON.pglite, dataDir: folder });
  let crash: Error | undefined;
  let report: (crash: Error) => void;
  const crashed = new Promise<Error>((resolve) => (report = resolve));

  // After a PANIC, as when the log cannot be written, PGlite loops for ever on the next message, and with it stops
  // the whole process. Every statement's messages pass through this method.
  const send = client.execProtocolStream.bind(client);
  client.execProtocolStream = async (message, options) => {
    if (crash) throw crash;
    try {
      return await send(message, options);
    } catch (error) {
      const { severity, message: why } = error as Error & { severity?: string };
      if (severity !== 'PANIC' && severity !== 'FATAL') throw error;
      crash = Object.assign(new Error(`The embedded database has stopped: ${why}.`), {
        code: CRASH_SHUTDOWN,
      });
      report(crash);
      throw crash;
    }
  };

  return {
    db: drizzle(client),
    crashed,
    query: async <Row>(statement: string, parameters: Parameter[] = []) =>
      (await client.query<Row>(statement, parameters)).rows,
    listen: (channel, onPayload) => client.listen(channel, onPayload),
    async notify(channel, payload) {
      await client.query('select pg_notify($1, $2)', [channel, payload]);
    },
    async exec(script) {
      await client.exec(script);
    },
    // A clean shutdown would write what a crash left in memory. The next start recovers from the log instead.
    close: () => (crash ? Promise.resolve() : client.close()),
  };
}
