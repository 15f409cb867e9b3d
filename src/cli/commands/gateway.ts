import { temporalSettings } from '../../client/temporal.ts';
import { requireSafeHost } from '../../gateway/auth/access.ts';
import { startGateway } from '../../gateway/gateway.ts';
import { canHearRings } from '../../store/connection/doorbell.ts';
import { connectMigrated } from '../process/databases.ts';
import { drafterFromEnv } from '../drafter.ts';
import { untilStopped, type Defer } from '../process/lifetime.ts';
import { createLog } from '../process/log.ts';
import { observeProcess } from '../process/observe.ts';
import { requireFreePort } from '../dev/ports.ts';
import { gatewaySettings, required } from '../process/settings.ts';

const DRAIN_DELAY_SECONDS = 5;
const LONGEST_DRAIN_DELAY_SECONDS = 600;

export async function gateway(env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { url } = await openGateway(env, defer, DRAIN_DELAY_SECONDS);
  console.log(`The gateway is ready, at ${url}`);
  await untilStopped();
}

/** Inside a host's process there is no drain delay unless the environment sets one: the host says when to stop. */
export async function openGateway(
  env: NodeJS.ProcessEnv,
  defer: Defer,
  drainDelaySeconds: number = 0,
): Promise<{ url: string }> {
  const settings = { ...gatewaySettings(env), drainDelayMs: drainDelay(env, drainDelaySeconds) * 1000 };
  requireSafeHost(settings.host, settings.keys);
  const url = required(env, 'DATABASE_URL');
  required(env, 'TEMPORAL_ADDRESS');
  await requireFreePort(settings.host, settings.port, 'PORT');
  const log = createLog(env);
  const monitor = await observeProcess(env, 'turnkeep-gateway', log, defer);
  const database = await connectMigrated(url, defer, { listenUrl: env.DATABASE_LISTEN_URL?.trim() });
  const running = await startGateway(settings, {
    database,
    temporal: temporalSettings(env),
    log,
    drafter: await drafterFromEnv(env),
  });
  defer(() => running.stop());
  monitor(running);
  void canHearRings(database).then((hears) => {
    if (hears) return;
    log.warn(
      'LISTEN hears nothing, so replies will be up to a second late. Behind a transaction pooler, set ' +
        'DATABASE_LISTEN_URL to a direct address of the same database.',
    );
  });
  return { url: running.url };
}

function drainDelay(env: NodeJS.ProcessEnv, fallback: number): number {
  const text = env.TURNKEEP_DRAIN_DELAY_SECONDS?.trim();
  if (!text) return fallback;
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= LONGEST_DRAIN_DELAY_SECONDS) return Number(text);
  throw new Error(
    `TURNKEEP_DRAIN_DELAY_SECONDS is "${text}", and must be a number from 0 to ${LONGEST_DRAIN_DELAY_SECONDS}.`,
  );
}
