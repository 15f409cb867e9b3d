import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase, type Database } from '../../src/store/connection/database.ts';
import { turnkeep } from '../support/cli.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startStack } from '../support/stack.ts';

describe.skipIf(!hasDatabaseServer)('a database, through its releases', () => {
  let server: Awaited<ReturnType<typeof sharedDatabase>>;
  let database: Database;
  beforeAll(async () => {
    server = await sharedDatabase();
    database = await openDatabase(server.url);
  });
  afterAll(async () => {
    await database.close();
    await server.remove();
  });
  const run = (...commands: string[]) => {
    const env = { DATABASE_URL: server.url, TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS, PORT: '0' };
    return Promise.all(commands.map((command) => turnkeep([command], env).ended));
  };
  const refusal = (words: string) => ({ code: 1, output: expect.stringContaining(words) });

  it('is refused until it is migrated', async () => {
    expect(await run('worker', 'gateway')).toEqual(Array(2).fill(refusal('turnkeep migrate')));
  });

  it('is migrated once by three processes at once', async () => {
    const ends = await run('migrate', 'migrate', 'migrate');
    expect(ends.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(ends.filter(({ output }) => output.includes('Migrations applied'))).toHaveLength(1);
  });

  it("goes on serving running processes after a newer release's migration, and starts no more of them", async () => {
    const stack = await startStack({ database: await openDatabase(server.url) });
    onTestFinished(() => stack.stop());
    const chat = stack.conversation();
    await chat.reachConfirmation();
    for (const table of ['ce_conversation', 'ce_inbox', 'ce_effect', 'ce_audit'])
      await database.query(`alter table ${table} add column from_the_future int not null default 0`);
    await database.query(`insert into turnkeep_migration values ('from the future')`);

    expect((await chat.say('yes')).state).toBe('COMPLETED');
    expect(await run('worker', 'gateway', 'migrate')).toEqual(Array(3).fill(refusal('schema is newer')));
  });

  it('is not called newer when its migrations are other ones', async () => {
    await database.query(`delete from turnkeep_migration where hash <> 'from the future'`);
    expect(await run('migrate')).toEqual([refusal('migrations differ')]);
  });
});
