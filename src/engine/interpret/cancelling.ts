/** "Cancel my transfer": a cancel that says what it cancels. The reader knows no flow's words, and leaves it unread. */
import { isUnderway } from '../flow-runs.ts';
import { awaitedApprovals } from '../people/approvals.ts';
import type { FlowRun } from '../state.ts';
import type { Turn } from '../turn.ts';
import type { ActList } from '../understanding/lexicon.ts';
import { nameWords, tokenize, type Token } from '../understanding/tokens.ts';

const MAX_TOKENS = 16;
const LEADING: ActList[] = [
  'polite',
  'request',
  'infinitive',
  'proposal',
  'filler',
  'correctionCue',
  'no',
  'acknowledgement',
];
const AROUND: ActList[] = ['polite', 'determiner', 'filler', 'thanks', 'topic'];
const HEDGING: ActList[] = ['not', 'condition', 'contrast', 'and', 'or'];

/** The run, current or interrupted, that the whole text asks to cancel. */
export function cancelledRun(turn: Turn, text: string): FlowRun | undefined {
  const runs = [turn.run, ...turn.state.stack.toReversed()].filter(isUnderway);
  const tokens = runs.length > 0 ? tokenize(text, MAX_TOKENS) : [];
  const phrases = tokens.length > MAX_TOKENS ? [] : phrasesOf(turn, tokens);
  const at = phrases.findIndex((phrase) => !isOneOf(phrase, LEADING) || isOneOf(phrase, ['cancel']));
  const [verb, ...object] = at === -1 ? [] : phrases.slice(at);
  if (!verb || !isOneOf(verb, ['cancel']) || object.some((phrase) => isOneOf(phrase, HEDGING)))
    return undefined;

  const intentsFor = (words: string): string[] => turn.active.classify(words).map(({ intent }) => intent);
  const named = intentsFor(text.slice(verb.end));
  const wordsOf = ({ intent }: FlowRun): string[] => {
    const row = turn.active.intents.get(intent);
    return nameWords(`${intent} ${row?.description ?? ''} ${row?.displayName ?? ''}`);
  };
  // To a flow that cancels something, or a question that proposes to, these words are the request itself.
  if (intentsFor(text).some((intent) => !named.includes(intent))) return undefined;
  const candidates = runs.filter(
    (run) =>
      ![...wordsOf(run), ...(run.awaiting === 'retry' ? [] : nameWords(run.question))].includes(verb.key),
  );
  const nouns = object.filter((phrase) => !isOneOf(phrase, AROUND));
  const byName = candidates.find(
    (run) => named.includes(run.intent) || nouns.every(({ key }) => wordsOf(run).includes(key)),
  );
  // To misread a cancel costs the user a new request. To miss one lets an operator send the write.
  return (
    byName ?? (named.length === 0 ? candidates.find((run) => awaitedApprovals(run).length > 0) : undefined)
  );
}

interface Phrase {
  key: string;
  end: number;
  lists: ReadonlySet<ActList> | undefined;
}

function phrasesOf({ config }: Turn, tokens: Token[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (let at = 0, next = 1; at < tokens.length; at = next) {
    const found = config.lexicon.acts.match(tokens, at);
    next = found?.next ?? at + 1;
    const { kind, key } = tokens[at]!;
    if (kind !== 'stop' && kind !== 'comma')
      phrases.push({ key, end: tokens[next - 1]!.end, lists: found?.entry });
  }
  return phrases;
}

function isOneOf({ lists }: Phrase, wanted: ActList[]): boolean {
  return wanted.some((list) => lists?.has(list));
}
