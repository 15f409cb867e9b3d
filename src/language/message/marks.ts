/** Finds the stretches of a message that may be values, and what each comes to in the slots that could take it. */
import { isObject, sameJson, type Json } from '../../data/json.ts';
import { pickByName } from '../choices/by-name.ts';
import { pickByOrdinal, pickByValue } from '../choices/by-value.ts';
import type { OfferedList } from '../choices/options.ts';
import type { Slot } from '../form/slot.ts';
import type { Found } from '../grammar/phrases.ts';
import { shareOut } from '../text/share-out.ts';
import { suitsAt, type Suit } from '../text/suits.ts';
import { keyOf } from '../tokens.ts';
import { among, fit, type Fit } from '../values/fit.ts';
import { scanValue, type Value } from '../values/typed-values.ts';
import type { Scan } from './scan.ts';

export interface Mark {
  from: number;
  next: number;
  /** Set where it is a number, a date or the like. */
  value?: Value;
  /** Empty where no slot takes its sort. */
  fits: Map<Slot, Fit>;
  isText?: boolean;
  isAddress?: boolean;
  /** Its own words say which slot it is for, as a boolean's name and an author's pattern do. */
  named?: boolean;
  /** Its form or its frame says what it is, so it is more than a bare number or word. */
  evident: boolean;
  /** It repeats a value that the run holds. */
  isHeld?: boolean;
}

/** `suits` are the free-text slots that it may go to, which is settled once all runs are known. */
type Candidate = Omit<Mark, 'from'> & { suits?: Suit[] };

/** The list that a slot is chosen from: the one that was read for it, or its `enum`. */
export function listOf({ situation }: Scan, slot: Slot): OfferedList | undefined {
  return (
    situation.lists?.[slot.name] ??
    (slot.kind === 'choice' ? { options: slot.options, shown: [] } : undefined)
  );
}

export function repeatsHeld(scan: Scan, slot: Slot, given: Fit): boolean {
  const held = scan.held(slot);
  if (held === undefined) return false;
  if (given.kind === 'picks') return given.ids.includes(String(isObject(held) ? held.value : held));
  if (given.kind !== 'value') return false;
  if (typeof held === 'object' || slot.schema['x-verbatim']) return sameJson(held, given.value);
  return slot.kind === 'text'
    ? keyOf(String(held)) === keyOf(String(given.value))
    : String(held) === String(given.value);
}

/** Values that the author's `x-patterns` find, by the token at which each match starts. */
function patternMatches({ text, tokens, form }: Scan): Map<number, Candidate> {
  const matches = new Map<number, Candidate>();
  for (const slot of form?.slots ?? []) {
    for (const pattern of slot.patterns) {
      const matcher = pattern.matcher(text);
      const value = matcher.find() ? matcher.group(1) : null;
      if (!value) continue;
      const from = tokens.findIndex(({ end }) => end > matcher.start());
      const next = tokens.findLastIndex(({ start }) => start < matcher.end()) + 1;
      if (next > from)
        matches.set(from, {
          next,
          fits: new Map([[slot, among(slot, [value])]]),
          named: true,
          evident: true,
        });
    }
  }
  return matches;
}

function typedCandidate(scan: Scan, at: number, found: Found<Value>): Candidate {
  const { entry: value, next } = found;
  const text = scan.typed(at, next);
  const fits = new Map<Slot, Fit>();
  const picks: [Slot, Fit & { ids?: string[] }][] = [];
  const identifying = scan.follows(at, 'picking');
  for (const slot of scan.form?.slots ?? []) {
    const list = listOf(scan, slot);
    const unlisted = scan.situation.lists?.[slot.name] === null;
    const picked = list && pickByValue(scan, slot, list, found, at);
    if (picked) picks.push([slot, picked]);
    const own = list
      ? undefined
      : identifying && unlisted
        ? among(slot, [text])
        : fit(scan, slot, value, text);
    if (own && (unlisted || !identifying || !scan.situation.lists)) fits.set(slot, own);
  }
  const bare = value.kind === 'quantity' && !value.unit;
  const taken = [...fits.values()].some(({ kind }) => kind !== 'invalid');
  const sameSort = picks.some(([slot, { ids }]) => slot.kind === value.kind && ids?.length);
  for (const [slot, picked] of picks) {
    // Unasked, a list takes only what no other slot does, and a short number in a request is no attribute.
    const free =
      !taken &&
      picked.ids?.length !== 0 &&
      !(bare && text.length < 4 && !identifying) &&
      (!sameSort || slot.kind === value.kind);
    const labelled = scan.labelBefore(scan.is(at - 1, 'link') ? at - 1 : at)?.slots.includes(slot);
    if (
      scan.asked.includes(slot) ||
      labelled ||
      free ||
      (slot.kind === value.kind && scan.held(slot) !== undefined)
    )
      fits.set(slot, picked);
  }
  return { next, value, fits, evident: !bare && value.kind !== 'code' };
}

function choiceCandidates(scan: Scan, slot: Slot, at: number): Candidate[] {
  const list = listOf(scan, slot);
  if (!list) return [];
  const asked = scan.asked.includes(slot);
  // An enum is shown in the author's own words, so its order is only a guess.
  const unnumbered = asked && slot.kind === 'choice' && list.shown.length === 0;
  const shown = unnumbered ? list.options.map(({ id }) => id) : list.shown;
  const placed = asked && shown.length > 0 ? pickByOrdinal(scan, { ...list, shown }, at) : undefined;
  if (placed) placed.entry.loose = unnumbered;
  return [placed, pickByName(scan, slot, list, at)].flatMap((found) =>
    found ? [{ next: found.next, fits: new Map([[slot, found.entry]]), evident: true }] : [],
  );
}

/** "With breakfast" and "breakfast: no" for a boolean slot, and "no children" for a count. */
function namedCandidate(scan: Scan, at: number): Candidate | undefined {
  const nought = scan.meaning('nought', at);
  const counts = (slot: Slot): boolean => slot.kind === 'number' && slot.accept(0).ok;
  if (nought) {
    const { entry: slots, next } = scan.label(nought.next) ?? {
      entry:
        scan.tokens.length <= 2 && scan.asked.length === 1 && scan.isBreak(nought.next) ? scan.asked : [],
      next: nought.next,
    };
    const [slot] = slots.filter(
      (one) => counts(one) && (scan.asked.includes(one) || !scan.starts(next, 'link')),
    );
    const valued = scan.tokens[next] && scanValue(scan, next);
    return slot && !valued && (slot.required || next > nought.next || !scan.starts(at, 'skip'))
      ? { next, fits: new Map([[slot, among(slot, [0])]]), named: true, evident: true }
      : undefined;
  }
  const label = scan.label(at);
  const [slot] = label?.entry.length === 1 && label.entry[0]!.kind === 'boolean' ? label.entry : [];
  if (!slot) return undefined;
  const answerAt = scan.after('link', label!.next) || label!.next;
  const [yes, no] = [scan.after('yes', answerAt), scan.after('no', answerAt)];
  const lead = scan.is(at - 1, 'determiner') ? at - 1 : at;
  const stated = yes || no || scan.follows(lead, 'with', 'without') || scan.asked.includes(slot);
  // "Change the breakfast" names the slot, and gives it no value.
  if (!stated && (scan.follows(lead, 'change') || scan.situation.awaiting === 'change')) return undefined;
  const value = !no && !scan.follows(lead, 'without');
  return {
    next: yes || no || label!.next,
    fits: new Map([[slot, among(slot, [value], !stated)]]),
    named: true,
    evident: true,
  };
}

function markAt(scan: Scan, at: number): Candidate | undefined {
  const found = scanValue(scan, at);
  const typed = found && typedCandidate(scan, at, found);
  if (!scan.form) return typed;
  const chosen = scan.form.slots.flatMap((slot) => choiceCandidates(scan, slot, at));
  const suits = suitsAt(scan, at);
  const [text] = suits;
  const named = namedCandidate(scan, at);
  const next = Math.max(
    typed?.next ?? 0,
    text?.next ?? 0,
    named?.next ?? 0,
    ...chosen.map((one) => one.next),
  );
  const labelEnd = scan.label(at)?.next ?? 0;
  if (next === 0 || labelEnd > next) return undefined;
  if (named?.next === next) return named;

  const mark: Candidate = typed?.next === next ? typed : { next, fits: new Map(), evident: true };
  for (const [slot, picked] of chosen.flatMap((one) => (one.next === next ? [...one.fits] : []))) {
    const byValue = mark.fits.get(slot);
    // A bare number has been weighed as a place and as a label already.
    const weighed = mark.value?.kind === 'quantity' && !mark.value.unit;
    const unsettled =
      !byValue ||
      (byValue.kind === 'picks' && byValue.ids.length === 0) ||
      !mark.value ||
      picked.kind === 'either';
    if (
      !weighed &&
      unsettled &&
      !(mark.value && byValue && picked.kind === 'picks' && picked.ids.length === 0)
    )
      mark.fits.set(slot, picked);
  }
  const open = mark.value ? mark.value.kind === 'code' : mark.fits.size === 0 && labelEnd < next;
  if (text?.next === next && open) return Object.assign(mark, { suits, isAddress: text.isAddress });
  return mark.value || mark.fits.size > 0 ? mark : undefined;
}

/** The longest candidate wins at each place, from left to right. */
export function findMarks(scan: Scan): Mark[] {
  const marks: Mark[] = [];
  const runs = new Map<Mark, Suit[]>();
  const matches = patternMatches(scan);
  for (let at = 0; at < scan.tokens.length;) {
    const { kind } = scan.tokens[at]!;
    const candidate = matches.get(at) ?? (kind === 'stop' || kind === 'comma' ? undefined : markAt(scan, at));
    if (!candidate) {
      at = scan.label(at)?.next ?? at + 1;
      continue;
    }
    const mark: Mark = Object.assign(candidate, { from: at });
    if (candidate.suits) runs.set(mark, candidate.suits);
    marks.push(mark);
    for (; at < mark.next; at++) scan.markAt[at] = mark;
  }
  if (runs.size > 0) shareOut(scan, runs);
  for (const mark of marks) {
    mark.isHeld = [...mark.fits].some(([slot, given]) => repeatsHeld(scan, slot, given));
    if (!mark.value && mark.fits.size === 0) scan.markAt.fill(undefined, mark.from, mark.next);
  }
  scan.forgetMatches();
  return marks.filter(({ from }) => scan.markAt[from]);
}

/** Every value that a fit may stand for. */
export function readingsOf(given: Fit): Json[] {
  return given.kind === 'value'
    ? [given.value]
    : given.kind === 'ambiguous'
      ? given.readings
      : given.kind === 'picks'
        ? given.ids
        : [];
}
