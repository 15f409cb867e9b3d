/** `turnkeep`: the commands' own code, for a program that runs it in its process and decides when it stops. */
import { loadChecked } from '../cli/checked-packs.ts';
import { openGateway } from '../cli/commands/gateway.ts';
import { openWorker } from '../cli/commands/worker.ts';
import { connect, connectMigrated } from '../cli/process/databases.ts';
import { hosted, type Stoppable } from '../cli/process/hosted.ts';
import { createLog } from '../cli/process/log.ts';
import { recorded } from '../cli/remote/recorded.ts';
import { registerAttributesAt } from '../cli/process/register-attributes.ts';
import { required } from '../cli/process/settings.ts';
import { ConversationClient } from '../client/conversation-client.ts';
import { temporalSettings } from '../client/temporal.ts';
import { applyRows, type Published } from '../config-repo/versions/publish.ts';
import { publishDetail } from '../gateway/admin/admin-record.ts';
import { migrate as migrateDatabase } from '../store/connection/migrate.ts';

export { Refusal } from '../client/refusal.ts';
export type { Answer, PendingReply, TurnReply } from '../client/answers.ts';
export type { MessageRequest } from '../client/message-request.ts';
export type { ConversationClient, Published };

export interface Settings {
  /** The variables that the commands read. Default: `process.env`. */
  env?: NodeJS.ProcessEnv;
}

export interface Worker extends Stoppable {
  /** Resolves after `stop`, and rejects if the worker fails. */
  ended: Promise<void>;
}

export interface Gateway extends Stoppable {
  url: string;
}

/** As `turnkeep worker PACK...`. */
export function startWorker({
  packs = [],
  env = process.env,
}: Settings & { packs?: string[] } = {}): Promise<Worker> {
  return hosted((defer) => openWorker(packs, env, defer));
}

/** As `turnkeep gateway`. */
export function startGateway({ env = process.env }: Settings = {}): Promise<Gateway> {
  return hosted((defer) => openGateway(env, defer));
}

/** A client on the database and Temporal themselves, with no gateway, and so with no access control. */
export function connectClient({ env = process.env }: Settings = {}): Promise<
  { client: ConversationClient } & Stoppable
> {
  return hosted(async (defer) => {
    required(env, 'TEMPORAL_ADDRESS');
    const listenUrl = env.DATABASE_LISTEN_URL?.trim();
    const database = await connectMigrated(required(env, 'DATABASE_URL'), defer, { listenUrl });
    const client = new ConversationClient(database, temporalSettings(env), createLog(env));
    defer(() => client.close());
    return { client };
  });
}

/** As `turnkeep migrate`. Gives the number of migrations that it applied. */
export async function migrate({ env = process.env }: Settings = {}): Promise<number> {
  const { count, stop } = await hosted(async (defer) => ({
    count: await migrateDatabase(await connect(required(env, 'DATABASE_URL'), defer)),
  }));
  await stop();
  await registerAttributesAt(env);
  return count;
}

/** As `turnkeep config apply PACK...`. It throws the checker's errors, and prints its warnings. */
export async function applyPacks({
  packs,
  note = 'applyPacks',
  env = process.env,
}: Settings & { packs: string[]; note?: string }): Promise<Published> {
  const { rows, origins, needs } = await loadChecked(packs);
  const { published, stop } = await hosted(async (defer) => {
    const database = await connectMigrated(required(env, 'DATABASE_URL'), defer);
    const change = { path: 'config/apply', detail: publishDetail };
    return {
      published: await recorded(database, env, change, () =>
        applyRows(database, rows, { note, origins, needs }),
      ),
    };
  });
  await stop();
  return published;
}
