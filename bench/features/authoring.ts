/** What a pack's author runs with no server: `check`, `test`, and turns in memory. */
import assert from 'node:assert';
import { randomInt } from 'node:crypto';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { sideBySide, timed, type Figure } from '../figures.ts';
import { temporaryFolder } from '../rig.ts';
import {
  anchoredAnswers,
  flows,
  insertedAnswers,
  manyIntents,
  payment,
  wideMenu,
  writePack,
} from './packs.ts';
import { command } from './site.ts';
import { atBothSizes, growth, scaled, times, type Size } from './sizes.ts';

export const INTENTS: Size = [50, 'intents'];

export async function* check(defer: Defer): AsyncGenerator<Figure> {
  const folder = await temporaryFolder(defer);
  const shapes: [string, Size, (size: number) => object | string, string?][] = [
    ['20 rules an intent', INTENTS, manyIntents],
    ['flows of 4 questions', [20, 'flows'], (size) => flows(size, 4)],
    ['one long flow', [10, 'questions'], (size) => flows(1, size)],
    ['one state with many ways out', [30, 'rules'], wideMenu],
    ['rows that share a YAML anchor', [100, 'intents'], anchoredAnswers],
    ['a pack in SQL', [100, 'intents'], insertedAnswers, 'pack.sql'],
  ];
  for (const [shape, size, pack, file = 'pack.yaml'] of shapes) {
    yield await scaled(`\`check\`, ${shape}`, size, async (count) => {
      return (await command(['check', writePack(folder, file.replace('.', '-'), { [file]: pack(count) })]))
        .ms;
    });
  }
}

export async function* test(defer: Defer): AsyncGenerator<Figure> {
  const folder = await temporaryFolder(defer);
  const paying = (changes: number, name: number) => ({
    name: `payment ${name}`,
    turns: [
      { user: 'pay a bill', state: 'ASK_CARD_NUMBER' },
      { user: '4000123412341234' },
      ...times(changes, () => randomInt(1, 9999)).map((amount) => ({
        user: `amount ${amount}`,
        slots: { amount },
      })),
      { user: 'yes', reply: 'Noted.' },
    ],
  });
  const run = async (tests: object[]) => {
    const files = { 'pack.yaml': payment(false), 'pay.test.yaml': { tests } };
    return (await command(['test', writePack(folder, 'tested', files)])).ms;
  };
  yield await scaled('`test`, 5 turns each', [100, 'tests'], (size) =>
    run(times(size, (at) => paying(2, at))),
  );
  yield await scaled('`test`, one long test', [50, 'turns'], (size) => run([paying(size - 3, 0)]));
}

export async function* engine(defer: Defer): AsyncGenerator<Figure> {
  const folder = await temporaryFolder(defer);
  const built = (path: string) => import(`../../dist/${path}.js`);
  const { compileConfig } = await built('config-repo/compile/compile-config');
  const { loadPacks } = await built('config-repo/packs/load-packs');
  const { InMemoryConversation } = await built('engine/index');
  const [small, large] = await atBothSizes(INTENTS, async (size) => {
    const { rows } = await loadPacks([writePack(folder, 'run', { 'pack.yaml': manyIntents(size) })]);
    return compileConfig(rows, 1);
  });
  const turnMs = await sideBySide(['small', 'large'], 1000, async (name) => {
    const config = { small, large }[name];
    const conversation = new InMemoryConversation({ config, perform: () => ({}) });
    const texts = [
      `order item${randomInt(config.intents.size)}x`,
      `account A${randomInt(999)}`,
      'amount 40',
      'yes',
    ];
    const ms = await timed(async () => {
      for (const text of texts) await conversation.send(text);
    });
    assert.equal(conversation.state.run.state, 'DONE');
    return ms / texts.length;
  });
  yield growth('A turn in memory', INTENTS, [turnMs.small, turnMs.large]);
}
