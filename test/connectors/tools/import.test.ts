import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { turnkeep } from '../../support/cli.ts';
import { configOf, writePack } from '../../support/in-memory.ts';
import { OVER_STDIO, scripted, serveMcp } from '../../support/mcp.ts';

const importing = (...args: string[]) => turnkeep(['tools', 'import', ...args]).ended;

it("writes the reference server's tools as rows that load, and overwrites no file", async () => {
  const pack = writePack({ 'pack.yaml': { connections: { demo: OVER_STDIO } } });
  const out = join(pack, 'demo.yaml');
  expect(await importing('demo', pack, '--state', 'READY', '--out', out)).toMatchObject({ code: 0 });
  const written = readFileSync(out, 'utf8');
  expect(written).toContain('only reads');
  const sum = (await configOf(pack)).toolByCode.get('demo.get-sum');
  expect(sum).toMatchObject({
    safety: 'once',
    state: 'READY',
    params: ['a', 'b'],
    target: { tool: 'get-sum' },
  });

  expect(await importing('demo', pack, '--out', out)).toMatchObject({
    code: 1,
    output: expect.stringContaining('exists'),
  });
  expect(readFileSync(out, 'utf8')).toBe(written);
});

it('reads every page, and writes rows that load for awkward names and schemas', async () => {
  const plain = { type: 'object' };
  const lookahead = { type: 'object', properties: { pin: { type: 'string', pattern: '(?=a)b' } } };
  const pages = [
    [{ name: 'find', inputSchema: plain, description: 'a: b\n# c' }],
    [],
    [
      { name: 'Find', inputSchema: plain },
      { name: 'set pin', inputSchema: lookahead },
    ],
  ];
  const list = ({ cursor = '0' } = {}) => ({
    tools: pages[+cursor],
    ...(+cursor < 2 && { nextCursor: `${+cursor + 1}` }),
  });
  const connections = { crm: (await serveMcp(scripted({ list }))).connection };
  const { code, output } = await importing('crm', writePack({ 'pack.yaml': { connections } }));
  expect(code, output).toBe(0);
  const { toolByCode } = await configOf(writePack({ 'pack.yaml': { connections }, 'crm.yaml': output }));
  expect([...toolByCode.values()].map(({ code, target, params }) => [code, target.tool, params])).toEqual([
    ['crm.find', 'find', []],
    ['crm.Find.2', 'Find', []],
    ['crm.set_pin', 'set pin', ['pin']],
  ]);
});

it('names a connection that is not declared', async () => {
  const pack = writePack({ 'pack.yaml': { connections: { demo: OVER_STDIO } } });
  expect(await importing('other', pack)).toMatchObject({
    code: 1,
    output: expect.stringContaining('no mcp connection named other'),
  });
});
