import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { loadTests } from '../../src/authoring/pack-tests/read-tests.ts';
import { formatResults } from '../../src/authoring/pack-tests/report.ts';
import { runTests } from '../../src/authoring/pack-tests/run-tests.ts';
import { importCode, joinCode } from '../../src/connectors/tools/load-code.ts';

/** Runs the tests at a path. `own` stands for one more extensions.ts. */
export async function runPack(path, own = {}) {
  const { rows, origins, packs } = await loadPacks([path]);
  const code = joinCode([...(await Promise.all(packs.map(importCode))), own]);
  const run = await runTests({ config: compileConfig(rows, 1, origins), code, files: loadTests([path]) });
  const missed = run.coverage.report(origins).flatMap((part) => part.missed);
  return { ...run, missed, text: formatResults(run.results) };
}
