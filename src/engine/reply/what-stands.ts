/** Tells the user which writes have been made. */
import { finishedWrites } from '../run/records.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';

/** Names the calls as a user would know them, by the descriptions of their tools or actions. */
export function describeCalls({ config }: Turn, calls: Call[]): string[] {
  const descriptions = calls.map(({ kind, name, origin }) => {
    const described =
      kind === 'tool'
        ? config.toolByCode.get(name.toLowerCase())
        : config.pendingActions.rows.find(
            ({ key, bean }) => origin?.kind === 'action' && origin.key === key && name.startsWith(`${bean}:`),
          );
    return described?.description?.replace(/\.$/, '') ?? name;
  });
  return [...new Set(descriptions)];
}

/** The text, and then the writes that the run has made and will not undo. */
export function withWhatStands(turn: Turn, text: string): string {
  return [text, alreadyDone(turn)].filter(Boolean).join(' ');
}

/** A sentence that names the run's finished writes, or '' if it has none. */
export function alreadyDone(turn: Turn): string {
  const done = finishedWrites(turn.run);
  return done.length > 0 ? turn.say('alreadyDone', { done: describeCalls(turn, done) }) : '';
}
