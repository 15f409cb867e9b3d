import type { Repair } from '../pass.ts';
import { UNKNOWN } from '../scope-index.ts';
import type { Turn } from '../turn.ts';
import type { Phrase } from '../wording.ts';

const TOPICS_SHOWN = 8;

/** What to say when no flow is running. A pack's own response for `UNKNOWN` takes its place. */
export function helpAfter(turn: Turn, opening?: Phrase): Repair | undefined {
  if (turn.config.responses.inForce({ intent: UNKNOWN, state: UNKNOWN }).length > 0) return undefined;
  const intents = [...turn.active.intents.values()];
  const topics = intents.flatMap(({ displayName }) => displayName ?? []).slice(0, TOPICS_SHOWN);
  const text = [opening && turn.say(opening), turn.say('help', { topics })].filter(Boolean).join(' ');
  return { text, awaiting: 'nothing' };
}
