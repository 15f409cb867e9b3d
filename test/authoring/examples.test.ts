import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { findPacks, TEST_FILE } from '../../src/config-repo/packs/pack-files.ts';
import { packFileSchema, testFileSchema } from '../../src/authoring/pack-tests/file-schemas.ts';
import { runPack } from './run.ts';

describe("the example packs' tests", () => {
  it.each(['seeds', ...findPacks(['seeds']).map(({ name }) => `seeds/${name}`)])(
    'pass in %s, and reach every rule, state and response',
    async (path) => {
      const { passed, text, missed } = await runPack(path);
      expect(passed, text).toBe(true);
      expect(missed).toEqual([]);
    },
  );
});

describe('the JSON Schemas', () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  const [pack, tests] = [ajv.compile(packFileSchema()), ajv.compile(testFileSchema())];
  const read = (text) => parse(text, { merge: true, maxAliasCount: -1 });

  it('accept every example file, and the starter', () => {
    const files = findPacks(['seeds', 'test/packs/loan-flow', 'src/authoring/pack-tests/starter']).flatMap(
      (one) => one.files,
    );
    expect(files.length).toBeGreaterThan(20);
    for (const file of files) {
      const check = TEST_FILE.test(file) ? tests : pack;
      expect(check(read(readFileSync(file, 'utf8'))), `${file}: ${ajv.errorsText(check.errors)}`).toBe(true);
    }
  });

  it.each([
    'ce_rules: []',
    'connections: { api: { baseUrlEnv: A, auht: {} } }',
    'ce_intent: [{ intent_code: A, descripton: x }]',
    'ce_response: [{ intent_code: A, exact_text: x }]',
    'flows: { A: { steps: [{ collect: a, aks: x }] } }',
    'flows: { A: { steps: [{ if: a, then: [{ sya: x }] }] } }',
    'flows: { A: { steps: [{ collect: { a: { typ: date } }, ask: x }] } }',
    'flows: { A: { steps: [{ call: a, http: api GET /a, reject: { status: 404, sya: x } }] } }',
    'ce_mcp_planner: [{ intent_code: A, state_code: B, plan: { steps: [{ tool: a, ass: b }] } }]',
  ])('refuse %s', (text) => expect(pack(read(text))).toBe(false));

  it('refuse a mistyped expectation', () => {
    expect(tests(read('tests: [{ name: a, turns: [{ user: 7, reply: a }] }]'))).toBe(true);
    expect(tests(read('tests: [{ name: a, turns: [{ user: 7, repyl: a }] }]'))).toBe(false);
  });

  it('offer the settings with their defaults', () => {
    expect(packFileSchema()).toHaveProperty(
      'properties.turnkeep.properties.confirmation.properties.ttl-minutes.default',
      30,
    );
  });
});
