import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasCredentials, requireSafeHost } from '../../gateway/auth/access.ts';
import { announceGateway, lockDataFolder } from '../dev/data-folder.ts';
import { watchDisk } from '../dev/disk-space.ts';
import { launchTemporal } from '../dev/embedded-temporal.ts';
import { historyKeys } from '../dev/history-key.ts';
import { untilStopped, type Defer } from '../process/lifetime.ts';
import { requireFreePort } from '../dev/ports.ts';
import { dataFolder, gatewaySettings, temporalPorts } from '../process/settings.ts';

const SEEDS = fileURLToPath(new URL('../../../seeds', import.meta.url));

export async function dev(packs: string[], env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const settings = gatewaySettings(env);
  const folder = dataFolder(env);
  requireSafeHost(settings.host, settings.keys);
  if (!env.TEMPORAL_ADDRESS && Object.values(temporalPorts(env)).includes(settings.port)) {
    throw new Error(`Port ${settings.port} is needed by Temporal or its Web UI. Set PORT to another.`);
  }
  defer(await lockDataFolder(folder));
  defer(watchDisk(folder));
  await requireFreePort(settings.host, settings.port, 'PORT');
  const guarded = hasCredentials(settings.keys);
  if (!env.TEMPORAL_ADDRESS)
    env = { ...env, TURNKEEP_ENCRYPTION_KEYS: historyKeys(folder, env.TURNKEEP_ENCRYPTION_KEYS, guarded) };
  const server = env.TEMPORAL_ADDRESS
    ? undefined
    : await launchTemporal(folder, env, defer, { headless: guarded });
  settings.temporalUi = server?.uiOrigins;
  settings.temporalUiUrl ??= server?.uiUrl;

  // Loaded only now, so that Temporal's server starts in the meantime.
  const { startDevStack } = await import('../dev/dev-stack.ts');
  const paths = packs.length > 0 ? packs : examplePacks();
  const { url, ended } = await startDevStack({ paths, folder, settings, server, env }, defer);
  announceGateway(folder, url);

  const temporal =
    server && (server.uiUrl ?? `${server.address} (no Web UI, since it could not ask for a key)`);
  const key = guarded ? ` -H 'Authorization: Bearer KEY'` : '';
  console.log(`
Turnkeep is ready. Ctrl-C stops it.

  API          ${url}/api/v1/conversation/message
  Console      ${url}/console
  Temporal     ${temporal ?? env.TEMPORAL_ADDRESS}
  Data         ${env.DATABASE_URL ? 'the database at DATABASE_URL' : folder}
  Model        ${env.TURNKEEP_MODEL || 'none (set TURNKEEP_MODEL to use one)'}

Talk to it with "npx turnkeep chat", or:

  curl ${url}/api/v1/conversation/message${key} -H 'Content-Type: application/json' -d '{"conversationId":"demo","message":"Hi"}'
`);
  await Promise.race([ended, server?.ended ?? untilStopped()]);
}

function examplePacks(): string[] {
  return readdirSync(SEEDS, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(SEEDS, entry.name));
}
