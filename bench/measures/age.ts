/** Whether a turn slows down in a long conversation, or among many idle ones. */
import { atMost, inTurn, median, sideBySide, timed, type Figure } from '../figures.ts';
import { opening } from '../loan-messages.ts';
import { residentMegabytes } from '../processes.ts';
import type { Rig } from '../rig.ts';
import { editorAt, userAt } from '../user.ts';
import { turnTimes } from './turns.ts';

const IDLE = 10_000;

export async function* long({ urls, database }: Rig): AsyncGenerator<Figure> {
  const [old, young] = [await editorAt(urls.turnkeep), await editorAt(urls.turnkeep)];
  await inTurn(2473, old.turn);
  // The two take turns, through turns 2,476 to 2,520 and 3 to 47.
  const times = await inTurn(45, async () => [await timed(young.turn), await timed(old.turn)]);
  const [early, late] = [0, 1].map((index) => median(times.map((pair) => pair[index])));
  yield {
    measure: 'A turn of one conversation',
    unit: 'ms',
    values: { 'turn 25': early, 'turn 2,500': late },
    ...atMost(late / early, 1.2),
  };

  // A state holds the last few messages and some turn numbers, whose lengths vary. Its values are counted too.
  const sizeOf = async (id: string): Promise<{ bytes: number; values: number }> => {
    const [{ state }] = await database.query<{ state: object }>(
      'select state_json as state from ce_conversation where conversation_id = $1',
      [id],
    );
    let values = 0;
    return { bytes: JSON.stringify(state, (_key, value) => (values++, value)).length, values };
  };
  for (const text of [
    'make it 12 months',
    'make it 24 months',
    'Change amount to 50000.',
    'Change amount to 60000.',
    'make it 36 months',
    'make it 48 months',
  ])
    for (const user of [young, old]) await user.say(text);
  const [small, large] = [await sizeOf(young.id), await sizeOf(old.id)];
  yield {
    measure: 'Its stored state, after the same last messages',
    unit: 'bytes',
    values: { early: small.bytes, late: large.bytes },
  };
  yield {
    measure: 'The same',
    unit: 'JSON values',
    values: { early: small.values, late: large.values },
    ...atMost(large.values / small.values, 1),
  };
}

export async function* idle({ urls, processes }: Rig): AsyncGenerator<Figure> {
  const sample = () => sideBySide(['turnkeep', 'floor'], 5, (name) => turnTimes(urls[name]));
  const before = await sample();
  let opened = 0;
  let peak = 0;
  const worker = processes.turnkeep.worker!.child.pid!;
  const open = async (): Promise<void> => {
    while (opened++ < IDLE) {
      await userAt(urls.turnkeep).say(opening());
      if (opened % 100 === 0) peak = Math.max(peak, residentMegabytes(worker));
    }
  };
  await Promise.all(Array.from({ length: 32 }, open));
  const after = await sample();
  yield {
    measure: 'A turn, before and after 10,000 conversations were opened and left',
    unit: 'ms',
    values: {
      before: before.turnkeep,
      after: after.turnkeep,
      'floor before': before.floor,
      'floor after': after.floor,
    },
    ...atMost(after.turnkeep / before.turnkeep, 1.2),
  };
  const values = { peak, after: residentMegabytes(worker) };
  yield {
    measure: "The worker's memory meanwhile",
    unit: 'MB',
    values,
    target: '< 1000',
    met: Math.max(peak, values.after) < 1000,
  };
}
