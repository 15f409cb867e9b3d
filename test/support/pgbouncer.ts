import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort } from './free-port.ts';
import { until } from './until.ts';

const program = ['/usr/sbin', ...(process.env.PATH ?? '').split(delimiter)]
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

export const hasPgBouncer = program !== undefined;

/** A PgBouncer of the caller's own in front of `databaseUrl`, with `serverConnections` to share among all. */
export async function startPgBouncer(
  databaseUrl: string,
  mode: 'session' | 'transaction',
  serverConnections: number,
) {
  const direct = new URL(databaseUrl);
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-pgbouncer-'));
  const port = await freePort();
  const password = direct.password && `password=${decodeURIComponent(direct.password)}`;
  await writeFile(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=${direct.hostname} port=${direct.port || 5432} user=${direct.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
default_pool_size = ${serverConnections}
`,
  );
  // PgBouncer refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ['-u', 'nobody'] : [];
  await chmod(folder, 0o755);
  const child = spawn(program!, [...asUser, join(folder, 'pgbouncer.ini')]);
  const ended = once(child, 'close');
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  await until(() => {
    if (child.exitCode !== null) throw new Error(output);
    return output.includes('process up');
  });
  return {
    url: `postgres://${direct.username}@127.0.0.1:${port}${direct.pathname}`,
    async stop() {
      child.kill('SIGKILL');
      await ended;
      await rm(folder, { recursive: true });
    },
  };
}
