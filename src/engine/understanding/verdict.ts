import { COMMANDS, type Signals } from './clauses.ts';
import { fit } from './fit.ts';
import { has, type Piece } from './pieces.ts';
import { repeatsHeld } from './placement.ts';
import { castsDoubt, offersChange, type Passage } from './questions.ts';
import { typed, type Scan } from './scan.ts';

/** A message whose parts have been read, and remain to be weighed against each other. */
export interface Parts {
  spoken: Passage[];
  asides: Passage[];
  /** It offers a new value, valid or not, or names a slot to change. */
  gives: boolean;
  /** It touches a value that is held, or asks for a change without saying which. */
  edits: boolean;
}

function restates(scan: Scan, piece: Piece): boolean {
  const text = typed(scan, piece.from, piece.next);
  return (scan.form?.slots ?? []).some((slot) => {
    const result = fit(scan, slot, piece.value!, text);
    return result?.kind === 'value' && repeatsHeld(scan, slot, result.value);
  });
}

/** Whether the message breaks off, as "yes and" and "yes..." do, or asks, as "yes?" does. */
function trailsOff({ spoken, asides }: Parts): boolean {
  const pieces = spoken.at(-1)?.pieces ?? [];
  const open =
    has(pieces.at(-1), 'and', 'for', 'at', 'from', 'to', 'infinitive') && !has(pieces.at(-2), 'determiner');
  return (open && !asides.length) || spoken.some(({ ending }) => /\?|\.\./.test(ending));
}

/** Adds `affirm` to a message that agrees, where nothing else in it tells against that. False where it is unclear. */
function weighAgreement(scan: Scan, parts: Parts, { acts, seen, agreement, unread }: Signals): boolean {
  const weak = agreement === 'weak';
  if (COMMANDS.some((command) => acts.has(command))) return weak || !(acts.has('cancel') || acts.has('skip'));
  if (acts.has('edit')) return true;
  if (acts.has('negate')) return weak || seen.has('contrast');
  if (seen.has('contrast')) acts.add('conditional');
  // "Ok, what does it cost?" takes note, and agrees to nothing yet.
  if (acts.has('conditional') || (weak && (parts.asides.length > 0 || seen.has('farewell')))) return true;
  if (trailsOff(parts) || seen.has('change') || seen.has('correctionCue') || seen.has('deferral'))
    return false;
  if (parts.asides.some((aside) => castsDoubt(scan, aside))) return false;
  if (!unread.length) acts.add('affirm');
  return true;
}

/** Completes the acts. False where the parts of the message contradict each other or leave its sense open. */
export function weigh(scan: Scan, parts: Parts, signals: Signals): boolean {
  const { acts, seen } = signals;
  const { asides, gives } = parts;
  if (parts.edits) acts.add('edit');
  const decisive =
    gives || acts.has('negate') || acts.has('edit') || COMMANDS.some((command) => acts.has(command));
  if (seen.has('condition') || (seen.has('hesitation') && !decisive)) acts.add('conditional');
  if (asides.length) acts.add('question');

  if (decisive && seen.has('condition')) return false;
  if (gives && (acts.has('cancel') || acts.has('restart'))) return false;
  // Beside a yes, a no or a change, a question may be how the next change is put.
  const answers = decisive || signals.agreement !== undefined || seen.has('correctionCue');
  if (answers && asides.some((aside) => offersChange(scan, aside, (piece) => restates(scan, piece))))
    return false;
  return gives || !signals.agreement || weighAgreement(scan, parts, signals);
}
