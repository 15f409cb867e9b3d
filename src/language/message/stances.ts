/** Finds the values that a message does not mean as they stand: denied, excepted, offset, bounded or replaced. */
import type { Slot } from '../form/slot.ts';
import { isDuration } from '../values/units.ts';
import { repeatsHeld } from './marks.ts';
import { narrow, type Mention } from './mentions.ts';
import type { Phrase } from './parse.ts';
import type { Scan } from './scan.ts';

/** The clause around a place in the message. Words within a value end none. */
export function clauseAround(scan: Scan, at: number): [from: number, next: number] {
  const divides = (index: number): boolean =>
    !scan.markAt[index] &&
    scan.key(index) !== ':' &&
    (scan.isBreak(index) ||
      (scan.is(index, 'and', 'contrast', 'conjunction') && !scan.follows(index + 1, 'exception')));
  let [from, next] = [at, at];
  while (from > 0 && !divides(from - 1)) from--;
  while (next < scan.tokens.length && !divides(next)) next++;
  return [from, next];
}

/** Whether anything in its clause rules the value out. A word that stands right before another value is that one's. */
function isRuledOut(scan: Scan, mention: Mention, all: Mention[]): boolean {
  const [from, next] = clauseAround(scan, mention.mark.from);
  for (let at = from; at < next; at++) {
    if (scan.markAt[at] || !scan.lexicon.vocabulary.has(scan.key(at))) continue;
    const harmless = scan.after('harmless', at);
    if (harmless) at = harmless - 1;
    else if (
      (scan.starts(at, 'objection') ||
        (mention.mark.value && !mention.labelled && scan.starts(at, 'background'))) &&
      !scan.isTopic(at) &&
      !scan.label(at)
    )
      return true;
    else {
      const denial = scan.after('not', at);
      const end = denial || scan.after('exception', at) || scan.after('insteadOf', at);
      const target = all.find(({ lead, mark }) => lead <= end && end <= mark.from && end > 0);
      if (end && (target ? target === mention : at < mention.mark.from || denial)) return true;
    }
  }
  return false;
}

function isOffset(scan: Scan, { mark, lead }: Mention): boolean {
  if (!mark.value) return false;
  const start = scan.is(mark.from - 1, 'determiner') ? mark.from - 1 : mark.from;
  const before = [start, lead]
    .map((next) => scan.before('offset', next))
    .some((from) => from >= 0 && !scan.label(from));
  const holiday =
    mark.value.kind === 'date' && mark.value.lacks === 'week' && scan.follows(mark.from, 'holiday');
  const after = scan.label(mark.next)?.next ?? mark.next;
  return (
    before || holiday || [mark.next, after].some((at) => !scan.markAt[at] && scan.starts(at, 'offsetAfter'))
  );
}

/** Whether the word beside it may be the rest of it: "Rent boat", "5 bushels" or "dana smith@example.com". */
function isFragment(scan: Scan, { mark: { from, next, value }, fits }: Mention): boolean {
  const { familiarity, isInflected } = scan.lexicon.wordForms;
  if (value?.kind === 'email') {
    const at = scan.key(from - 1) === '.' ? from - 2 : from - 1;
    return (
      !scan.markAt[at] &&
      !scan.label(at) &&
      (scan.key(at).length === 1 ? at < from - 1 : scan.isNew(at) && !familiarity(scan.key(at)))
    );
  }
  const slots = [...fits.keys()];
  const listed = !value && slots.some(({ name }) => scan.situation.lists?.[name]);
  const measured =
    value?.kind === 'quantity' &&
    !value.unit &&
    slots.length > 0 &&
    slots.every(({ unit }) => unit && unit !== 'person' && unit !== 'child');
  const closes = scan.isBreak(next + 1) || scan.starts(next + 1, 'polite', 'preposition');
  return (
    (listed || (measured && closes)) &&
    scan.isNew(next) &&
    !scan.markAt[next] &&
    !scan.label(next) &&
    !isInflected(scan.key(next))
  );
}

function ownStance(scan: Scan, mention: Mention, all: Mention[]): Mention['stance'] {
  const { mark, small, lead, fits } = mention;
  if (isOffset(scan, mention) || isFragment(scan, mention)) return 'refused';
  const denied =
    scan.follows(lead, 'rejecting') ||
    (small.has('without') && !mark.named && !mark.value && (lead === mark.from - 1 || !scan.is(lead, 'no')));
  if (denied && mention.parsed) return 'negated';
  if (denied || isRuledOut(scan, mention, all)) {
    const [[slot, own] = []] = fits;
    if (slot?.kind !== 'boolean' || own?.kind !== 'value' || !own.value) return 'refused';
    mention.fits = new Map([[slot, { kind: 'value', value: false, loose: true }]]);
    return undefined;
  }
  // "No 3 people" may be a correction that lacks its comma.
  mention.loose ||= small.has('without') && !mark.named && !scan.is(lead, 'no');
  const bound = [mark.from, lead, lead + 1]
    .map((next) => (next <= mark.from ? scan.before('bound', next) : -1))
    .find((from) => from >= 0);
  if (bound === undefined || mark.isText || mark.value?.kind === 'email' || mention.directed)
    return undefined;
  // "Over 3 years" is most likely the time that an amount is spread over, and surely so after that amount.
  if (!scan.is(bound, 'spread') || mark.value?.kind !== 'quantity' || !isDuration(mark.value.unit)) {
    mention.text = scan.typed(bound, mark.next);
    return 'range';
  }
  mention.loose ||= !all.some(
    (other) =>
      other.mark.value?.kind === 'quantity' && other.mark.next <= bound && other.mark.next >= bound - 2,
  );
  return undefined;
}

const slotsOf = ({ fits }: Mention): Slot[] => [...fits.keys()];
const holders = (scan: Scan, { fits }: Mention): Slot[] =>
  [...fits].filter(([slot, own]) => repeatsHeld(scan, slot, own)).map(([slot]) => slot);

/** Makes `mention` the value that takes the place of `old`, if some slot takes both. */
function replaces(scan: Scan, mention: Mention, old: Mention): boolean {
  const held = holders(scan, old);
  const slots = held.length > 0 ? held : slotsOf(old);
  if (mention.stance || !narrow(mention, (slot) => slots.includes(slot))) return false;
  mention.labelled ||= old.labelled || held.length > 0;
  mention.directed ||= old.directed;
  old.stance = 'old';
  return true;
}

/** Two values with one word between them: "3 to 4", "Monday or Friday", "from 24 to 36", "not 24 but 36". */
function relate(scan: Scan, first: Mention, second: Mention, phrases: Phrase[]): void {
  const joint = scan.label(first.mark.next)?.next ?? first.mark.next;
  const adjacent = second.lead <= joint + 1;
  const between = phrases.filter(({ from, next }) => from >= first.mark.next && next <= second.mark.from);
  const corrects =
    between.some(({ kind }) => kind === 'no' || kind === 'correctionCue' || kind === 'refusal') ||
    (second.small.has('without') && adjacent);
  if (
    first.stance === 'negated'
      ? !scan.is(joint, 'or', 'not') && replaces(scan, second, first)
      : second.stance === 'negated' && replaces(scan, first, second)
  )
    return;
  if (
    corrects &&
    !first.stance &&
    (!second.labelled || slotsOf(second).length === 1) &&
    replaces(scan, second, first)
  )
    return;
  if (!adjacent) return;
  if (first.stance && first.stance !== 'old' && scan.is(joint, 'or', 'and', 'not') && !second.labelled) {
    second.stance = first.stance === 'range' ? 'old' : first.stance;
    if (first.stance === 'range')
      first.text += scan.text.slice(
        scan.tokens[first.mark.next - 1]!.end,
        scan.tokens[second.mark.next - 1]!.end,
      );
    return;
  }
  const alike = first.mark.value
    ? first.mark.value.kind === second.mark.value?.kind || first.mark.value.kind === 'quantity'
    : slotsOf(first).some((slot) => second.fits.has(slot));
  const spans =
    first.mark.value !== undefined &&
    first.mark.value.kind !== 'code' &&
    second.mark.value !== undefined &&
    scan.is(joint, 'to', 'until', 'dash') &&
    !slotsOf(second).some(({ role }) => role === 'to');
  if (!alike || first.stance || !(spans || scan.is(joint, 'or'))) return;
  const changed =
    spans &&
    first.small.has('from') &&
    (holders(scan, first).length > 0 ||
      scan.tokens.some((_, at) => at < first.lead && scan.starts(at, 'change')));
  if (changed && replaces(scan, second, first)) return;
  if (spans && !first.labelled && first.mark.evident && !slotsOf(first).some((slot) => second.fits.has(slot)))
    return;
  first.stance = 'range';
  first.text = scan.typed(first.mark.from, second.mark.next);
  if (!first.labelled) first.fits = second.fits;
  second.stance = 'old';
}

export function setStances(scan: Scan, mentions: Mention[], phrases: Phrase[]): void {
  for (const mention of mentions) mention.stance = ownStance(scan, mention, mentions);
  for (const [at, mention] of mentions.entries())
    if (at > 0) relate(scan, mentions[at - 1]!, mention, phrases);
  // "Friday? No." and "Friday, that doesn't work" take the value back.
  const last = mentions.at(-1);
  const takenBack =
    last &&
    !last.stance &&
    phrases.some(
      ({ kind, from, next }) =>
        from >= last.mark.next &&
        (kind === 'no' || kind === 'refusal') &&
        (scan.isBreak(next) || scan.starts(next, 'thanks', 'correctionCue', 'polite')),
    );
  if (takenBack) last.stance = 'refused';
}
