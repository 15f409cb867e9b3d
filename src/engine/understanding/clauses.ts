import type { ActList } from './lexicon.ts';
import type { OpenQuestion } from './open-question.ts';
import { has, isUnknown, type Piece } from './pieces.ts';
import type { Act } from './reading.ts';
import type { Scan } from './scan.ts';
import type { Slot } from './slot.ts';

/** What the words of a message, other than its values, come to. */
export interface Signals {
  /** Acts that need no weighing against the rest. */
  acts: Set<Act>;
  /** A bare "ok" agrees only where nothing else is going on. */
  agreement?: 'weak' | 'firm';
  /** The lists of its qualifying words. */
  seen: Set<ActList>;
  /** For each name given for a change, the slots that it may mean. */
  named: Slot[][];
  unread: Piece[];
}

export const COMMANDS = ['cancel', 'restart', 'retry', 'repeat', 'skip', 'resume'] as const;

const QUALIFIERS: ActList[] = [
  'change',
  'correctionCue',
  'contrast',
  'condition',
  'hesitation',
  'farewell',
  'wrong',
  'deferral',
];
const SMALL: ActList[] = [
  'filler',
  'determiner',
  'link',
  'and',
  'for',
  'at',
  'from',
  'to',
  'in',
  'polite',
  'infinitive',
];

export function splitClauses(pieces: Piece[]): Piece[][] {
  const clauses: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.mark || (has(piece, 'and', 'contrast') && !piece.used)) clauses.push([]);
    if (!piece.mark) clauses.at(-1)!.push(piece);
  }
  return clauses.filter((clause) => clause.length);
}

/** Adds the act of a clause that is wholly a command. */
function readCommand(clause: Piece[], ordered: Piece[], signals: Signals): void {
  const word = clause.find((piece) => !piece.used && !ordered.includes(piece) && has(piece, ...COMMANDS));
  if (!word) return;
  const isAround = (piece: Piece): boolean =>
    !piece.names &&
    has(piece, ...SMALL, 'proposal', 'request', 'no', 'yes', 'acknowledgement', 'correctionCue', 'thanks');
  // "Cancel my booking" may be a request for another flow.
  if (
    !clause.every((piece) => piece === word || isAround(piece)) ||
    clause.some((piece) => has(piece, 'topic'))
  )
    return;
  signals.acts.add(COMMANDS.find((command) => word.lists.has(command))!);
  word.used = true;
}

/** Whether a clause agrees or refuses. Returns the pieces that this accounts for. */
function readStance(clause: Piece[], ordered: Piece[], signals: Signals): Piece[] {
  const free = clause.filter((piece) => !piece.used);
  const valued = clause.some((piece) => piece.value);
  const approving = free.filter(
    (piece) => ordered.includes(piece) || has(piece, 'yes', 'approval', 'acknowledgement'),
  );
  const not = free.find((piece) => has(piece, 'not'));
  if (not) {
    const refuses = approving.length > 0 || free.every((piece) => has(piece, 'not', 'request', ...SMALL));
    const doubled = free.some((piece) => piece !== not && has(piece, 'not', 'wrong', 'change'));
    if (!refuses || doubled || valued) return approving;
    signals.acts.add('negate');
    return [not, ...approving];
  }
  if (free.some((piece) => has(piece, 'wrong'))) signals.acts.add('negate');
  // "Send it all" may name another amount.
  const verb = clause.findIndex((piece) => has(piece, 'action'));
  if (verb >= 0 && clause.slice(verb).some((piece) => has(piece, 'whole'))) signals.seen.add('deferral');
  if (!approving.length) return [];

  // "I want it correct" approves of nothing.
  const praise = clause.findIndex((piece) => has(piece, 'approval'));
  const lead = clause.slice(Math.max(0, praise - 3), Math.max(0, praise));
  const wished = lead
    .slice(lead.findLastIndex((piece) => has(piece, 'yes', 'itIs')) + 1)
    .some((piece) => has(piece, 'wishful', 'request', 'infinitive'));
  if (wished) signals.seen.add('deferral');

  // "The amount is right" and "confirm the amount" speak of a part, and "ok, 24" may be the start of a change.
  const partial = valued || free.some((piece) => piece.names && !ordered.includes(piece));
  const saidFirst = has(approving[0], 'yes') && !has(clause[clause.indexOf(approving[0]!) + 1], 'determiner');
  const acted = free.some((piece) => has(piece, 'action'));
  if (partial && !ordered.length && !(saidFirst && (valued || approving.length > 1 || acted)))
    return approving;

  const judged = clause.some(
    (piece, at) =>
      has(piece, 'link', 'itIs', 'determiner') ||
      (has(piece, 'filler') && has(clause[at + 1], 'acknowledgement')),
  );
  const bare = !judged && approving.every((piece) => has(piece, 'acknowledgement'));
  signals.agreement = bare ? (signals.agreement ?? 'weak') : 'firm';
  return approving;
}

/** Slot names with no value: named for a change, part of what is agreed to, or not understood. */
function readLabels(scan: Scan, clause: Piece[], stance: Piece[], signals: Signals): void {
  const labels = clause.filter((piece) => piece.names && !piece.used && !stance.includes(piece));
  if (!labels.length || scan.situation.opening) return;
  // Beside a value a name is only its topic, but to name a boolean slot at all may be to set it.
  const flags = labels.filter(({ names }) => names!.some(({ kind }) => kind === 'boolean'));
  if (
    clause.some((piece) => piece.value) ||
    (flags.length && !clause.some((piece) => has(piece, 'change')))
  ) {
    signals.unread.push(...flags);
    return;
  }
  const alone = clause.every(
    (piece) => piece.names || has(piece, 'determiner', 'and', 'polite', 'no', 'contrast'),
  );
  const faulted = clause.some((piece) => has(piece, 'change', 'wrong', 'not'));
  if (faulted || (alone && scan.situation.awaiting !== 'nothing')) {
    for (const [at, { names }] of labels.entries()) {
      const joined =
        labels[at - 1]?.next === labels[at]!.from
          ? signals.named.at(-1)!.filter((slot) => names!.includes(slot))
          : [];
      if (joined.length) signals.named.splice(-1, 1, joined);
      else signals.named.push(names!);
    }
  } else if (!stance.some((piece) => !has(piece, 'yes')) && !clause.some((piece) => has(piece, 'action'))) {
    signals.unread.push(...labels);
  }
}

/** Adds what one clause says to the signals. */
export function readClause(scan: Scan, clause: Piece[], question: OpenQuestion, signals: Signals): void {
  const confirming = scan.situation.awaiting === 'confirmation';
  const ordered = confirming ? clause.filter((piece, at) => !piece.used && question.ordered(clause, at)) : [];
  // Asked whether to cancel, a bare "cancel" may mean the thing or the conversation.
  const twoWays = confirming
    ? clause.find((piece) => has(piece, 'cancel') && question.proposes(piece))
    : undefined;
  if (!twoWays) readCommand(clause, ordered, signals);
  else if (signals.agreement === 'firm' && !ordered.includes(twoWays)) ordered.push(twoWays);
  const stance = readStance(clause, ordered, signals);
  readLabels(scan, clause, stance, signals);

  const valued = clause.some((piece) => piece.value);
  for (const [at, piece] of clause.entries()) {
    if (piece.used || piece.names || stance.includes(piece)) continue;
    // An unknown emoji spoils no value, but may be a frown beside a "yes".
    const emoji = !piece.lists.size && /\p{Extended_Pictographic}/u.test(scan.tokens[piece.from]!.key);
    const qualifier = emoji ? 'deferral' : QUALIFIERS.find((list) => piece.lists.has(list));
    if (qualifier) signals.seen.add(qualifier);
    if (has(piece, 'no')) signals.acts.add('negate');
    else if (has(piece, 'greeting')) signals.acts.add('greeting');
    else if (has(piece, 'thanks', 'farewell')) signals.acts.add('thanks');
    else {
      // "I want" leads in to anything; "help" alone asks for something.
      const leadIn = has(piece, 'request') && piece.next > piece.from + 1;
      const neutral = leadIn || has(piece, ...SMALL, 'topic', 'action', 'proposal', 'yesNoQuestion');
      const aroundValue = valued && has(piece, 'aroundValues', 'fetch', 'suggestion', 'availability');
      const object =
        has(clause[at - 1], 'determiner') &&
        (ordered.length > 0 ||
          clause.some((word) => has(word, 'action', 'approval', 'yes') && word !== clause[0]) ||
          has(clause[0], 'action'));
      const echoed = (): boolean =>
        isUnknown(piece) && (valued ? question.mentions(piece) : object && question.proposes(piece));
      if (!qualifier && !neutral && !aroundValue && !echoed()) signals.unread.push(piece);
    }
  }
}
