import { temporalSettings } from '../../client/temporal.ts';
import { loadPacks } from '../../config-repo/load-packs.ts';
import { modelFromEnv } from '../../model/openai-client.ts';
import { openToolbox } from '../../tools/toolbox.ts';
import { startWorker } from '../../worker/start-worker.ts';
import { optionalParts } from '../../worker/worker-from-env.ts';
import { connectMigrated } from '../databases.ts';
import type { Defer } from '../lifetime.ts';
import { createLog } from '../log.ts';
import { publicUrl, required } from '../settings.ts';
import { installTemporalRuntime } from '../temporal-runtime.ts';

export async function worker(paths: string[], env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const url = required(env, 'DATABASE_URL');
  required(env, 'TEMPORAL_ADDRESS');
  const callbacksTo = publicUrl(env);
  const log = createLog(env);
  const model = modelFromEnv(env);
  const temporal = temporalSettings(env);
  const database = await connectMigrated(url, defer);
  const toolbox = await openToolbox(paths.length > 0 ? (await loadPacks(paths)).packs : [], { env });
  defer(() => toolbox.close());
  installTemporalRuntime(log);
  const running = await startWorker(temporal, {
    database,
    toolbox,
    model,
    log,
    publicUrl: callbacksTo,
    ...optionalParts(env),
  });
  defer(() => running.stop());
  console.log(`The worker is ready, on task queue ${temporal.taskQueue}.`);
  await running.ended;
}
