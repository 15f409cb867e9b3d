import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { EffectError } from '../../../src/effects/effects.ts';
import { importCode } from '../../../src/connectors/tools/load-code.ts';

let clock = 1_000_000;

function project(files) {
  const folder = mkdtempSync(join(tmpdir(), 'turnkeep pack #'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const save = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    utimesSync(join(folder, name), ++clock, clock);
  };
  for (const [name, text] of Object.entries(files)) save(name, text);
  const load = (pack = '.'): any => importCode({ extensions: join(folder, pack, 'extensions.ts') } as any);
  return { folder, save, load };
}

describe.each([
  ['"type": "module"', { 'package.json': '{"type": "module"}' }],
  ['"type": "commonjs"', { 'package.json': '{"type": "commonjs"}' }],
  ['no package.json', {}],
])('extensions.ts in a folder with %s', (_, manifest) => {
  it("imports its own files, its packages and the worker's own EffectError", async () => {
    const { load } = project({
      ...manifest,
      'node_modules/old/index.js': 'module.exports = () => "old";',
      'node_modules/new/package.json': '{"type": "module", "exports": {"import": "./index.js"}}',
      'node_modules/new/index.js': 'export default await Promise.resolve("new");',
      'a.ts': 'export enum A { one = 1 }',
      'b.ts': 'export default 2 as number;',
      'lib/c.ts': 'export class C { constructor(readonly value: number) {} }',
      'data.json': '{"four": 4}',
      'extensions.ts': `\uFEFFimport { definePack, EffectError, type Json } from 'turnkeep/extensions';\r
        import path from 'node:path';
        import old from 'old';
        import fresh from 'new';
        import { A } from './a.ts';
        import b from './b.js';
        import { C } from './lib/c';
        import data from './data.json' with { type: 'json' };
        const here: Json = await Promise.resolve(path.basename(new URL(import.meta.url).pathname));
        export default definePack({
          tools: { all: () => [A.one, b, new C(3).value, data.four, old(), fresh, here], error: () => EffectError },
        });`,
    });
    const { tools } = await load();
    expect(tools.all()).toEqual([1, 2, 3, 4, 'old', 'new', 'extensions.ts']);
    expect(tools.error()).toBe(EffectError);
  });

  it('keeps its state until a file that it imports is edited, and recovers from a bad edit', async () => {
    const { save, load } = project({
      ...manifest,
      'step.ts': 'export const step = 1;',
      'extensions.ts': `import { step } from './step.ts';
        let total = 0;
        export default { tools: { add: () => (total += step) } };`,
    });
    expect([(await load()).tools.add(), (await load()).tools.add()]).toEqual([1, 2]);
    save('step.ts', 'export const step = ;');
    await expect(load()).rejects.toThrow(/step\.ts:1/);
    save('step.ts', 'export const step = 10;');
    expect((await load()).tools.add()).toBe(10);
  });
});

it('runs a file that two packs share once', async () => {
  const code = `import { pool } from '../shared.ts'; export default { tools: { pool: () => pool } };`;
  const { load } = project({
    'shared.ts': 'export const pool = await new Promise((done) => setTimeout(done, 10, {}));',
    'a/extensions.ts': code,
    'b/extensions.ts': code,
  });
  const [a, b] = await Promise.all([load('a'), load('b')]);
  expect(a.tools.pool()).toBe(b.tools.pool());
});

it('names a file with no default export', async () => {
  const { load } = project({ 'extensions.ts': 'export const tools = {};' });
  await expect(load()).rejects.toThrow('extensions.ts: it must export an object by default.');
});
