import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { runPack } from './run.ts';

// Each folder is a pack whose tests give the right behaviour for one kind of fault. Their expectations are model-labelled.
it.each(readdirSync('test/cases'))('the case %s passes', async (name) => {
  const { passed, text } = await runPack(`test/cases/${name}`);
  expect(passed, text).toBe(true);
});
