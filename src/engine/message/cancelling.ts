/** "Cancel my transfer": a cancel that says what it cancels. */
import { namedCancel, nameWords } from '../../language/index.ts';
import { isUnderway } from '../run/flow-runs.ts';
import { awaitedApprovals } from '../people/approvals.ts';
import type { FlowRun } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { isStall } from '../contract/waiting.ts';

/** The run, current or interrupted, that the whole text asks to cancel. */
export function cancelledRun(turn: Turn, text: string): FlowRun | undefined {
  const runs = [turn.run, ...turn.state.stack.toReversed()].filter(isUnderway);
  const cancel = runs.length > 0 ? namedCancel(text, turn.config.lexicon) : undefined;
  if (!cancel) return undefined;

  const intentsFor = (words: string): string[] => turn.active.classify(words).map(({ intent }) => intent);
  const named = intentsFor(cancel.object);
  const wordsOf = ({ intent }: FlowRun): string[] => {
    const row = turn.active.intents.get(intent);
    return nameWords(`${intent} ${row?.description ?? ''} ${row?.displayName ?? ''}`);
  };
  // To a flow that cancels something, or a question that proposes to, these words are the request itself.
  if (intentsFor(text).some((intent) => !named.includes(intent))) return undefined;
  const candidates = runs.filter(
    (run) =>
      ![...wordsOf(run), ...(isStall(run.waiting.kind) ? [] : nameWords(run.waiting.question))].includes(
        cancel.verb,
      ),
  );
  const byName = candidates.find(
    (run) => named.includes(run.intent) || cancel.nouns.every((noun) => wordsOf(run).includes(noun)),
  );
  // To misread a cancel costs the user a new request. To miss one lets an operator send the write.
  return (
    byName ?? (named.length === 0 ? candidates.find((run) => awaitedApprovals(run).length > 0) : undefined)
  );
}
