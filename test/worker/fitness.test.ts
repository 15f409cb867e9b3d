import fc from 'fast-check';
import { expect, it } from 'vitest';
import { judge } from '../../src/activities/fitness.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { writePack } from '../support/in-memory.ts';

const version = (names: string[], complete = true) => ({ names, complete, hasTools: false });
const peer = (provides: string[], silentMs: number | null = 0) => ({ provides, silentMs });
const HOOK = 'authorize:pay';

it.each([
  [0, 'running'],
  [10_000, 'absent'],
  [60_000, undefined],
  [null, undefined],
])(
  "leaves an earlier version's run to a worker with its code that is silent for %s ms: %s",
  (silentMs, leaveTo) => {
    const verdict = judge([], version([]), [version([HOOK])], [peer([HOOK], silentMs)]);
    expect([verdict.leaveTo, verdict.lacks]).toEqual([leaveTo, [HOOK]]);
  },
);

it('prefers a worker whose connection has its variables, and runs without them where none has', () => {
  const [bare, active] = [['connection:bank'], version(['connection:bank'])];
  expect(judge(bare, active, [], [peer([...bare, 'variablesOf:bank'])]).leaveTo).toBe('running');
  expect(judge(bare, active, [], [peer(bare)])).toEqual({ lacks: ['variablesOf:bank'], barring: [] });
});

it('has some worker take the work whenever one has what the active version records, and never another', () => {
  const names = fc.subarray(['a', 'b', 'c', HOOK]);
  const versions = fc.record({ names, complete: fc.boolean(), hasTools: fc.constant(false) });
  const property = fc.property(
    fc.array(names, { minLength: 1, maxLength: 5 }),
    versions,
    fc.array(versions, { maxLength: 2 }),
    (workers, active, earlier) => {
      const peers = workers.map((provides) => peer(provides));
      const polling = workers.filter((own) => !judge(own, active, [], peers).leaveTo);
      const taking = polling.filter((own) => !judge(own, active, earlier, peers).leaveTo);
      const isAble = (own) => active.names.every((name) => own.includes(name));
      expect(taking.length > 0).toBe(workers.some(isAble));
      expect(polling.every(isAble)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it("names each pack's connection, though two share a name, and whether its variables are set", async () => {
  const packOf = (api) => writePack({ 'pack.yaml': { connections: { api } } });
  const { packs } = await loadPacks([
    packOf({ baseUrl: 'http://127.0.0.1:9', baseUrlEnv: 'UNSET' }),
    packOf({ baseUrlEnv: 'SET', auth: { type: 'bearer', tokenEnv: 'UNSET' } }),
  ]);
  const { provides } = await openToolbox(packs, { env: { SET: 'http://127.0.0.1:9' } });
  expect(provides).toEqual(['packs', 'connection:api', 'connection:api#2', 'variablesOf:api']);
});
