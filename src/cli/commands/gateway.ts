import { temporalSettings } from '../../client/temporal.ts';
import { requireSafeHost } from '../../gateway/access.ts';
import { startGateway } from '../../gateway/gateway.ts';
import { connectMigrated } from '../databases.ts';
import { drafterFromEnv } from '../drafter.ts';
import { untilStopped, type Defer } from '../lifetime.ts';
import { createLog } from '../log.ts';
import { requireFreePort } from '../ports.ts';
import { gatewaySettings, required } from '../settings.ts';

export async function gateway(env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const settings = gatewaySettings(env);
  requireSafeHost(settings.host, settings.keys);
  const url = required(env, 'DATABASE_URL');
  required(env, 'TEMPORAL_ADDRESS');
  await requireFreePort(settings.host, settings.port, 'PORT');
  const database = await connectMigrated(url, defer);
  const running = await startGateway(settings, {
    database,
    temporal: temporalSettings(env),
    log: createLog(env),
    drafter: await drafterFromEnv(env),
  });
  defer(() => running.stop());
  console.log(`The gateway is ready, at ${running.url}`);
  await untilStopped();
}
