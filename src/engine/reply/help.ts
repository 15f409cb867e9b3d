import { UNKNOWN } from '../contract/scope-index.ts';
import type { Turn } from '../turn/turn.ts';
import type { Phrase } from '../contract/wording.ts';
import type { Decision } from '../run/decision.ts';

const TOPICS_SHOWN = 12;

/** What to say when no flow is running. A pack's own response for `UNKNOWN` takes its place. */
export function helpAfter(turn: Turn, opening?: Phrase): Decision | undefined {
  if (turn.config.responses.inForce({ intent: UNKNOWN, state: UNKNOWN }).length > 0) return undefined;
  const text = [opening && turn.say(opening), helpText(turn)].filter(Boolean).join(' ');
  return { next: { kind: 'nothing' }, text };
}

/** Lists what the user can do. */
export function helpText(turn: Turn): string {
  const named = [...turn.active.intents.values()].flatMap(({ displayName }) => displayName ?? []);
  const topics = named.slice(0, TOPICS_SHOWN);
  return turn.say('help', { topics, more: named.length - topics.length });
}
