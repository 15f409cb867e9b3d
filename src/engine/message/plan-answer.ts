/** Answers that only a plan's question can have: a button, "more", or "send it again". */
import type { Reading } from '../../language/index.ts';
import type { Understanding } from '../turn/pass.ts';
import type { Turn } from '../turn/turn.ts';

const UNDERSTOOD = { understood: true, certain: true, acts: [], values: {}, doubts: [] };

export function answerToPlan(turn: Turn, { acts, certainty }: Reading): Understanding | undefined {
  const { plan, run, message } = turn;
  if (!plan?.leads || run.awaiting === 'nothing') return undefined;
  if (turn.secretText !== undefined && acts.includes('resend')) return { ...UNDERSTOOD, wants: 'resend' };
  const slot = run.listing?.slot;
  if (slot === undefined || !run.asked.includes(slot)) return undefined;
  if (message.choiceId !== undefined)
    return { ...UNDERSTOOD, values: { [slot]: { ids: [message.choiceId] } } };
  return certainty === 'sure' && acts.includes('more') ? { ...UNDERSTOOD, wants: 'more' } : undefined;
}
