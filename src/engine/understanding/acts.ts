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
  /** Slots named for a change. */
  named: Slot[];
  unread: Piece[];
}

const COMMANDS = ['cancel', 'restart', 'retry', 'repeat', 'skip', 'resume'] as const;
const QUALIFIERS: ActList[] = [
  'change',
  'correctionCue',
  'contrast',
  'condition',
  'hesitation',
  'farewell',
  'wrong',
];
const SMALL: ActList[] = ['filler', 'determiner', 'link', 'and', 'for', 'at', 'from', 'to', 'in', 'polite'];

/** Words that are harmless around a value or a "yes". */
function isNeutral(scan: Scan, piece: Piece): boolean {
  if (has(piece, ...SMALL, 'action', 'fetch', 'proposal', 'yesNoQuestion')) return true;
  // "I want" leads in to anything; "help" alone asks for something.
  return has(piece, 'request') && (piece.next > piece.from + 1 || scan.situation.opening);
}

export function splitClauses(pieces: Piece[]): Piece[][] {
  const clauses: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.mark || (has(piece, 'and', 'contrast') && !piece.used)) clauses.push([]);
    if (!piece.mark) clauses.at(-1)!.push(piece);
  }
  return clauses.filter((clause) => clause.length);
}

function readCommand(scan: Scan, clause: Piece[], ordered: Set<Piece>, signals: Signals): boolean {
  const word = clause.find((piece) => !piece.used && !ordered.has(piece) && has(piece, ...COMMANDS));
  if (!word) return false;
  const whole = clause.every(
    (piece) =>
      piece === word ||
      (!piece.value &&
        !piece.names &&
        (has(piece, ...SMALL, 'proposal', 'request') ||
          has(piece, 'no', 'yes', 'acknowledgement', 'correctionCue', 'thanks'))),
  );
  // "Cancel my booking" may be a request for another flow.
  const object = clause.some(
    (piece, at) =>
      has(clause[at - 1], 'determiner') &&
      has(piece, 'filler') &&
      !has(piece, 'polite') &&
      scan.tokens[piece.from]!.key.length > 5,
  );
  if (!whole || object) return false;
  signals.acts.add(COMMANDS.find((command) => word.lists.has(command))!);
  word.used = true;
  return true;
}

/** Adds what one clause says to the signals. */
export function readClause(scan: Scan, clause: Piece[], question: OpenQuestion, signals: Signals): void {
  const { awaiting } = scan.situation;
  const ordered = new Set(
    awaiting === 'confirmation'
      ? clause.filter((piece, at) => !piece.used && question.ordered(clause, at))
      : [],
  );
  const doubtful =
    awaiting === 'confirmation' &&
    clause.find((piece) => has(piece, 'cancel') && !ordered.has(piece) && question.proposes(piece));
  // Asked whether to cancel, a bare "cancel" may mean the thing or the conversation.
  if (doubtful) signals.unread.push(doubtful);
  else readCommand(scan, clause, ordered, signals);

  const free = clause.filter((piece) => !piece.used);
  const valued = clause.some((piece) => piece.value);
  const not = free.find((piece) => has(piece, 'not'));
  const approving = free.filter(
    (piece) => ordered.has(piece) || has(piece, 'yes', 'approval', 'acknowledgement'),
  );
  const faulted = free.some((piece) => has(piece, 'wrong')) || (not !== undefined && approving.length > 0);
  const changing = free.some((piece) => has(piece, 'change'));
  const labels = free.filter((piece) => piece.names && !ordered.has(piece));

  if (not) {
    const refuses = approving.length > 0 || free.every((piece) => has(piece, 'not', 'request', ...SMALL));
    const doubled = free.some((piece) => piece !== not && has(piece, 'not', 'wrong', 'change'));
    if (refuses && !doubled && !valued) signals.acts.add('negate');
    else signals.unread.push(not);
  } else if (faulted) signals.acts.add('negate');
  else if (approving.length && !valued && (!labels.length || ordered.size || has(approving[0], 'yes'))) {
    const bare =
      approving.every((piece) => has(piece, 'acknowledgement')) &&
      !clause.some(
        (piece) =>
          has(piece, 'link', 'itIs', 'determiner') ||
          (has(piece, 'filler') && clause.indexOf(piece) < clause.indexOf(approving[0]!)),
      );
    if (!bare || !signals.agreement) signals.agreement = bare ? 'weak' : 'firm';
  } else if (has(approving[0], 'yes') && valued) signals.agreement = 'firm';

  if (!valued && labels.length && !scan.situation.opening) {
    const alone = free.every(
      (piece) => piece.names || has(piece, 'determiner', 'and', 'polite', 'no', 'contrast'),
    );
    if (changing || faulted || (alone && awaiting !== 'nothing'))
      signals.named.push(...labels.flatMap((piece) => piece.names!));
    else if (!approving.length && !free.some((piece) => has(piece, 'action'))) signals.unread.push(...labels);
  }

  for (const [at, piece] of clause.entries()) {
    if (piece.used || piece === not || piece.names || approving.includes(piece)) continue;
    const qualifier = QUALIFIERS.find((list) => piece.lists.has(list));
    if (qualifier) signals.seen.add(qualifier);
    if (has(piece, 'no')) signals.acts.add('negate');
    else if (has(piece, 'greeting')) signals.acts.add('greeting');
    else if (has(piece, 'thanks', 'farewell')) signals.acts.add('thanks');
    else if (qualifier || (!piece.value && isNeutral(scan, piece))) continue;
    else if (!(
      isUnknown(piece) &&
      (valued || has(clause[at - 1], 'determiner')) &&
      question.mentions(piece)
    )) {
      signals.unread.push(piece);
    }
  }
}
