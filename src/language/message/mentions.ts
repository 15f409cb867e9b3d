/** A value together with what the words beside it say about whose it is. */
import type { Slot } from '../form/slot.ts';
import type { PhraseList } from '../locale.ts';
import { among, invalid, type Fit } from '../values/fit.ts';
import type { Mark } from './marks.ts';
import type { Scan } from './scan.ts';

export interface Mention {
  mark: Mark;
  text: string;
  /** What it comes to in each slot that takes its sort, narrowed by any label or role word. */
  fits: Map<Slot, Fit>;
  /** Where the small words and the label that lead up to it begin. */
  lead: number;
  /** The lists of those small words. */
  small: Set<PhraseList>;
  labelled: boolean;
  /** "From" or "to" has picked its slot. */
  directed: boolean;
  /** It is part of a statement that the grammar knows. */
  parsed: boolean;
  /** Something about it is only likely. */
  loose: boolean;
  /** `old` is a value that a later one replaces, and `refused` is one that the words around it rule out. */
  stance?: 'negated' | 'old' | 'range' | 'refused';
}

/** Of two that cover the same words, the earlier counts. */
const SMALL = [
  'determiner',
  'until',
  'from',
  'to',
  'for',
  'at',
  'of',
  'in',
  'without',
  'link',
  'hedge',
  'adverb',
  'position',
  'picking',
  'naming',
  'preposition',
] as const;
const MAX_SMALL_PHRASES = 4;
/** How far back a slot's name still colours a value. */
const LABEL_REACH = 12;

export function narrow(mention: Mention, keep: (slot: Slot) => boolean): boolean {
  const kept = [...mention.fits].filter(([slot]) => keep(slot));
  if (kept.length) mention.fits = new Map(kept);
  return kept.length > 0;
}

/** Walks back over small words, and gives where they begin. */
function smallWordsBefore(scan: Scan, next: number, small: Set<PhraseList>): number {
  let lead = next;
  for (let count = 0; count < MAX_SMALL_PHRASES && lead > 0; count++) {
    if (
      scan.markAt[lead - 1] ||
      !scan.lexicon.vocabulary.has(scan.key(lead - 1)) ||
      scan.labelBefore(lead) ||
      scan.follows(lead, 'insteadOf')
    )
      break;
    let best: [PhraseList, number] | undefined;
    for (const list of SMALL) {
      const from = scan.before(list, lead);
      if (from >= 0 && from < (best?.[1] ?? lead)) best = [list, from];
    }
    if (!best) break;
    small.add(best[0]);
    lead = best[1];
  }
  return lead;
}

/** The slots that a run of labels means together, as "return" and "date" do, and where it begins. */
function labelsBefore(scan: Scan, next: number): { slots: Slot[]; from: number } | undefined {
  const last = scan.labelBefore(next);
  const earlier = last && labelsBefore(scan, scan.is(last.from - 1, 'of') ? last.from - 1 : last.from);
  const both = earlier?.slots.filter((slot) => last!.slots.includes(slot)) ?? [];
  return both.length > 0 ? { slots: both, from: earlier!.from } : last;
}

/** "2 rooms" and "1234 is my id", but not the label in "1234 amount 500", which has its own value. */
function labelAfter(scan: Scan, mention: Mention, hasOwn: boolean): number | undefined {
  const { value, next } = mention.mark;
  const copula = scan.after('is', next);
  const at =
    value?.kind === 'quantity' && value.unitAt
      ? value.unitAt
      : copula && scan.is(copula, 'determiner')
        ? copula + 1
        : next;
  const label = at >= next && scan.markAt[at] ? undefined : scan.label(at);
  if (!label) return undefined;
  const following = label.next > next ? scan.markAt[scan.after('link', label.next) || label.next] : undefined;
  const counted =
    !hasOwn && following && scan.label(following.next) && !scan.markAt[scan.label(following.next)!.next];
  const owned = following && label.entry.some((slot) => following.fits.has(slot)) && !counted;
  if (owned || (hasOwn && at >= next)) return undefined;
  // "My 2 orders" gives no order number.
  if (at === next && mention.text.length < 3 && label.entry.every(({ kind }) => kind === 'id'))
    mention.fits = new Map();
  mention.labelled = narrow(mention, (slot) => label.entry.includes(slot));
  if (mention.labelled && value?.kind === 'quantity' && at < next)
    mention.fits = new Map([...mention.fits].map(([slot, own]) => [slot, { ...own, loose: false }]));
  return mention.labelled ? label.next : undefined;
}

function bindLabel(scan: Scan, mention: Mention, slots: Slot[]): void {
  const { small, mark, text } = mention;
  const bare = mark.value?.kind === 'quantity' && !mark.value.unit;
  // "A room for 2" counts people, and not rooms.
  if (
    bare &&
    small.has('for') &&
    slots.every(
      (slot) =>
        slot.kind === 'number' &&
        slot.unit !== 'person' &&
        slot.unit !== 'money' &&
        !/^[A-Z]/.test(slot.unit ?? ''),
    )
  ) {
    if (!narrow(mention, (slot) => !slots.includes(slot))) mention.loose = true;
    return;
  }
  if (
    bare &&
    small.has('at') &&
    narrow(mention, ({ kind }) => kind === 'time') &&
    !slots.some(({ kind }) => kind === 'time')
  )
    return;
  mention.labelled = narrow(mention, (slot) => slots.includes(slot));
  const tight = [...small].every((list) => list === 'link' || list === 'to' || list === 'of');
  const [slot] = slots;
  if (mention.labelled || !tight || slots.length > 1 || mark.isText) return;
  if (slot!.kind === 'text' && mark.value && !mark.evident)
    mention.fits = new Map([[slot!, among(slot!, [text])]]);
  else if (slot!.kind !== 'text' && (small.has('link') || !mark.evident || !scan.situation.opening))
    mention.fits = new Map([[slot!, wrongSort(mark, slot!)]]);
  else return;
  mention.labelled = true;
}

/** Why a slot cannot take a value that is not of its sort. */
export function wrongSort({ value }: Mark, slot: Slot): Fit {
  const measured =
    value?.kind === 'quantity' &&
    value.unit &&
    slot.kind === 'number' &&
    slot.unit &&
    slot.takes.wording !== 'expectMoney';
  const [declared] = [slot.schema['x-unit'] ?? slot.schema.unit ?? `${slot.unit}s`].flat();
  return invalid(
    measured && slot.unit !== 'person' ? { wording: 'expectUnit', values: { unit: declared! } } : slot.takes,
  );
}

function bindRole(scan: Scan, mention: Mention): void {
  const { small, mark, lead } = mention;
  const bare = mark.value?.kind === 'quantity' && !mark.value.unit;
  if (bare && !mention.labelled) {
    if (small.has('at')) narrow(mention, ({ kind }) => kind === 'time');
    else if (small.has('for') && narrow(mention, ({ unit }) => unit === 'person')) mark.evident = true;
    else if (small.has('of') || small.has('for') || scan.follows(lead, 'action'))
      narrow(mention, ({ kind }) => kind === 'number');
  }
  const role = small.has('from') ? 'from' : small.has('to') || small.has('until') ? 'to' : undefined;
  if (!role || (mention.labelled && mention.fits.size === 1 && !small.has('until'))) return;
  // In "change it to X" the word marks no direction.
  const changes = [0, 1, 2, 3].some((back) => scan.follows(lead - back, 'change')) && !scan.markAt[lead - 1];
  if (role === 'to' && changes && !small.has('until')) return;
  if (narrow(mention, (slot) => slot.role === role)) mention.directed = true;
  else if (small.has('until')) mention.loose = true;
  // Whoever it is from is not who it is for.
  else if (role === 'from' && [...mention.fits.keys()].every((slot) => slot.role)) mention.fits = new Map();
  else if ([...mention.fits.keys()].some((slot) => slot.role) && !narrow(mention, (slot) => !slot.role))
    mention.loose = true;
}

/** "Pick it up in Leeds at ten": a slot's name earlier in the clause says which of several slots is meant. */
function leanOnEarlierLabel(scan: Scan, mention: Mention): void {
  for (let at = mention.lead; at > Math.max(0, mention.lead - LABEL_REACH); at--) {
    if (scan.tokens[at - 1]!.kind === 'stop' || scan.is(at - 1, 'and', 'contrast')) return;
    const slots = scan.labelBefore(at)?.slots.filter((slot) => slot.role && mention.fits.has(slot));
    if (slots?.length === 1) return void (mention.directed = narrow(mention, (slot) => slot === slots[0]));
  }
}

/** `taken` is where the last label that belongs to an earlier value ends. */
export function mentionsOf(scan: Scan, marks: Mark[], isParsed: (mark: Mark) => boolean): Mention[] {
  let taken = 0;
  return marks.map((mark) => {
    const small = new Set<PhraseList>();
    const lead = smallWordsBefore(scan, mark.from, small);
    const text = scan.typed(mark.from, mark.next);
    const mention: Mention = {
      mark,
      text,
      fits: mark.fits,
      lead,
      small,
      labelled: mark.named === true,
      directed: false,
      parsed: isParsed(mark),
      loose: false,
    };
    const label = lead > taken ? labelsBefore(scan, lead) : undefined;
    if (!mark.named) {
      const hasOwn =
        label !== undefined &&
        small.size < 2 &&
        !small.has('for') &&
        label.slots.some((slot) => mark.fits.has(slot));
      // In "amount 24 months" the two labels disagree, and the first is answered.
      const clashes =
        label?.slots.length === 1 &&
        small.size === 0 &&
        mark.value?.kind === 'quantity' &&
        mark.value.unit !== undefined &&
        label.slots[0]!.kind === 'number' &&
        !hasOwn;
      if (!clashes) taken = labelAfter(scan, mention, hasOwn) ?? taken;
      if (label && !mention.labelled) bindLabel(scan, mention, label.slots);
      if (label && mention.labelled)
        mention.lead = smallWordsBefore(scan, label.from, mention.fits.size > 1 ? small : new Set());
      bindRole(scan, mention);
      if (mention.fits.size > 1 && !mention.directed) leanOnEarlierLabel(scan, mention);
    }
    return mention;
  });
}
