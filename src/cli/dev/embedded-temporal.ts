import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Defer } from '../process/lifetime.ts';
import { requireFreePort } from './ports.ts';
import { readLiveRecord, writeRecord } from './process-record.ts';
import { gatewaySettings, temporalPorts } from '../process/settings.ts';
import { findTemporalCli } from './temporal-cli.ts';

const HOST = '127.0.0.1';
const POLL_MS = 50;
const START_MS = 60_000;
const STOP_MS = 5000;

/** Without the pragmas SQLite is three times slower. Without the last, each activity waits about 70 ms more. */
export const DEV_SERVER_TUNING = [
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--sqlite-pragma', 'synchronous=NORMAL'],
  ['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
].flat();

/** The server's HTTP API cannot be turned off, and nothing uses it. No request can name this host. */
const NO_HTTP_API = ['--dynamic-config-value', 'frontend.httpAllowedHosts=["no host"]'];

export interface EmbeddedTemporal {
  address: string;
  /** Undefined if it has no Web UI. */
  uiUrl: string | undefined;
  /** The origins from which its Web UI calls the gateway's codec routes. None without a key. */
  uiOrigins: string[];
  /** Resolves when the server can serve. */
  ready: Promise<void>;
  /** Rejects if the server ends by itself. */
  ended: Promise<never>;
}

/**
 * Launches Temporal's development server on the data folder, which the caller has locked. Its Web UI can ask for no
 * key and checks no `Host`, so it is `headless` where conversations are guarded.
 */
export async function launchTemporal(
  folder: string,
  env: NodeJS.ProcessEnv,
  defer: Defer,
  { headless = false }: { headless?: boolean } = {},
): Promise<EmbeddedTemporal> {
  const { grpc, ui } = temporalPorts(env);
  const record = join(folder, 'temporal.json');
  const logFile = join(folder, 'temporal.log');
  const dbFile = join(folder, 'temporal.db');
  await endRecordedServer(record);
  for (const port of headless ? [grpc] : [grpc, ui])
    await requireFreePort(HOST, port, 'TURNKEEP_TEMPORAL_PORT');

  const cli = await findTemporalCli(env);
  const output = openSync(logFile, 'w');
  const where = ['--ip', HOST, '--port', `${grpc}`, '--db-filename', dbFile];
  const namespace = env.TEMPORAL_NAMESPACE ? ['--namespace', env.TEMPORAL_NAMESPACE] : [];
  const codec = headless ? undefined : codecEndpoint(env);
  const webUi = headless
    ? ['--headless']
    : ['--ui-port', `${ui}`, ...(codec ? ['--ui-codec-endpoint', codec] : [])];
  const options = [...where, ...namespace, ...webUi, ...NO_HTTP_API];
  // In its own process group, so that Ctrl-C does not take it away from a worker that is still finishing.
  const child = spawn(cli, ['server', 'start-dev', ...options, ...DEV_SERVER_TUNING], {
    detached: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  await once(child, 'spawn');
  process.once('exit', () => child.kill());
  writeRecord(record, { pid: child.pid!, command: dbFile });
  defer(() => endRecordedServer(record));

  const ended = once(child, 'exit').then(() => {
    throw new Error(`The embedded Temporal server stopped. Its log is ${logFile}.`);
  });
  const ready = Promise.race([ended, untilReady(grpc, logFile)]);
  ready.catch(() => {});
  const uiOrigins = codec ? [HOST, 'localhost'].map((host) => `http://${host}:${ui}`) : [];
  const uiUrl = headless ? undefined : `http://${HOST}:${ui}`;
  return { address: `${HOST}:${grpc}`, uiUrl, uiOrigins, ready, ended };
}

/** Temporal starts before the gateway, so a port that is left to the system cannot be named to it. */
function codecEndpoint(env: NodeJS.ProcessEnv): string | undefined {
  const { host, port } = gatewaySettings(env);
  if (!env.TURNKEEP_ENCRYPTION_KEYS?.trim() || port === 0) return undefined;
  const name = ['0.0.0.0', '::'].includes(host) ? HOST : host.includes(':') ? `[${host}]` : host;
  return `http://${name}:${port}/api/v1/admin/codec`;
}

/** Also ends a server that outlived a killed `turnkeep dev`. Its command line names this data folder. */
async function endRecordedServer(record: string): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    const server = readLiveRecord(record);
    if (!server) break;
    process.kill(server.pid, signal);
    for (let waited = 0; waited < STOP_MS && readLiveRecord(record); waited += POLL_MS) await sleep(POLL_MS);
    // A process loses its command line a moment before it lets go of its ports.
    await sleep(POLL_MS * 2);
  }
  rmSync(record, { force: true });
}

/** The port opens before the server can serve. It prints its address once it can. */
async function untilReady(port: number, logFile: string): Promise<void> {
  const banner = new RegExp(`Server: +\\S+:${port}\\b`);
  for (let waited = 0; waited < START_MS; waited += POLL_MS) {
    if (banner.test(readFileSync(logFile, 'utf8'))) return;
    await sleep(POLL_MS);
  }
  throw new Error(`The embedded Temporal server did not start within a minute. Its log is ${logFile}.`);
}
