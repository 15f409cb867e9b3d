import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { conversationAt } from '../test/support/conversation.ts';

export interface Subject {
  name: 'turnkeep' | 'floor';
  url: string;
}

export interface Measure {
  name: string;
  unit: 'ms' | 'turns/s';
  /** One round's samples. The figure is the median over all rounds. */
  sample(subject: Subject): Promise<number[]>;
}

const BANK_CALLS = [
  ...['credit-rating', 'fraud', 'debt'].map((step) => `/customers/1234/${step}`),
  '/applications',
];

const amount = () => randomInt(10, 400) * 1000;
const details = () => `customer id 1234, ${amount()}, ${randomInt(6, 120)} months`;
const edit = () => (randomInt(2) ? `Change amount to ${amount()}.` : `make it ${randomInt(6, 120)} months`);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function inTurn<T>(count: number, work: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await work());
  return results;
}

/** A conversation at its confirmation, and a turn for it that changes a value and has no effect. */
async function editor({ url }: Subject): Promise<() => Promise<void>> {
  const chat = conversationAt(url);
  await chat.say('I need a loan');
  await chat.say(details());
  return async () => assert.equal((await chat.say(edit())).success, true);
}

export const MEASURES: Measure[] = [
  {
    name: 'A turn with no effect, one at a time',
    unit: 'ms',
    async sample(subject) {
      const turn = await editor(subject);
      return await inTurn(40, () => timed(turn));
    },
  },
  {
    name: 'The same, 32 conversations at once',
    unit: 'turns/s',
    async sample(subject) {
      const turns = await Promise.all(Array.from({ length: 32 }, () => editor(subject)));
      const ms = await timed(() => Promise.all(turns.map((turn) => inTurn(8, turn))));
      return [(32 * 8 * 1000) / ms];
    },
  },
  {
    name: 'The whole loan: five turns, four bank calls',
    unit: 'ms',
    sample: ({ name, url }) =>
      inTurn(5, () =>
        timed(async () => {
          const chat = conversationAt(url);
          for (const message of ['Hi', 'I need a loan', details(), edit()]) await chat.say(message);
          const reply = await chat.say(
            'Looks good, go ahead.',
            name === 'floor' ? { calls: BANK_CALLS } : {},
          );
          if (name === 'turnkeep') assert.equal(reply.state, 'COMPLETED');
        }),
      ),
  },
];
