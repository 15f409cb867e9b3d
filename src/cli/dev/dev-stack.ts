import { temporalSettings } from '../../client/temporal.ts';
import { startGateway, type GatewaySettings } from '../../gateway/gateway.ts';
import { modelFromEnv } from '../../connectors/model/openai-client.ts';
import { migrate } from '../../store/connection/migrate.ts';
import { exportTraces } from '../../telemetry/export-traces.ts';
import { startWorker } from '../../worker/start-worker.ts';
import { optionalParts } from '../../worker/worker-from-env.ts';
import { connect, openInFolder } from '../process/databases.ts';
import { servePacks } from './dev-packs.ts';
import { drafterFromEnv } from '../drafter.ts';
import type { EmbeddedTemporal } from './embedded-temporal.ts';
import type { Defer } from '../process/lifetime.ts';
import { createLog } from '../process/log.ts';
import { registerAttributes } from '../process/register-attributes.ts';
import { publicUrl } from '../process/settings.ts';
import { installTemporalRuntime } from '../process/temporal-runtime.ts';

const DRAIN_MS = 10_000;

interface DevStack {
  paths: string[];
  folder: string;
  settings: GatewaySettings;
  /** Undefined when TEMPORAL_ADDRESS names a server. */
  server: EmbeddedTemporal | undefined;
  env: NodeJS.ProcessEnv;
}

/** Database, worker and gateway in this one process. */
export async function startDevStack(
  { paths, folder, settings, server, env }: DevStack,
  defer: Defer,
): Promise<{ url: string; ended: Promise<void> }> {
  // A line for each turn would bury what a developer needs to see.
  const log = createLog(env, 'warn');
  defer(await exportTraces(env, 'turnkeep', log));
  const callbacksTo = publicUrl(env);
  const optional = optionalParts(env);
  const model = modelFromEnv(env);
  const drafter = await drafterFromEnv(env);
  const embedded = env.DATABASE_URL ? undefined : await openInFolder(folder, defer);
  const database = embedded ?? (await connect(env.DATABASE_URL!, defer));
  await migrate(database);
  const toolbox = await servePacks(paths, database, { env, dataDir: folder }, defer);

  await server?.ready;
  const temporal = temporalSettings(env);
  if (server) temporal.connection = { address: server.address };
  await registerAttributes(temporal);
  installTemporalRuntime(log);
  // The worker needs the gateway's address. The gateway still stops first, so that it accepts nothing more.
  const gateway = await startGateway(
    { ...settings, drainMs: DRAIN_MS },
    { database, temporal, log, drafter },
  );
  const parts = { database, toolbox, model, log, publicUrl: callbacksTo ?? gateway.url, ...optional };
  const worker = await startWorker(temporal, parts).catch(async (error: unknown) => {
    await gateway.stop();
    throw error;
  });
  defer(() => worker.stop());
  defer(() => gateway.stop());
  const crashed = embedded?.crashed.then(({ message }) => {
    throw new Error(`${message} Make room in ${folder} and start again: what was accepted is kept.`);
  });
  return { url: gateway.url, ended: Promise.race([worker.ended, crashed ?? worker.ended]) };
}
