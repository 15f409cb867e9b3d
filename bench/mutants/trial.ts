/** Breaks the example packs, and sees which of the breaks `check` and `test` notice. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { checkPacks } from '../../src/config-repo/check/check-packs.ts';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { ConfigError, type Finding } from '../../src/config-repo/findings.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import type { Config } from '../../src/engine/index.ts';
import type { JsonObject } from '../../src/data/json.ts';
import { loadTests } from '../../src/authoring/pack-tests/read-tests.ts';
import { runTests } from '../../src/authoring/pack-tests/run-tests.ts';
import { codeOf } from '../../src/connectors/tools/load-code.ts';
import { Random } from '../chaos/random.ts';
import { mutated, mutationsOf, type Mutation } from './operators.ts';
import { CONVERSATIONS, transcript } from './oracle.ts';
import { SCRIPTS } from './scripts.ts';

export interface Verdict extends Mutation {
  pack: string;
  /** One that does not run counts as changed. */
  runs: boolean;
  changed: boolean;
  findings: Finding[];
  /** Its tests are run only where it has changed and the checker is silent. */
  caught: boolean;
}

/** `count` mutants, drawn evenly from all that the operators can make. */
export async function tryMutants(seed: string, count: number): Promise<Verdict[]> {
  const random = new Random(seed);
  const all = Object.keys(SCRIPTS).flatMap((pack) =>
    mutationsOf(sourceOf(pack), random.stream(pack)).map((mutation) => ({
      pack,
      mutation,
      lot: random.between(0, 2 ** 30),
    })),
  );
  const drawn = all.sort((a, b) => a.lot - b.lot).slice(0, count);
  const folder = mkdtempSync(join(tmpdir(), 'turnkeep-mutants-'));
  const verdicts: Verdict[] = [];
  try {
    for (const pack of Object.keys(SCRIPTS)) {
      const judge = await judgeOf(pack, join(folder, pack), random.stream(`${pack} users`));
      for (const { mutation } of drawn.filter((one) => one.pack === pack))
        verdicts.push(await judge(mutation));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return verdicts;
}

function sourceOf(pack: string): JsonObject {
  const dir = join('seeds', pack);
  const files = readdirSync(dir).filter((name) => /(?<!\.test)\.yaml$/.test(name));
  return Object.assign(
    {},
    ...files.map((name) => parse(readFileSync(join(dir, name), 'utf8'), { merge: true })),
  );
}

async function judgeOf(
  pack: string,
  dir: string,
  random: Random,
): Promise<(mutation: Mutation) => Promise<Verdict>> {
  const source = sourceOf(pack);
  const original = await loadPacks([join('seeds', pack)]);
  const code = await codeOf(original.packs);
  const files = loadTests([join('seeds', pack)]);
  const hold = (config: Config, number: number): Promise<string> =>
    transcript(config, code, SCRIPTS[pack]!, random.stream(number));
  const unbroken = compileConfig(original.rows, 1);
  const expected: string[] = [];
  while (expected.length < CONVERSATIONS) expected.push(await hold(unbroken, expected.length));
  mkdirSync(dir);

  const judge = async (mutant: JsonObject): Promise<Omit<Verdict, keyof Mutation>> => {
    writeFileSync(join(dir, 'pack.yaml'), stringify(mutant));
    const findings = await checkPacks([dir], () => Promise.resolve(code));
    const config = await loadPacks([dir])
      .then(({ rows }) => compileConfig(rows, 1))
      .catch((error: unknown) => (error instanceof ConfigError ? undefined : Promise.reject(error)));
    let changed = !config;
    for (let number = 0; !changed && number < CONVERSATIONS; number++)
      changed = (await hold(config!, number)) !== expected[number];
    const caught =
      findings.length > 0 ||
      (changed && !(await runTests({ config: config!, code, files, bail: true })).passed);
    return { pack, runs: config !== undefined, changed, findings, caught };
  };
  const control = await judge(source);
  if (control.changed || control.caught || !(await runTests({ config: unbroken, code, files })).passed)
    throw new Error(`${pack} does not pass unbroken, so its mutants would prove nothing.`);
  return async (mutation) => ({ ...mutation, ...(await judge(mutated(source, mutation))) });
}

/** Of the mutants that change behaviour. */
export function ratesOf(verdicts: Verdict[]): { changed: number; byCheck: number; withTests: number } {
  const changed = verdicts.filter((verdict) => verdict.changed);
  return {
    changed: changed.length,
    byCheck: changed.filter(({ findings }) => findings.length > 0).length / changed.length,
    withTests: changed.filter(({ caught }) => caught).length / changed.length,
  };
}
