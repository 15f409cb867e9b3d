/** The servers and the subjects. Each subject is one or two processes behind the same HTTP route. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { startBank } from '../seeds/loan/bank.ts';
import { launchTemporal } from '../src/cli/dev/embedded-temporal.ts';
import type { Defer } from '../src/cli/process/lifetime.ts';
import { openDatabase } from '../src/store/connection/database.ts';
import { environmentWith, runNode, type Running } from '../test/support/cli.ts';
import { freePort } from '../test/support/free-port.ts';
import { sharedDatabase } from '../test/support/postgres.ts';
import { startModel } from './model.ts';

export type Rig = Awaited<ReturnType<typeof startRig>>;
export type SubjectName = 'turnkeep' | 'floor' | 'tunedFloor' | 'graph' | 'agent';

export const BUILT = 'bench/built.js';

export function prepare(): void {
  const npm = (cwd: string, ...args: string[]) => execFileSync('npm', args, { cwd, stdio: ['ignore', 2, 2] });
  if (!existsSync('bench/peers/node_modules')) npm('bench/peers', 'ci', '--no-audit', '--no-fund');
  if (!process.argv.includes('--no-build')) npm('.', 'run', '--silent', 'build');
}

export async function temporaryFolder(defer: Defer): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-bench-'));
  defer(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function startRig(defer: Defer) {
  const folder = await temporaryFolder(defer);
  const postgres = await sharedDatabase();
  defer(() => postgres.remove());
  const server = await launchTemporal(
    folder,
    environmentWith({ TURNKEEP_TEMPORAL_PORT: `${await freePort()}` }),
    defer,
  );
  const [bank, model] = await Promise.all([startBank(), startModel(), server.ready]);
  defer(() => Promise.all([bank.close(), model.close()]));

  const env = {
    DATABASE_URL: postgres.url,
    TEMPORAL_ADDRESS: server.address,
    LOAN_API_URL: bank.url,
    PORT: '0',
    ...model.env,
  };
  const start = (...args: string[]): Running => {
    const running = runNode(args, env);
    defer(() => running.stop('SIGKILL'));
    return running;
  };
  for (const command of [['migrate'], ['config', 'apply', 'seeds/loan']]) {
    const { code, output } = await start(BUILT, ...command).ended;
    if (code !== 0) throw new Error(output);
  }
  const source = (...args: string[]): Running => start('--import', 'tsx', ...args);
  const processes: Record<SubjectName, { gateway: Running; worker?: Running }> = {
    turnkeep: { gateway: start(BUILT, 'gateway'), worker: start(BUILT, 'worker', 'seeds/loan') },
    floor: { gateway: source('bench/floor.ts', 'gateway'), worker: source('bench/floor.ts', 'worker') },
    tunedFloor: {
      gateway: source('bench/floor.ts', 'gateway', 'tuned'),
      worker: source('bench/floor.ts', 'worker', 'tuned'),
    },
    graph: { gateway: source('bench/peers/server.ts', 'graph') },
    agent: { gateway: source('bench/peers/server.ts', 'agent') },
  };
  const urls = {} as Record<SubjectName, string>;
  for (const [name, { gateway, worker }] of Object.entries(processes)) {
    await worker?.prints(/is ready/);
    urls[name] = (await gateway.prints(/http:[^\s"]+/))[0];
  }

  const database = await openDatabase(postgres.url);
  defer(() => database.close());
  const connection = await Connection.connect({ address: server.address });
  defer(() => connection.close());
  const inFolder = (name: string): string => readFileSync(join(folder, name), 'utf8');
  return {
    env,
    folder,
    urls,
    processes,
    bank,
    model,
    database,
    temporal: new Client({ connection }),
    temporalPid: JSON.parse(inFolder('temporal.json')).pid as number,
    temporalMetrics: /http:\S+\/metrics/.exec(inFolder('temporal.log'))![0],
  };
}
