import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeJson } from '../../data/json.ts';
import { conversationId } from '../../client/message-request.ts';
import { compileConfig } from '../../config-repo/compile/compile-config.ts';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';
import { TEST_FILE } from '../../config-repo/packs/pack-files.ts';
import { parseRows } from '../../config-repo/rows/parse-rows.ts';
import { MOST_CONVERSATIONS, readerOf, type Reader } from '../../authoring/replay/reads.ts';
import { replayAll } from '../../authoring/replay/replay.ts';
import { formatConversation, Summary } from '../../authoring/replay/report.ts';
import { testFileOf } from '../../authoring/replay/test-file.ts';
import { codeOf } from '../../connectors/tools/load-code.ts';
import { administrator } from '../remote/administer.ts';
import type { Defer } from '../process/lifetime.ts';

export interface ReplayOptions {
  conversation?: string[];
  last?: string;
  json?: boolean;
  saveTest?: string;
}

const DEFAULT_LAST = 100;

export async function replay(
  paths: string[],
  options: ReplayOptions,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const { conversation: ids = [], json, saveTest } = options;
  for (const id of ids) {
    const fault = conversationId.safeParse(id).error?.issues[0]?.message;
    if (fault) throw new Error(`--conversation is ${writeJson(id)}, and ${fault}.`);
  }
  if (saveTest !== undefined) {
    if (ids.length !== 1 || paths.length > 0 || options.last !== undefined || json)
      throw new Error('--save-test takes one --conversation, and no pack or other option.');
    return await save(ids[0]!, saveTest, env, defer);
  }
  if (paths.length === 0) throw new Error('Name the candidate packs, as in: turnkeep replay PACK...');
  const last = lastOf(options);
  const { rows, origins, packs } = await loadPacks(paths);
  // Publishing puts the rows in the order of their keys, and a reply can show that order.
  const config = compileConfig(parseRows(rows), 1, origins);
  const { extensions } = await codeOf(packs);
  const reader = await openReader(env, defer);
  const chosen = await reader('conversations', { ids, last });

  const summary = new Summary();
  let shown = 0;
  if (json) console.log('{"conversations": [');
  for await (const report of replayAll(reader, chosen, { config, extensions })) {
    summary.add(report);
    if (report.changes.length === 0 && !report.notReplayed) continue;
    console.log(json ? `${shown++ > 0 ? ',' : ' '}${writeJson(report)}` : formatConversation(report));
  }
  console.log(json ? `], "summary": ${writeJson(summary)}}` : summary.toString());
  if (!json && options.last === undefined && last > 0 && chosen.length === last)
    console.log(`These are the latest ${last}. --last takes more.`);
  if (summary.changedTurns > 0) process.exitCode = 1;
}

function lastOf({ last, conversation }: ReplayOptions): number {
  if (last === undefined) return conversation ? 0 : DEFAULT_LAST;
  if (/^\d+$/.test(last.trim()) && Number(last) >= 1 && Number(last) <= MOST_CONVERSATIONS)
    return Number(last);
  throw new Error(`--last is "${last}", and must be a whole number from 1 to ${MOST_CONVERSATIONS}.`);
}

async function save(id: string, file: string, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  if (!TEST_FILE.test(file))
    throw new Error(`--save-test is "${file}", and must end in .test.yaml to be read as a test.`);
  if (existsSync(file)) throw new Error(`${file} exists already. Name a new file.`);
  const { yaml, notes, written, turns } = await testFileOf(await openReader(env, defer), id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, yaml, { flag: 'wx' });
  const warning = "It holds the user's words and the tools' results: read it before you commit it.";
  console.log([`Wrote ${written} of ${turns} turns to ${file}. ${warning}`, ...notes].join('\n'));
}

async function openReader(env: NodeJS.ProcessEnv, defer: Defer): Promise<Reader> {
  const run = await administrator(env, defer);
  return (name, body) =>
    run({
      path: `replay/${name}`,
      body,
      direct: (database) => readerOf(database)(name, body),
    });
}
