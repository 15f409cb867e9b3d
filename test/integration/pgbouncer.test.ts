import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/store/connection/database.ts';
import { canHearRings } from '../../src/store/connection/doorbell.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { hasPgBouncer, startPgBouncer } from '../support/pgbouncer.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startStack } from '../support/stack.ts';

/** What docs/operate/deployment.md asks for behind a transaction pooler. */
const POOLED = '?prepare=false&max_pipeline=1';

describe.skipIf(!hasPgBouncer || !hasDatabaseServer)('behind PgBouncer', () => {
  it.each([
    { mode: 'session', connections: 20, query: '', direct: false, hears: true },
    { mode: 'transaction', connections: 3, query: POOLED, direct: true, hears: true },
    { mode: 'transaction', connections: 3, query: POOLED, direct: false, hears: false },
  ] as const)(
    'migrates once and holds conversations in $mode mode, with a direct address for LISTEN: $direct',
    async ({ mode, connections, query, direct, hears }) => {
      const server = await sharedDatabase();
      onTestFinished(() => server.remove());
      const pooler = await startPgBouncer(server.url, mode, connections);
      onTestFinished(() => pooler.stop());
      const database = await openDatabase(pooler.url + query, { listenUrl: direct ? server.url : undefined });
      const applied = await Promise.all([migrate(database), migrate(database), migrate(database)]);
      expect(applied.filter((count) => count > 0)).toHaveLength(1);
      const stack = await startStack({ database });
      onTestFinished(() => stack.stop());

      const chats = Array.from({ length: 12 }, () => stack.conversation());
      const stream = await chats[0].listen();
      const replies = await Promise.all(
        chats.map((chat) => chat.reachConfirmation().then(() => chat.say('yes'))),
      );
      expect(replies.map(({ state }) => state)).toEqual(chats.map(() => 'COMPLETED'));
      expect(stack.bank.applications).toHaveLength(chats.length);
      await stream.hears('ENGINE_RETURN', 3);
      expect(await canHearRings(database)).toBe(hears);
      // A slow statement is not taken for a half-open connection, although the pooler hides its session.
      await database.query('do $$ begin perform pg_sleep(4); end $$');
    },
  );
});
