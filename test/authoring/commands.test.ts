import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { environmentWith } from '../support/cli.ts';
import { writePack } from '../support/in-memory.ts';

const BIN = resolve('bin/turnkeep.js');
const STARTER = readFileSync('src/authoring/pack-tests/starter/pack.yaml', 'utf8');

const turnkeepIn = (cwd, ...args) =>
  new Promise<any>((done) =>
    execFile(process.execPath, [BIN, ...args], { cwd, env: environmentWith({}) }, (error, out, err) =>
      done({ code: error?.code ?? 0, output: out + err }),
    ),
  );

describe('docs/start/tutorial.md', () => {
  it('goes from init to a passing test, in under 25 lines of YAML', async () => {
    const cwd = writePack({});
    const blocks = readFileSync('docs/start/tutorial.md', 'utf8').matchAll(/([^]*?)```(\w+)\n([^]*?)```/g);
    const [saved, shown] = [{}, []] as any[];
    let last;
    for (const [, prose, language, body] of blocks) {
      if (language === 'yaml') {
        const file = /Save this as `(.+?)`/.exec(prose)[1];
        writeFileSync(join(cwd, file), (saved[file] = body));
        const schema = readFileSync(join(cwd, file, '..', /\$schema=(.+)/.exec(body)[1]), 'utf8');
        expect(new Ajv({ allowUnionTypes: true }).validate(JSON.parse(schema), parse(body))).toBe(true);
      } else if (language === 'sh') {
        for (const line of body.trim().split('\n')) {
          last = await turnkeepIn(cwd, ...line.replace('npx turnkeep ', '').split(' '));
          expect(last.code, last.output).toBe(0);
        }
      } else shown.push(body);
    }
    expect(shown).toHaveLength(1);
    expect(last.output).toContain(shown[0]);
    expect(saved['clinic/booking.yaml'].trim().split('\n').length).toBeLessThan(25);
  });
});

describe('turnkeep init', () => {
  it('writes nothing where one of its files exists', async () => {
    const cwd = writePack({ 'pack.test.yaml': 'mine' });
    expect(await turnkeepIn(cwd, 'init', '.')).toEqual({
      code: 1,
      output: expect.stringContaining('already exists'),
    });
    expect(readdirSync(cwd)).toEqual(['pack.test.yaml']);
    expect(readFileSync(join(cwd, 'pack.test.yaml'), 'utf8')).toBe('mine');
  });
});

describe('turnkeep test', () => {
  const tests = (reply) => `tests: [{ name: a, turns: [{ user: hi, reply: { contains: ${reply} } }] }]`;

  it('fails with a failing test, and writes JUnit and coverage for a file named alone', async () => {
    const cwd = writePack({ 'pack.yaml': STARTER, 'a.test.yaml': tests('Goodbye') });
    const { code, output } = await turnkeepIn(
      cwd,
      'test',
      'a.test.yaml',
      '--junit',
      'out/r.xml',
      '--coverage',
    );
    expect(code).toBe(1);
    expect(output).toMatch(/No test reached:[^]*pack.yaml:\d+ {2}state GREET\/COMPLETED/);
    expect(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).toContain('failures="1"');
  });

  it('fails when one of the packs has no test', async () => {
    const other = 'ce_intent: [{ intent_code: B }]';
    const cwd = writePack({ 'a/pack.yaml': STARTER, 'a/a.test.yaml': tests('Hello'), 'b/pack.yaml': other });
    const { code, output } = await turnkeepIn(cwd, 'test', '.');
    expect(output).toMatch(/1 passed[^]*\nb {2}There is no \*.test.yaml/);
    expect(code).toBe(1);
  });
});

describe('turnkeep schema', () => {
  it('prints JSON', async () => {
    const { output } = await turnkeepIn('.', 'schema');
    expect(JSON.parse(output).properties).toHaveProperty('ce_rule');
  });
});
