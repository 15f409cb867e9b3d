/** The engine alone, beside the hand-coded graph on its memory checkpointer. Neither makes a call. */
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { atLeast, sideBySide, timed, type Figure } from '../figures.ts';
import { details, edit, opening } from '../loan-messages.ts';

const ROUNDS = 7;
const EDITS = 7;

export async function* engine(): AsyncGenerator<Figure> {
  const built = (path: string) => import(`../../dist/${path}.js`);
  const { compileConfig } = await built('config-repo/compile/compile-config');
  const { loadPacks } = await built('config-repo/packs/load-packs');
  const { InMemoryConversation } = await built('engine/index');
  const { graphInMemory } = await import('../peers/in-memory.ts');
  const config = compileConfig((await loadPacks(['seeds/loan'])).rows, 1);

  const begin: Record<'turnkeep' | 'graph', () => (text: string) => Promise<string>> = {
    turnkeep() {
      const conversation = new InMemoryConversation({
        config,
        perform: () => assert.fail('No call is expected.'),
      });
      return async (text) => (await conversation.send(text)).payload.value;
    },
    graph() {
      const id = randomUUID();
      return (text) => graph(id, text);
    },
  };
  const graph = graphInMemory();
  const values = await sideBySide(['turnkeep', 'graph'], ROUNDS, async (name) => {
    const scripts = Array.from({ length: name === 'graph' ? 60 : 600 }, () => [
      'Hi',
      opening(),
      details(),
      ...Array.from({ length: EDITS }, edit),
    ]);
    const ms = await timed(async () => {
      for (const script of scripts) {
        const say = begin[name]();
        let reply = '';
        for (const text of script) reply = await say(text);
        assert(reply.includes('Please confirm'), reply);
      }
    });
    return (scripts.flat().length * 1000) / ms;
  });
  const { met, ...against } = atLeast(values.turnkeep / values.graph, 20);
  yield {
    measure: 'The engine alone, in memory',
    unit: 'turns/s',
    values,
    ...against,
    target: '>= 20, and 5,000 turns/s',
    met: met && values.turnkeep >= 5000,
  };
}
