import { expect, it } from 'vitest';
import { answerFrom } from '../../src/client/answers.ts';
import { failedTurn } from '../../src/engine/turn/failed-turn.ts';

const card = { value: 'c1', label: 'Visa' };
const reply = {
  ...failedTurn(null, 'FAILED', 'hidden').reply,
  slotNames: ['card', 'amount'],
  variables: { score: 'hidden' },
  addedLater: 'hidden',
  context: {
    intent: 'PAY',
    amount: 5,
    card: { ...card, risk: 'hidden' },
    added_later: 'hidden',
    container_data: { faq: 'raw' },
    mcp: {
      observations: [{ toolCode: 'check', json: '"raw"' }],
      lifecycle: { error: true, errorMessage: 'raw', lastToolArgs: { a: 'raw' } },
      toolExecution: { status: 'ERROR', result: { a: 'raw' }, errorMessage: 'raw' },
    },
  },
};
const answer = (forUser: boolean): any => answerFrom('a', '1', { turn: 1, reply }, forUser);

it('shows a user only what is listed, so that a new field stays hidden', () => {
  expect(JSON.parse(answer(true).context)).toEqual({ intent: 'PAY', amount: 5, card });
  expect(JSON.stringify(answer(true))).not.toMatch(/hidden|raw/);
});
