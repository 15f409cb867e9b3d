/** Turns with no effect: one at a time, 32 at once, and what each adds to the history. */
import { atLeast, atMost, inTurn, sideBySide, timed, type Figure } from '../figures.ts';
import type { Rig } from '../rig.ts';
import { editorAt } from '../user.ts';

const ROUNDS = 7;
const AT_ONCE = 32;
const TURNS_EACH = 16;
const SUBJECTS = ['turnkeep', 'floor', 'graph'] as const;

/** Sets the conversations up, and gives the function that has them all take their turns. */
export async function crowdAt(url: string): Promise<{ turns: number; run(): Promise<unknown> }> {
  const editors = await Promise.all(Array.from({ length: AT_ONCE }, () => editorAt(url)));
  return {
    turns: AT_ONCE * TURNS_EACH,
    run: () => Promise.all(editors.map(({ turn }) => inTurn(TURNS_EACH, turn))),
  };
}

export async function turnTimes(url: string, count = 50): Promise<number[]> {
  const { turn } = await editorAt(url);
  return await inTurn(count, () => timed(turn));
}

export async function* turns({ urls, temporal }: Rig): AsyncGenerator<Figure> {
  const rates = await sideBySide([...SUBJECTS], ROUNDS, async (name) => {
    const crowd = await crowdAt(urls[name]);
    return (crowd.turns * 1000) / (await timed(crowd.run));
  });
  yield {
    measure: `Turns with no effect, ${AT_ONCE} conversations at once`,
    unit: 'turns/s',
    values: rates,
    ...atLeast(rates.turnkeep / rates.floor, 0.8),
  };

  const times = await sideBySide([...SUBJECTS], ROUNDS, (name) => turnTimes(urls[name]));
  yield {
    measure: 'The same, one at a time, median',
    unit: 'ms',
    values: times,
    ...atMost(times.turnkeep / times.floor, 1.3),
  };

  const { id, turn } = await editorAt(urls.turnkeep);
  const workflow = temporal.workflow.getHandle(id);
  // A query is answered only once the last turn's task has been recorded.
  const length = async () => (await workflow.query('status').then(() => workflow.describe())).historyLength;
  const before = await length();
  await inTurn(20, () => turn().then(length));
  const events = ((await length()) - before) / 20;
  yield {
    measure: 'History events for such a turn',
    unit: 'events',
    values: { turnkeep: events },
    target: '<= 6',
    met: events <= 6,
  };
}
