/** Turns with no effect: one at a time, 32 at once, and what each adds to the history. */
import { setTimeout as sleep } from 'node:timers/promises';
import { atLeast, atMost, inTurn, sideBySide, timed, type Figure } from '../figures.ts';
import type { Rig } from '../rig.ts';
import { editorAt } from '../user.ts';

const ROUNDS = 7;
const AT_ONCE = 32;
const TURNS_EACH = 16;
const SUBJECTS = ['turnkeep', 'floor', 'tunedFloor', 'graph'] as const;
/** Long enough for Temporal to finish with one turn before the next comes, as it always has for a person. */
const PAUSE_MS = 15;

/** Sets the conversations up, and gives the function that has them all take their turns. */
export async function crowdAt(url: string): Promise<{ turns: number; run(): Promise<unknown> }> {
  const editors = await Promise.all(Array.from({ length: AT_ONCE }, () => editorAt(url)));
  return {
    turns: AT_ONCE * TURNS_EACH,
    run: () => Promise.all(editors.map(({ turn }) => inTurn(TURNS_EACH, turn))),
  };
}

export async function turnTimes(url: string, pauseMs = 0): Promise<number[]> {
  const { turn } = await editorAt(url);
  return await inTurn(30, async () => {
    if (pauseMs > 0) await sleep(pauseMs);
    return await timed(turn);
  });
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

  for (const pauseMs of [0, PAUSE_MS]) {
    const times = await sideBySide([...SUBJECTS], 2 * ROUNDS, (name) => turnTimes(urls[name], pauseMs));
    yield {
      measure: `The same, one at a time, ${pauseMs > 0 ? `${pauseMs} ms apart` : 'back to back'}, median`,
      unit: 'ms',
      values: times,
      ...atMost(times.turnkeep / times.floor, 1.3),
    };
  }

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
