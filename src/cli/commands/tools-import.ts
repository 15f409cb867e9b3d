import { writeFile } from 'node:fs/promises';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';
import { messageOf } from '../../data/errors.ts';
import { Connections } from '../../connectors/tools/connections.ts';
import { toolRows } from '../../connectors/tools/mcp/import-tools.ts';
import type { Defer } from '../process/lifetime.ts';

export interface ImportOptions {
  intent: string;
  state: string;
  out?: string;
}

export async function toolsImport(
  connection: string,
  paths: string[],
  { intent, state, out }: ImportOptions,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const { packs } = await loadPacks(paths.length > 0 ? paths : ['.']);
  const connections = new Connections(
    packs,
    packs.map(() => env),
  );
  defer(() => connections.close());
  const tools = await (await connections.mcp(connection)).listTools().catch((error: unknown) => {
    throw new Error(connections.hide(messageOf(error)));
  });
  if (tools.length === 0) throw new Error(`The server behind ${connection} has no tools.`);
  const rows = connections.hide(toolRows(connection, tools, { intent, state }));
  if (out === undefined) return void process.stdout.write(rows);
  await writeFile(out, rows, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST'
      ? new Error(`${out} exists. Delete it, or give --out another name.`)
      : error;
  });
  console.log(`Wrote ${tools.length} tools to ${out}. Delete those that the flow does not need.`);
}
