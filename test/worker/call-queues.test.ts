import { setImmediate as tick } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { CallQueues, NO_PLACE } from '../../src/activities/call-queues.ts';
import { optionalParts } from '../../src/worker/worker-from-env.ts';

const limitsIn = (text: string) => optionalParts({ TURNKEEP_CALL_LIMITS: text }).limits;

it('reads limits as people type them, and names the item that it cannot read', () => {
  expect(Object.fromEntries(limitsIn(' 20, Bank.Pay = 3,model=5,'))).toEqual({
    '*': 20,
    'bank.pay': 3,
    model: 5,
  });
  for (const item of ['0', 'pay=', '=3', 'pay=1001', 'pay=1.5', 'many'])
    expect(() => limitsIn(`5,${item}`)).toThrow(`has "${item}"`);
});

it('goes on past a call that has left its queue, and past one that failed', async () => {
  const queues = new CallQueues(limitsIn('1'));
  const [staying, leaving] = [new AbortController(), new AbortController()];
  const run = (call, { signal } = staying) => queues.run({ kind: 'tool', name: 't' } as any, signal, call);
  let fail;
  const made = [];
  const first = run(() => new Promise((_, reject) => (fail = reject)));
  const second = run(async () => made.push(2), leaving);
  const third = run(async () => made.push(3));
  await tick();
  leaving.abort();
  expect([await second, made]).toEqual([NO_PLACE, []]);

  fail(new Error('broken'));
  await expect(first).rejects.toThrow('broken');
  await third;
  expect(made).toEqual([3]);
});
