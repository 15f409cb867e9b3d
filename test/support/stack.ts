import { randomUUID } from 'node:crypto';
import { Client, Connection } from '@temporalio/client';
import { pino, type Logger } from 'pino';
import { drafterFromEnv } from '../../src/cli/drafter.ts';
import { installTemporalRuntime } from '../../src/cli/process/temporal-runtime.ts';
import { temporalSettings } from '../../src/client/temporal.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { applyRows } from '../../src/config-repo/versions/publish.ts';
import { startGateway, type GatewaySettings, type RunningGateway } from '../../src/gateway/gateway.ts';
import { modelFromEnv } from '../../src/connectors/model/openai-client.ts';
import type { Database } from '../../src/store/connection/database.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { startWorker, type RunningWorker } from '../../src/worker/start-worker.ts';
import { optionalParts } from '../../src/worker/worker-from-env.ts';
import { conversationAt } from './conversation.ts';
import { testDatabase } from './postgres.ts';
import { startTestBank } from './test-bank.ts';

const quiet = pino({ level: process.env.TURNKEEP_LOG_LEVEL ?? 'silent' });
installTemporalRuntime(quiet);

interface Options {
  /** Default: the loan pack. */
  packs?: string[];
  /** For the model, the toolbox and Temporal. */
  env?: Record<string, string>;
  /** Default: `testDatabase()`. The stack closes it. */
  database?: Database;
  publish?: boolean;
  log?: Logger;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** A bank, a database, a worker and a gateway in this process, on the suite's Temporal server. */
export async function startStack({
  packs: paths = ['seeds/loan'],
  publish = true,
  log = quiet,
  ...options
}: Options = {}) {
  const bank = await startTestBank();
  const env = {
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    TURNKEEP_TASK_QUEUE: randomUUID(),
    LOAN_API_URL: bank.url,
    ...options.env,
  };
  const database = options.database ?? (await testDatabase());
  const { rows, packs } = await loadPacks(paths);
  if (publish) await applyRows(database, rows);
  const toolbox = await openToolbox(packs, { env });
  const temporal = temporalSettings(env);
  const connection = await Connection.connect({ address: env.TEMPORAL_ADDRESS });
  const client = new Client({ connection });

  let worker: RunningWorker | undefined;
  const gateways: RunningGateway[] = [];
  const controls = {
    async startWorker() {
      worker ??= await startWorker(temporal, {
        database,
        toolbox,
        model: modelFromEnv(env),
        log,
        publicUrl: url,
        ...optionalParts(env),
      });
    },
    async stopWorker() {
      await worker?.stop();
      worker = undefined;
    },
    async addGateway({
      keys = { app: [] as string[], admin: [] as string[] },
      address = env.TEMPORAL_ADDRESS,
      on = database,
      ...settings
    }: Partial<GatewaySettings> & { address?: string; on?: Database } = {}) {
      const parts = {
        database: on,
        temporal: { ...temporal, connection: { address } },
        log,
        drafter: await drafterFromEnv(env),
      };
      const gateway = await startGateway({ host: '127.0.0.1', port: 0, keys, ...settings }, parts);
      gateways.push(gateway);
      return gateway.url;
    },
    stopGateway: (url: string) => gateways.find((gateway) => gateway.url === url)!.stop(),
  };
  const url: string = await controls.addGateway();
  await controls.startWorker();

  return {
    ...controls,
    url,
    bank,
    database,
    client,
    taskQueue: temporal.taskQueue,
    conversation: (id?: string) => conversationAt(url, id),
    /** Publishes the packs' rows, after `edit` has changed a copy of them. */
    async publish(edit: (rows: any) => void = () => {}) {
      const copy = structuredClone(rows);
      edit(copy);
      return await applyRows(database, copy);
    },
    /** As any other Temporal client would send it: no gateway, and no workflow arguments. */
    signal: (workflowId: string, ...signalArgs: unknown[]) =>
      client.workflow.signalWithStart('conversation', {
        workflowId,
        taskQueue: temporal.taskQueue,
        signal: 'userTurn',
        signalArgs,
      }),
    status: (id: string) => client.workflow.getHandle(id).query<any>('status'),
    async stop() {
      await Promise.all(gateways.map((gateway) => gateway.stop()));
      await controls.stopWorker();
      await Promise.all([toolbox.close(), bank.close(), connection.close()]);
      await database.close();
    },
  };
}
