import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { compileConfig } from '../../config-repo/compile/compile-config.ts';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';
import { findPacks, shownPath, TEST_FILE } from '../../config-repo/packs/pack-files.ts';
import { parseRows } from '../../config-repo/rows/parse-rows.ts';
import { loadTests, type Suite } from '../../authoring/pack-tests/read-tests.ts';
import { formatCoverage, formatJunit, formatResults } from '../../authoring/pack-tests/report.ts';
import type { TestResult } from '../../authoring/pack-tests/results.ts';
import { runLive } from '../../authoring/pack-tests/run-live.ts';
import { runTests } from '../../authoring/pack-tests/run-tests.ts';
import { codeOf } from '../../connectors/tools/load-code.ts';
import { folderOwner } from '../dev/data-folder.ts';
import { callGateway } from '../remote/gateway-call.ts';
import { dataFolder, gatewaySettings } from '../process/settings.ts';

export interface TestOptions {
  junit?: string;
  live?: string | true;
  coverage?: boolean;
}

interface Outcome {
  results: TestResult[];
  remark: string;
}

export async function test(given: string[], options: TestOptions, env: NodeJS.ProcessEnv): Promise<void> {
  const paths = given.length > 0 ? given : ['.'];
  if (options.live && options.coverage)
    throw new Error('Coverage is measured in memory, so --coverage cannot go with --live.');
  const packs = findPacks(paths);
  const untested = packs.filter(({ files }) => !files.some((file) => TEST_FILE.test(file)));
  const suites = loadTests(paths);
  const lacking = untested.map(
    ({ dir }) => `${shownPath(dir)}  There is no *.test.yaml file to run for this pack.`,
  );
  if (suites.length === 0) throw new Error(lacking.join('\n'));

  // A test file that is named alone runs against the pack in its folder.
  const sources = packs.flatMap(({ dir, files }) =>
    files.every((file) => TEST_FILE.test(file)) ? [dir] : files,
  );
  const { results, remark } = options.live
    ? await live(suites, options.live, env)
    : await inMemory(suites, sources, options.coverage === true);
  console.log([formatResults(results), remark, ...lacking].filter(Boolean).join('\n'));
  if (options.junit) {
    mkdirSync(dirname(options.junit), { recursive: true });
    writeFileSync(options.junit, formatJunit(results));
  }
  const statuses = new Set(results.map(({ status }) => status));
  if (statuses.has('failed') || !statuses.has('passed') || lacking.length > 0) process.exitCode = 1;
}

async function inMemory(files: Suite[], paths: string[], listMissed: boolean): Promise<Outcome> {
  const { rows, origins, packs } = await loadPacks(paths);
  const code = await codeOf(packs);
  const { results, coverage } = await runTests({
    config: compileConfig(parseRows(rows), 1, origins),
    code,
    files,
  });
  return { results, remark: formatCoverage(coverage.report(origins), listMissed) };
}

async function live(suites: Suite[], given: string | true, env: NodeJS.ProcessEnv): Promise<Outcome> {
  const { host, port, keys } = gatewaySettings(env);
  const devUrl = env.PORT ? undefined : folderOwner(dataFolder(env))?.url;
  const url = (given === true ? (devUrl ?? `http://${host}:${port}`) : given).replace(/\/+$/, '');
  if (!/^https?:\/\/./.test(url))
    throw new Error(`--live is "${url}", and must begin with http:// or https://. Name the packs before it.`);
  const key = keys.app[0] ?? keys.admin[0];
  const results = await runLive(suites, (path, body) => callGateway(url + path, key, body));
  const none = results.every(({ status }) => status === 'skipped');
  return { results, remark: none ? 'None of these tests can run against a gateway.' : `Gateway: ${url}` };
}
