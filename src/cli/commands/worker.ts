import { temporalSettings } from '../../client/temporal.ts';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';
import { modelFromEnv } from '../../connectors/model/openai-client.ts';
import { processMetrics } from '../../telemetry/metrics.ts';
import { openToolbox } from '../../connectors/tools/toolbox.ts';
import { startWorker } from '../../worker/start-worker.ts';
import { optionalParts } from '../../worker/worker-from-env.ts';
import { connectMigrated } from '../process/databases.ts';
import type { Defer } from '../process/lifetime.ts';
import { createLog } from '../process/log.ts';
import { observeProcess } from '../process/observe.ts';
import { publicUrl, required } from '../process/settings.ts';
import { installTemporalRuntime } from '../process/temporal-runtime.ts';

export async function worker(paths: string[], env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { ended, lacks } = await openWorker(paths, env, defer);
  console.log(
    lacks.length > 0
      ? `The worker takes no turns, as it lacks what the active version needs: ${lacks.join(', ')}. ` +
          'Start it with the packs that were published, or publish these.'
      : `The worker is ready, on task queue ${temporalSettings(env).taskQueue}.`,
  );
  await ended;
}

export async function openWorker(
  paths: string[],
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<{ ended: Promise<void>; lacks: string[] }> {
  const url = required(env, 'DATABASE_URL');
  required(env, 'TEMPORAL_ADDRESS');
  const log = createLog(env);
  const parts = { log, model: modelFromEnv(env), publicUrl: publicUrl(env), ...optionalParts(env) };
  const temporal = temporalSettings(env);
  const monitor = await observeProcess(env, 'turnkeep-worker', log, defer);
  const database = await connectMigrated(url, defer);
  const toolbox = await openToolbox(paths.length > 0 ? (await loadPacks(paths)).packs : [], { env });
  defer(() => toolbox.close());
  installTemporalRuntime(log);
  const running = await startWorker(temporal, { ...parts, database, toolbox });
  defer(() => running.stop());
  monitor({ metrics: processMetrics, isReady: running.isReady });
  return { ended: running.ended, lacks: running.lacks() };
}
