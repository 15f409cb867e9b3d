import { expect, it } from 'vitest';
import { configOf, converse } from '../support/in-memory.ts';

it.each([
  [9, /topic 8; topic 9\.$/],
  [15, /topic 12; and 3 more\.$/],
])('does not drop any of %i topics in silence', async (count, ending) => {
  const ce_intent = Array.from({ length: count }, (_, at) => ({
    intent_code: `T${at + 10}`,
    description: 'A topic',
    display_name: `topic ${at + 1}`,
  }));
  const { text } = await converse(await configOf({ ce_intent })).say('help');
  expect(text).toMatch(ending);
});
