/** Decides whose value each mention is. */
import type { Slot } from '../form/slot.ts';
import type { Doubt } from '../reading.ts';
import { repeatsHeld } from './marks.ts';
import { wrongSort, type Mention } from './mentions.ts';
import type { Scan } from './scan.ts';

export interface Placement {
  /** For each slot, the mentions that went to it. */
  given: Map<Slot, Mention[]>;
  doubts: Doubt[];
  /** Mentions that no slot takes. */
  stray: Mention[];
}

/** Whether a bare value is likely enough a slot's. An id with no pattern takes anything, so it must resemble the one held. */
function plausible(scan: Scan, slot: Slot, mention: Mention): boolean {
  const { value } = mention.mark;
  const own = mention.fits.get(slot)!;
  if (own.kind === 'invalid' || (own.kind === 'picks' && own.ids.length === 0)) return false;
  const held = scan.held(slot);
  if (slot.kind === 'id' && !slot.schema.pattern && held !== undefined) {
    const outline = (text: string): string => text.replace(/\d/g, '9').replace(/\p{L}/gu, 'a');
    return outline(String(held)) === outline(mention.text);
  }
  if (value?.kind !== 'quantity' || mention.fits.size === 1) return true;
  if (slot.kind === 'time') return false;
  return !value.unit || slot.unit !== undefined || ![...mention.fits.keys()].some(({ unit }) => unit);
}

class Placer implements Placement {
  readonly given = new Map<Slot, Mention[]>();
  readonly doubts: Doubt[] = [];
  readonly stray: Mention[] = [];

  /** `editing`: the message asks for a change. */
  constructor(
    private readonly scan: Scan,
    private readonly editing: boolean,
  ) {}

  put(mention: Mention, slot: Slot): void {
    this.given.set(slot, [...(this.given.get(slot) ?? []), mention]);
  }

  isOpen = (slot: Slot): boolean => !this.given.has(slot);

  isEmpty = (slot: Slot): boolean => this.scan.held(slot) === undefined;

  doubt(mention: Mention, kind: 'range' | 'negated'): void {
    const all = [...mention.fits.keys()];
    const asked = all.filter((slot) => this.scan.asked.includes(slot));
    const held = all.filter((slot) => repeatsHeld(this.scan, slot, mention.fits.get(slot)!));
    const [slot, other] = [held, asked, all].find((slots) => slots.length > 0) ?? [];
    if (!slot) this.stray.push(mention);
    else this.doubts.push({ kind, ...(!other && { slot: slot.name }), text: mention.text });
  }

  /** Gives a value to the one slot among these that it fits, or to the likeliest, or asks. */
  choose(mention: Mention, slots: Slot[]): void {
    const { scan } = this;
    const likely = slots.filter((slot) => plausible(scan, slot, mention));
    const sure = mention.labelled || scan.asked.includes(slots[0]!);
    const [only] =
      likely.length === 1 ? likely : slots.length === 1 && (sure || slots[0]!.kind !== 'id') ? slots : [];
    if (only) return this.put(mention, only);
    const numeric = slots.filter(({ kind }) => kind === 'number');
    if (!likely.length && numeric.length === 1) return this.put(mention, numeric[0]!);
    const empty = likely.filter(this.isEmpty);
    if (
      empty.length > 0 &&
      mention.mark.value?.kind !== 'quantity' &&
      !(mention.mark.value && mention.mark.value.kind === 'code')
    ) {
      // A lone date most likely begins a stay, and a lone place is where one is going.
      const role = mention.mark.isText ? 'to' : 'from';
      mention.loose ||= empty.filter(({ textKind }) => textKind !== 'lastName').length > 1;
      return this.put(
        mention,
        scan.asked.find((slot) => empty.includes(slot)) ??
          empty.find((slot) => slot.role === role) ??
          empty[0]!,
      );
    }
    if (slots.length > 0 && slots.every((slot) => mention.fits.get(slot)!.kind === 'range'))
      return this.doubt(mention, 'range');
    const names = (likely.length ? likely : slots).map(({ name }) => name);
    if (names.length < 2 || scan.situation.opening) this.stray.push(mention);
    else this.doubts.push({ kind: 'unplaced', text: mention.text, slots: names });
  }

  /** Values with no label, as answers to the slots that were asked for. */
  answer(mentions: Mention[], all: Mention[]): void {
    const slots = this.scan.asked.filter(this.isOpen);
    const inOrder = mentions.map((each, at) => slots[at] && each.fits.get(slots[at])?.kind);
    const wrong = inOrder.filter((kind) => kind === 'invalid').length;
    // The first few answers count too, where the last of them cannot be meant for a later slot.
    const leading =
      mentions.length > 1 &&
      !wrong &&
      !slots.slice(mentions.length).some((slot) => mentions.at(-1)!.fits.get(slot)?.kind === 'value');
    if (inOrder.every(Boolean) && (leading || (slots.length === mentions.length && wrong <= 1)))
      return mentions.forEach((mention, at) => this.put(mention, slots[at]!));
    for (const mention of mentions) this.answerWith(mention, slots, all.length === 1);
  }

  private answerWith(mention: Mention, asked: Slot[], alone: boolean): void {
    const fitting = asked.filter((slot) => mention.fits.has(slot));
    const others = [...mention.fits.keys()].filter(
      (slot) => this.isOpen(slot) && this.isEmpty(slot) && !asked.includes(slot),
    );
    const free = fitting.filter(this.isOpen);
    // A second date or place is the other of a pair, and not a second try at the first.
    const spare = !free.length && mention.mark.value?.kind !== 'quantity' && others.length > 0;
    const takers = free.length > 0 || spare ? free : fitting;
    const likely = takers.filter((slot) => plausible(this.scan, slot, mention));
    // An id takes anything, so it would catch every number that is wrong for another slot.
    const catchAll =
      takers.length > 1 && likely.length === 1 && likely[0]!.kind === 'id' && !likely[0]!.schema.pattern;
    if (catchAll && likely[0] !== asked[0]) {
      this.doubts.push({ kind: 'unplaced', text: mention.text, slots: takers.map(({ name }) => name) });
    } else if (takers.length > 0) this.choose(mention, takers);
    else if (mention.mark.isHeld && !alone) return;
    else if (this.editing && mention.fits.size > 0) this.choose(mention, [...mention.fits.keys()]);
    else if (
      others.length > 0 &&
      (!alone || mention.mark.evident || mention.mark.isText || mention.lead < mention.mark.from)
    ) {
      mention.loose ||= alone && !mention.mark.evident && !mention.small.has('for');
      this.choose(mention, others);
    } else if (alone && this.scan.asked.length === 1 && asked[0]!.kind !== 'text' && !mention.mark.isText) {
      mention.fits = new Map([[asked[0]!, wrongSort(mention.mark, asked[0]!)]]);
      this.put(mention, asked[0]!);
    } else this.stray.push(mention);
  }

  /** Values with no label, where nothing was asked. */
  offer(mention: Mention): void {
    const { scan } = this;
    const slots = [...mention.fits.keys()].filter(this.isOpen);
    if (mention.mark.isHeld && !this.editing) return;
    if (!scan.situation.opening) return this.choose(mention, slots);
    // In a request, a bare number is an id only where it can be nothing else, and a wrong one is about something else.
    const likely = slots.filter((slot) => plausible(scan, slot, mention));
    const numeric = mention.mark.value?.kind === 'quantity' && slots.length > 1;
    const takers = likely.filter(
      ({ kind }) =>
        (kind !== 'id' || !numeric) && (kind !== 'time' || mention.mark.evident || mention.small.has('at')),
    );
    this.choose(
      mention,
      mention.mark.evident || (slots.length === 1 && slots[0]!.kind === 'number') ? slots : takers,
    );
  }
}

/**
 * "I want to visit York" may answer "From where?" or "Where to?". While both ends of a journey are open, a value is sure
 * of its end only by a label, by "from" or "to", or by standing in no sentence of its own.
 */
function mayBeOtherEnd(scan: Scan, slot: Slot, mention: Mention, isOpen: (slot: Slot) => boolean): boolean {
  const { directed, labelled, small, fits } = mention;
  if (!slot.role || directed || small.has(slot.role) || (labelled && fits.size === 1)) return false;
  const isOtherEnd = (other: Slot): boolean =>
    other.role !== undefined && other.role !== slot.role && other.kind === slot.kind && isOpen(other);
  if (!scan.form!.slots.some(isOtherEnd)) return false;
  if (scan.follows(mention.lead, 'wanting') && !scan.follows(mention.lead, 'selfFrame')) return false;
  if (mention.mark.isText && scan.follows(mention.lead, 'selfFrame')) return true;
  for (let at = mention.lead - 1; at >= 0 && !scan.isBreak(at) && !scan.markAt[at]; at--)
    if (scan.isContent(at) && !scan.label(at) && !scan.isTopic(at)) return true;
  return false;
}

/** `focus` holds the slots that the message names without a value; `editing` says that it asks for a change. */
export function place(scan: Scan, mentions: Mention[], focus: Slot[], editing: boolean): Placement {
  const { asked } = scan;
  const placer = new Placer(scan, editing);
  const bare: Mention[] = [];
  for (const mention of mentions) {
    const { stance, mark, fits, labelled, directed } = mention;
    const slots = [...fits.keys()];
    const wanted = slots.filter((slot) => asked.includes(slot));
    const [only] = slots.length === 1 ? slots : [];
    const welcome =
      only && (wanted.length || editing || directed || !asked.length || placer.isEmpty(only) || mark.isHeld);
    if (stance === 'range' || stance === 'negated') placer.doubt(mention, stance);
    else if (stance) continue;
    else if (labelled && only) placer.put(mention, only);
    else if ((mark.evident || directed) && welcome && plausible(scan, only, mention))
      placer.put(mention, only);
    else bare.push(mention);
  }

  const named = focus.filter((slot) => placer.isOpen(slot) && bare[0]?.fits.has(slot));
  if (bare.length === 1 && named.length > 0) placer.choose(bare[0]!, named);
  else if (asked.length > 0 && bare.length > 0) placer.answer(bare, mentions);
  else {
    for (const [at, mention] of bare.entries()) {
      // Of two dates or places in a row, the first is where one starts.
      const start = [...mention.fits.keys()].find((slot) => slot.role === 'from' && placer.isOpen(slot));
      const paired =
        start && mention.fits.size === 2 && bare.slice(at + 1).some(({ fits }) => fits.has(start));
      if (paired) placer.put(mention, start);
      else placer.offer(mention);
    }
  }
  const isOpen = (slot: Slot): boolean => placer.isOpen(slot) && placer.isEmpty(slot);
  for (const [slot, given] of placer.given)
    for (const mention of given) mention.loose ||= mayBeOtherEnd(scan, slot, mention, isOpen);
  return placer;
}
