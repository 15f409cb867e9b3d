import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { chmod, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { openDatabase, openEmbeddedDatabase, type Database } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { freePort } from './free-port.ts';

const DEBIAN = '/usr/lib/postgresql';
const binaries = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')));

export const canStartPostgres = binaries !== undefined;
export const NO_POSTGRES = "needs PostgreSQL's server programs (initdb, pg_ctl), and none were found";

/** A cluster of the caller's own, which it may stop and start. */
export async function startPostgres() {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-pg-'));
  const data = join(folder, 'data');
  const port = await freePort();
  // PostgreSQL refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ['runuser', '-u', 'postgres', '--'] : [];
  if (asUser.length > 0) await chmod(folder, 0o777);
  const execute = (program: string, ...args: string[]) => {
    const [command, ...rest] = [...asUser, join(binaries!, program), ...args];
    return promisify(execFile)(command!, rest, { cwd: folder });
  };
  const run = (program: string, ...args: string[]) => execute(program, '-D', data, ...args);
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () => run('pg_ctl', 'start', '--wait', '-l', join(folder, 'log'), '-o', settings);
  const stop = () => run('pg_ctl', 'stop', '--wait', '-m', 'immediate');
  const remove = async () => {
    await stop().catch(() => {});
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await run('initdb', '--auth=trust', '--username=postgres', '--encoding=UTF8', '--no-locale', '--no-sync');
    await start();
  } catch (error) {
    await remove();
    throw error;
  }
  return {
    url,
    start,
    stop,
    remove,
    backUp: () => execute('pg_dump', '--format=custom', '--file=backup', url),
    restore: () => execute('pg_restore', '--clean', '--single-transaction', `--dbname=${url}`, 'backup'),
    kill: async () => killWithChildren(parseInt(await readFile(join(data, 'postmaster.pid'), 'utf8'))),
  };
}

/** Each backend leads a process group of its own, and would outlive the postmaster for a while. */
function killWithChildren(postmaster: number) {
  // Paused, it neither forks nor reaps, so the list stays true.
  process.kill(postmaster, 'SIGSTOP');
  try {
    const children = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, 'utf8');
    for (const pid of children.match(/\d+/g) ?? []) process.kill(Number(pid), 'SIGKILL');
  } finally {
    process.kill(postmaster, 'SIGKILL');
  }
}

/** An empty database on the server at `serverUrl`. */
export async function createDatabase(serverUrl: string) {
  const name = `turnkeep_test_${randomUUID().replaceAll('-', '')}`;
  const administer = async (statement: string) => {
    const server = await openDatabase(serverUrl);
    await server.query(statement).finally(() => server.close());
  };
  await administer(`create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, remove: () => administer(`drop database ${name} with (force)`) };
}

export const hasDatabaseServer = Boolean(process.env.TEST_DATABASE_URL) || canStartPostgres;

/** An empty database that several processes can share, which the embedded one cannot be. */
export function sharedDatabase(): Promise<{ url: string; remove(): Promise<void> }> {
  return process.env.TEST_DATABASE_URL ? createDatabase(process.env.TEST_DATABASE_URL) : startPostgres();
}

/** A migrated database: on TEST_DATABASE_URL, or else embedded. Closing it removes it. */
export async function testDatabase(): Promise<Database> {
  const serverUrl = process.env.TEST_DATABASE_URL;
  const created = serverUrl ? await createDatabase(serverUrl) : undefined;
  const database = await (created ? openDatabase(created.url) : openEmbeddedDatabase());
  await migrate(database);
  return { ...database, close: () => database.close().then(created?.remove) };
}
