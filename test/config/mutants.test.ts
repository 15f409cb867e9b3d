import { expect, it } from 'vitest';
import { ratesOf, tryMutants } from '../../bench/mutants/trial.ts';

it('catches most broken packs by checking, and nearly all with their tests', async () => {
  const { changed, byCheck, withTests } = ratesOf(await tryMutants('1', 300));
  expect(changed).toBeGreaterThanOrEqual(200);
  expect(byCheck).toBeGreaterThanOrEqual(0.8);
  expect(withTests).toBeGreaterThanOrEqual(0.98);
}, 300_000);
