/** What the phrases of a message, other than its values, come to. */
import type { Slot } from '../form/slot.ts';
import type { Act } from '../reading.ts';
import { APPROVING, cancelsEitherWay, isYes } from './agreement.ts';
import { COMMANDS, type Phrase, type PhraseKind } from './parse.ts';
import { unsettles } from './questions.ts';
import type { Scan } from './scan.ts';

const ACT_OF: Partial<Record<PhraseKind, Act>> = {
  no: 'negate',
  refusal: 'negate',
  greeting: 'greeting',
  thanks: 'thanks',
  farewell: 'farewell',
  question: 'question',
  changeRequest: 'edit',
  ...Object.fromEntries(COMMANDS.map((command) => [command, command])),
};

export const hasKind = (phrases: Phrase[], ...kinds: PhraseKind[]): boolean =>
  phrases.some(({ kind }) => kinds.includes(kind));

/** Whether a phrase of the list starts at any word that is no value and in no question. */
function says(scan: Scan, phrases: Phrase[], list: 'change' | 'condition'): boolean {
  return phrases.some(({ kind, from, next }) => {
    if (kind !== 'unread' && kind !== 'statement') return false;
    for (let at = from; at < next; at++)
      if (!scan.markAt[at] && scan.starts(at, list) && !scan.starts(at, 'polite')) return true;
    return false;
  });
}

export function asksForChange(scan: Scan, phrases: Phrase[]): boolean {
  return hasKind(phrases, 'changeRequest', 'correctionCue', 'no', 'refusal') || says(scan, phrases, 'change');
}

/** For each name that the message gives without a value, the slots that it may mean. */
export function slotsNamed(scan: Scan, phrases: Phrase[]): Slot[][] {
  const named: Slot[][] = [];
  for (const { kind, from, next } of phrases) {
    if (kind !== 'changeRequest' && kind !== 'slotName') continue;
    let slots: Slot[] = [];
    for (let at = from; at < next; at++) {
      const label = scan.label(at);
      const both = slots.filter((slot) => label?.entry.includes(slot));
      if (label) [slots, at] = [both.length > 0 ? both : label.entry, label.next - 1];
    }
    if (slots.length > 0) named.push(slots);
  }
  return named;
}

/** `gives`: the message offers a new value, valid or not. `mixed` says that its phrases do not go together. */
export function actsOf(scan: Scan, phrases: Phrase[], gives: boolean): { acts: Set<Act>; mixed: boolean } {
  const acts = new Set(phrases.flatMap(({ kind }) => ACT_OF[kind] ?? []));
  const { awaiting } = scan.situation;
  // A yes to a check may bring further values, and one to a yes-or-no question is itself a value.
  const open =
    awaiting === 'check' || (awaiting === 'slots' && scan.asked.some(({ kind }) => kind === 'boolean'));
  if (
    (open || !gives) &&
    isYes(scan, phrases, open ? ['statement'] : []) &&
    !(open && says(scan, phrases, 'change'))
  ) {
    acts.delete('cancel');
    return { acts: acts.add('affirm'), mixed: false };
  }
  if (phrases.some((phrase) => cancelsEitherWay(scan, phrase)) && !acts.has('negate')) {
    acts.delete('cancel');
    acts.add('cancelWhich');
  }
  if (!gives && says(scan, phrases, 'change')) acts.add('edit');
  const commands = COMMANDS.filter((command) => acts.has(command));
  const decisive = gives || commands.length > 0 || acts.has('negate') || acts.has('edit');
  const approves = hasKind(phrases, ...APPROVING, 'otherOrder');
  const hedges = hasKind(phrases, 'hesitation') || (approves && hasKind(phrases, 'contrast'));
  if (says(scan, phrases, 'condition') || (hedges && !decisive)) acts.add('conditional');
  else if (approves && !decisive) acts.add('nearYes');

  const firm = hasKind(phrases, 'yes', 'goAhead', 'verdict', 'proposedOrder');
  const leaves = acts.has('cancel') || acts.has('restart') || acts.has('skip');
  const contradicts =
    firm &&
    !gives &&
    (acts.has('cancel') ||
      acts.has('skip') ||
      (acts.has('negate') && !hasKind(phrases, 'contrast') && !acts.has('edit')));
  const unsettled =
    (decisive || hasKind(phrases, 'correctionCue')) &&
    phrases.some((phrase) => phrase.kind === 'question' && unsettles(scan, phrase));
  const unclear =
    acts.has('nearYes') &&
    !acts.has('question') &&
    !acts.has('cancelWhich') &&
    !acts.has('farewell') &&
    awaiting === 'confirmation';
  return { acts, mixed: (gives && leaves) || contradicts || unsettled || unclear };
}
