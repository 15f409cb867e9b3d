import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadChecked } from '../../src/cli/checked-packs.ts';
import { launchTemporal } from '../../src/cli/dev/embedded-temporal.ts';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { readLiveRecord } from '../../src/cli/dev/process-record.ts';
import { findTemporalCli } from '../../src/cli/dev/temporal-cli.ts';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { environmentWith, turnkeep } from '../../test/support/cli.ts';
import { freePort } from '../../test/support/free-port.ts';
import { startPostgres } from '../../test/support/postgres.ts';
import { startDatabaseProxy, type DatabaseProxy } from './database-proxy.ts';
import { writeGuardPack } from './guard.ts';
import { Part, type Launched } from './part.ts';
import type { Scenario, Service } from './scenario.ts';

const LAST_WORDS = 2000;
const RETRY_MS = 300;

export type Safety = 'idempotent' | 'once';

export interface ClusterOptions {
  scenario: Scenario;
  service: Service;
  safety: Safety;
  toolTimeoutMs: number;
  /** Puts a proxy between PostgreSQL and each gateway and worker. */
  proxied?: boolean;
  /** Adds an older worker, which lacks the guard that applies from this user on. */
  guardedFrom?: number;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** PostgreSQL, Temporal, two gateways and two workers, all on loopback. The caller starts the workers. */
export async function startCluster(options: ClusterOptions, defer: Defer) {
  const closing = new AbortController();
  const folder = mkdtempSync(join(tmpdir(), 'turnkeep-chaos-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  const creating = startPostgres();
  defer(async () => (await creating.catch(() => undefined))?.remove());
  const parts: Part[] = [];
  defer(async () => {
    closing.abort();
    await Promise.all(parts.map((part) => part.close()));
  });
  const part = (name: string, launch: () => Promise<Launched>) => {
    parts.push(new Part(name, launch, closing.signal));
    return parts.at(-1)!;
  };

  const server = await creating;
  const TEMPORAL_CLI_PATH = await findTemporalCli(process.env);
  const [temporalPort, ...ports] = await Promise.all([freePort(), freePort(), freePort()]);
  const env = {
    ...options.service.env,
    DATABASE_URL: server.url,
    TEMPORAL_ADDRESS: `127.0.0.1:${temporalPort}`,
  };

  let postgresRuns = true;
  const postgres = part('postgres', async () => {
    if (!postgresRuns) await server.start();
    postgresRuns = false;
    // At the end it is stopped in good order, which frees its shared memory.
    return { ready: Promise.resolve(), kill: async () => closing.signal.aborted || (await server.kill()) };
  });
  const temporal = part('temporal', () =>
    launchOwnTemporal(
      folder,
      environmentWith({ TEMPORAL_CLI_PATH, TURNKEEP_TEMPORAL_PORT: `${temporalPort}` }),
    ),
  );
  const proxies = new Map<Part, DatabaseProxy>();
  async function command(name: string, args: string[], own: NodeJS.ProcessEnv = {}): Promise<Part> {
    const proxy = options.proxied ? await startDatabaseProxy(server.url) : undefined;
    defer(() => proxy?.close());
    const made = part(name, async () =>
      launchCommand(args, { ...env, ...own, DATABASE_URL: proxy?.url ?? server.url }),
    );
    if (proxy) proxies.set(made, proxy);
    return made;
  }
  const { scenario, guardedFrom } = options;
  const guard = guardedFrom === undefined ? [] : [writeGuardPack(folder, scenario.writeTool, guardedFrom)];
  const newer = [...scenario.packs, ...guard];
  const gateways = await Promise.all(
    ports.map((port, index) => command(`gateway ${index + 1}`, ['gateway'], { PORT: `${port}` })),
  );
  const workers = await Promise.all(
    [1, 2].map((number) => command(`worker ${number}`, ['worker', ...newer])),
  );
  let launches = 0;
  // Every other time, it comes back with no packs at all.
  const older = guard.map(() =>
    part('older worker', async () =>
      launchCommand(['worker', ...(launches++ % 2 ? [] : scenario.packs)], env),
    ),
  );

  const database = await openDatabase(server.url);
  defer(() => database.close());
  await migrate(database);
  await Promise.all([postgres, temporal, ...gateways].map((each) => each.start()));
  const urls = ports.map((port) => `http://127.0.0.1:${port}/api/v1`);
  await publish(urls[0]!, await versionOf(scenario.packs, options), closing.signal);
  const guarded = guard.length > 0 ? await versionOf(newer, options) : undefined;
  return {
    urls,
    parts,
    workers,
    older,
    gateways,
    proxies,
    server,
    database,
    closing: closing.signal,
    publishGuard: () => publish(urls[0]!, guarded!, closing.signal),
  };
}

function launchCommand(args: string[], env: NodeJS.ProcessEnv): Launched {
  const running = turnkeep(args, env);
  return {
    ready: running.prints(/is ready|takes no turns/),
    ended: running.ended.then(({ output }) => output.slice(-LAST_WORDS)),
    kill: () => running.stop('SIGKILL'),
    signal: (name) => void running.child.kill(name),
    stop: async () => (await running.stop('SIGTERM')).code,
  };
}

async function launchOwnTemporal(folder: string, env: NodeJS.ProcessEnv): Promise<Launched> {
  const server = await launchTemporal(folder, env, () => {});
  const ended = server.ended.catch((error: Error) => error.message);
  return {
    ready: server.ready,
    ended,
    kill() {
      const live = readLiveRecord(join(folder, 'temporal.json'));
      if (live) process.kill(live.pid, 'SIGKILL');
      return ended;
    },
  };
}

async function versionOf(
  packs: string[],
  { scenario, safety, toolTimeoutMs }: ClusterOptions,
): Promise<string> {
  const { rows, needs } = await loadChecked(packs);
  for (const tool of rows.ce_mcp_tool ?? []) {
    tool.execution_timeout_ms = toolTimeoutMs;
    if (tool.tool_code === scenario.writeTool) tool.safety = safety;
  }
  return JSON.stringify({ rows, needs });
}

/** The gateway or its database may be down for a while. */
async function publish(url: string, body: string, signal: AbortSignal): Promise<void> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal };
  for (;;) {
    const response = await fetch(`${url}/admin/config/apply`, request).catch(() => undefined);
    if (response?.ok) return;
    if (response && response.status < 500)
      throw new Error(`The packs were not published: ${await response.text()}`);
    await sleep(RETRY_MS, undefined, { signal });
  }
}
