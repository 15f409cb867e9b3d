import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { freePort } from '../support/free-port.ts';
import { hasDatabaseServer, NO_POSTGRES, sharedDatabase } from '../support/postgres.ts';
import { toolOf } from '../support/toolbox.ts';

const sqlTool = (sql_template, { url = '', tool = {}, connection = {}, files = {}, ...row } = {} as any) =>
  toolOf(tool, {
    connections: { shop: { databaseUrlEnv: 'SHOP_URL', ...connection } },
    ce_mcp_db_tool: [{ tool_code: 't', sql_template, ...row }],
    env: { SHOP_URL: url },
    files,
  });

describe('a SQL tool is refused at publishing', () => {
  it.each([
    ['select * from ${table}', {}, 'allowed_identifiers must list'],
    ['select * from ${table}', { allowed_identifiers: { table: ['a; b'] } }, 'not a plain identifier'],
    ['select * from ${table}', { allowed_identifiers: ['item'] }, 'must map each placeholder'],
    ['select * from item where id = {{id}}', {}, 'takes :name'],
    ['select 1; drop table item', {}, 'one statement'],
    ['select 1', { dialect: 'oracle' }, 'must be POSTGRES'],
  ])('for %s with %j', async (template, row, cause) => {
    await expect(sqlTool(template, row)).rejects.toThrow(cause);
  });
});

const ID = 9007199254740993n;
const ACCOUNTS = `create table account (id bigint, extra jsonb); insert into account values (${ID - 1n}), (${ID})`;

async function expectWholeIntegers(tool) {
  const find = await tool('select id from account where id = :id and id = any(:ids)');
  expect(await find({ id: ID, ids: [1, ID] })).toEqual([{ id: ID }]);
  const mark = await tool(
    'update account set extra = cast(:extra as text)::jsonb where id = :id returning id, extra',
    { safe_mode: false },
  );
  const [row, ...others] = await mark({ id: ID, extra: { to: ID + 2n } });
  expect([`${row.id}`, row.extra, others]).toEqual([`${ID}`, { to: ID + 2n }, []]);
}

it('keeps the digits of long integers in a sample database', async () => {
  const more = {
    connection: { sample: 'data/a.sql' },
    files: { 'data/a.sql': ACCOUNTS },
    tool: { execution_timeout_ms: 120_000 },
  };
  await expectWholeIntegers((template, row) => sqlTool(template, { ...more, ...row }));
});

describe.skipIf(!hasDatabaseServer)(`a SQL tool on a server (${NO_POSTGRES.split(',')[0]})`, () => {
  let server, database;
  const tool = (template, more = {}) => sqlTool(template, { url: server.url, ...more });
  const count = async () => (await database.query('select count(*)::int as n from item'))[0].n;

  beforeAll(async () => {
    server = await sharedDatabase();
    database = await openDatabase(server.url);
    await database.query(
      `create table item as select n::text as id, n * 1.5 as price from generate_series(1, 500) n`,
    );
    await database.query(`create function wipe() returns int language sql as 'delete from item returning 1'`);
  });
  afterAll(() => database.close().then(server.remove));

  it('binds values, and leaves casts, quoted text and comments alone', async () => {
    const call = await tool(
      `select id, price, ':no'::text as note from item where id = :id and price > :least; `,
    );
    expect(call.safety).toBe('read');
    expect(await call({ id: '3', least: 1 })).toEqual([{ id: '3', price: 4.5, note: ':no' }]);
    for (const id of ['1; DROP TABLE item', "' or ''='", 'a\nb'])
      expect(await call({ id, least: 0 })).toEqual([]);
  });

  it('keeps the digits of long integers', async () => {
    for (const statement of ACCOUNTS.split(';')) await database.query(statement);
    await expectWholeIntegers(tool);
  });

  it('takes only listed identifiers', async () => {
    const call = await tool('select count(*) as n from ${table} -- of :what', {
      allowed_identifiers: { table: ['item'] },
    });
    expect(await call({ table: 'item' })).toEqual([{ n: 500 }]);
    await expect(call({ table: 'pg_user' })).rejects.toMatchObject({
      failure: { code: 'INVALID_ARGUMENTS' },
    });
  });

  it.each(['select id from item', 'select id from item limit :limit'])(
    'holds %s to max_rows',
    async (template) => {
      expect(await (await tool(template, { max_rows: 7 }))({ limit: 1_000_000 })).toHaveLength(7);
    },
  );

  it.each([
    'delete from item returning id',
    'with gone as (delete from item returning id) select * from gone',
    'select wipe()',
  ])('in safe_mode, cannot run %s', async (template) => {
    await expect((await tool(template))()).rejects.toMatchObject({ verdict: { retryable: false } });
    expect(await count()).toBe(500);
  });

  it('stops a slow statement on the server too', async () => {
    const call = await tool('select pg_sleep(600)', { tool: { execution_timeout_ms: 300 } });
    await expect(call()).rejects.toMatchObject({ verdict: { retryable: true } });
    const sleeping = () =>
      database.query(
        `select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()`,
      );
    await expect.poll(sleeping, { timeout: 30_000 }).toEqual([]);
  });

  it('refuses a result that is too large', async () => {
    await expect((await tool(`select repeat('x', 300000) as big`))()).rejects.toThrow('256 KB');
  });

  it('is a write without safe_mode, and can store its key', async () => {
    await database.query('create table note (key text primary key)');
    const call = await tool('insert into note values (:idempotency_key)', { safe_mode: false });
    expect([call.safety, await call()]).toEqual(['once', { rowCount: 1 }]);
    await expect(call()).rejects.toMatchObject({ verdict: { impact: 'refused' } });
    expect(await database.query('select key from note')).toEqual([{ key: 'key-1' }]);
  });

  it('reports a server that is down as not sent, without its password', async () => {
    const down = new URL(server.url);
    Object.assign(down, { port: await freePort(), password: 'hunter2' });
    const failure = await (
      await tool('select 1', { url: down.href, safe_mode: false })
    )().catch((error) => error);
    expect(failure.verdict).toMatchObject({ retryable: true, impact: 'none' });
    expect(failure.message).not.toContain('hunter2');
  });

  it("will not run as a role that reaches the engine's tables, unless its connection says so", async () => {
    await migrate(database);
    await expect((await tool('select 1 as n'))()).rejects.toThrow("Turnkeep's own tables");
    expect(await (await tool('select 1 as n', { connection: { allowEngineTables: true } }))()).toEqual([
      { n: 1 },
    ]);
  });
});
