/** Exporting and erasing need Temporal as well as the database, so the embedded stack must be running. */
import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { conversationId, parse } from '../../client/message-request.ts';
import { temporalSettings } from '../../client/temporal.ts';
import { eraseConversation, type EraseReceipt } from '../../data-rights/erase.ts';
import { exportConversation, type Holdings } from '../../data-rights/export.ts';
import { Runs } from '../../data-rights/runs.ts';
import { folderOwner } from '../dev/data-folder.ts';
import { connectMigrated } from '../process/databases.ts';
import { callGateway } from '../remote/gateway-call.ts';
import type { Defer } from '../process/lifetime.ts';
import { dataFolder, gatewaySettings } from '../process/settings.ts';

type Target = Holdings | { url: string; key: string | undefined };

async function targetOf(id: string, env: NodeJS.ProcessEnv, defer: Defer): Promise<Target> {
  parse(z.object({ 'The id': conversationId }), { 'The id': id });
  if (env.DATABASE_URL && env.TEMPORAL_ADDRESS) {
    const runs = new Runs(temporalSettings(env));
    defer(() => runs.close());
    return { database: await connectMigrated(env.DATABASE_URL, defer), runs };
  }
  const devUrl = folderOwner(dataFolder(env))?.url;
  if (!devUrl) throw new Error('Set both DATABASE_URL and TEMPORAL_ADDRESS, or start "turnkeep dev".');
  return { url: `${devUrl}/api/v1/admin/conversations/${id}`, key: gatewaySettings(env).keys.admin[0] };
}

export async function exportCommand(
  id: string,
  { out }: { out?: string },
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  if (out && existsSync(out)) throw new Error(`${out} exists. Name a new file.`);
  const target = await targetOf(id, env, defer);
  const pieces = await ('url' in target ? download(target.url, target.key) : exportConversation(target, id));
  if (!out) return await pipeline(pieces, process.stdout, { end: false });
  // The file appears whole or not at all.
  const draft = `${out}.${randomUUID()}`;
  defer(() => rm(draft, { force: true }));
  await pipeline(pieces, createWriteStream(draft, { mode: 0o600 }));
  await rename(draft, out);
}

async function download(url: string, key: string | undefined): Promise<AsyncIterable<string | Uint8Array>> {
  const response = await fetch(`${url}/export`, { headers: key ? { authorization: `Bearer ${key}` } : {} });
  if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
  return response.body!;
}

export async function eraseCommand(
  id: string,
  { force }: { force?: boolean },
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const target = await targetOf(id, env, defer);
  const { found, runs, pendingRuns, abandonedWrites } = await ('url' in target
    ? callGateway<EraseReceipt>(`${target.url}/erase`, target.key, { force })
    : eraseConversation(target, id, { force }));
  console.log(found ? `${id} is erased. Temporal runs deleted: ${runs}.` : `Nothing is held about ${id}.`);
  if (pendingRuns > 0) console.log(`Temporal has yet to remove ${pendingRuns}. Repeat this command to see.`);
  for (const { tool, writeKey, status } of abandonedWrites)
    console.log(
      `No record is left of this write, which may have taken effect: ${tool} ${writeKey} (${status})`,
    );
}
