/** Answers that only a plan's question can have: a button, "more", or "send it again". */
import type { Reading } from '../../language/index.ts';
import { understood, type Understanding } from '../turn/pass.ts';
import type { Turn } from '../turn/turn.ts';

export function answerToPlan(turn: Turn, { acts, certainty }: Reading): Understanding | undefined {
  const { plan, run, message } = turn;
  if (!plan || turn.awaits === 'nothing') return undefined;
  if (turn.secretText !== undefined && acts.includes('resend')) return understood({ wants: 'resend' });
  const slot = run.listing?.slot;
  if (slot === undefined || !turn.asked.includes(slot)) return undefined;
  if (message.choiceId !== undefined) return understood({ values: { [slot]: { ids: [message.choiceId] } } });
  return certainty === 'sure' && acts.includes('more') ? understood({ wants: 'more' }) : undefined;
}
