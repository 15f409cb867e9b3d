import { sameJson, type Json, type JsonObject } from '../../data/json.ts';
import { heldValue, takesText, type Fit } from './fit.ts';
import type { Mention } from './mentions.ts';
import type { Doubt } from './reading.ts';
import type { Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { keyOf } from './tokens.ts';

export interface Placement {
  /** Every valid value, those that repeat what is held included. */
  values: JsonObject;
  doubts: Doubt[];
  /** Slots that the message gave something for, valid or not. */
  touched: Set<Slot>;
}

export function repeatsHeld(scan: Scan, slot: Slot, value: Json): boolean {
  const held = heldValue(scan, slot);
  if (held === undefined) return false;
  if (typeof held === 'object' || slot.schema['x-verbatim']) return sameJson(held, value);
  return takesText(slot) ? keyOf(String(held)) === keyOf(String(value)) : String(held) === String(value);
}

/** The slots whose held value a mention repeats. */
export function holders(scan: Scan, { fits }: Pick<Mention, 'fits'>): Slot[] {
  return [...fits]
    .filter(([slot, fit]) => fit.kind === 'value' && repeatsHeld(scan, slot, fit.value))
    .map(([slot]) => slot);
}

/** Whether a bare value is likely enough a slot's. An id with no pattern takes anything, so it must resemble the one held. */
function plausible(scan: Scan, slot: Slot, mention: Mention): boolean {
  const { value } = mention.piece;
  if (mention.fits.get(slot)!.kind === 'invalid') return false;
  if (value?.kind !== 'quantity' || mention.fits.size === 1) return true;
  if (slot.kind === 'time') return false;
  if (value.unit && !slot.unit) return ![...mention.fits.keys()].some(({ unit }) => unit);
  if (slot.kind !== 'id' || slot.schema.pattern) return true;
  const held = heldValue(scan, slot);
  return held === undefined || String(held).length === mention.text.length;
}

class Placer implements Placement {
  readonly values: JsonObject = {};
  readonly doubts: Doubt[] = [];
  readonly touched = new Set<Slot>();
  private readonly scan: Scan;

  constructor(scan: Scan) {
    this.scan = scan;
  }

  put(mention: Mention, slot: Slot, fit: Fit = mention.fits.get(slot)!): void {
    const { name } = slot;
    const { text } = mention;
    mention.piece.used = true;
    if (fit.kind !== 'value') this.doubts.push({ ...fit, slot: name, text });
    else if (!this.touched.has(slot)) this.values[name] = fit.value;
    else if (Object.hasOwn(this.values, name) && !sameJson(this.values[name], fit.value)) {
      this.doubts.push({ kind: 'ambiguous', slot: name, text, readings: [this.values[name]!, fit.value] });
    }
    if (fit.kind !== 'value' || !sameJson(this.values[name], fit.value)) delete this.values[name];
    this.touched.add(slot);
  }

  doubt(mention: Mention, kind: 'range' | 'negated', slots: Slot[]): void {
    mention.piece.used = true;
    const slot = slots.length === 1 ? slots[0] : undefined;
    if (slot) {
      this.touched.add(slot);
      delete this.values[slot.name];
    }
    this.doubts.push({ kind, ...(slot && { slot: slot.name }), text: mention.text });
  }

  /** Gives a value to the one slot among these that it fits, or asks. */
  choose(mention: Mention, slots: Slot[]): void {
    const likely = slots.filter((slot) => plausible(this.scan, slot, mention));
    const [only] = slots.length === 1 ? slots : likely.length === 1 ? likely : [];
    if (only) return this.put(mention, only);
    const numeric = slots.filter(({ kind }) => kind === 'number');
    if (!likely.length && numeric.length === 1) return this.put(mention, numeric[0]!);
    if (!slots.length) return;
    if (slots.every((slot) => mention.fits.get(slot)!.kind === 'range'))
      return this.doubt(mention, 'range', []);
    mention.piece.used = true;
    const names = (likely.length ? likely : slots).map(({ name }) => name);
    this.doubts.push({ kind: 'unplaced', text: mention.text, slots: names });
  }

  /** Values with no label, as answers to the slots that were asked for. */
  answer(mentions: Mention[], asked: Slot[], editing: boolean): void {
    const open = (): Slot[] => asked.filter((slot) => !this.touched.has(slot));
    const slots = open();
    const inOrder =
      slots.length === mentions.length ? mentions.map((each, at) => each.fits.get(slots[at]!)) : [undefined];
    if (inOrder.every(Boolean) && inOrder.filter((fit) => fit!.kind === 'invalid').length <= 1) {
      return mentions.forEach((mention, at) => this.put(mention, slots[at]!));
    }
    // The first few answers, where the last of them cannot be meant for a later slot.
    const valid = (mention: Mention, slot: Slot | undefined): boolean =>
      slot !== undefined && mention.fits.get(slot)?.kind === 'value';
    const leading = mentions.length > 1 && mentions.every((mention, at) => valid(mention, slots[at]));
    if (leading && !slots.slice(mentions.length).some((slot) => valid(mentions.at(-1)!, slot))) {
      return mentions.forEach((mention, at) => this.put(mention, slots[at]!));
    }
    for (const mention of mentions) {
      const takers = slots.filter((slot) => mention.fits.has(slot));
      const likely = takers.filter((slot) => plausible(this.scan, slot, mention));
      // An id takes anything, so it would catch every number that is wrong for another slot.
      const catchAll =
        takers.length > 1 && likely.length === 1 && likely[0]!.kind === 'id' && !likely[0]!.schema.pattern;
      if (catchAll && likely[0] !== slots[0]) {
        mention.piece.used = true;
        this.doubts.push({ kind: 'unplaced', text: mention.text, slots: takers.map(({ name }) => name) });
      } else if (takers.length) this.choose(mention, takers);
      else if (editing && mention.fits.size) this.choose(mention, [...mention.fits.keys()]);
      else if (mentions.length > 1 && !open().length) {
        // Beside the answer, a further value may fill a slot that is still empty.
        const empty = [...mention.fits.keys()].filter(
          (slot) => !this.touched.has(slot) && heldValue(this.scan, slot) === undefined,
        );
        this.choose(mention, empty);
      } else if (slots.length === 1 && mentions.length === 1) {
        this.put(mention, slots[0]!, { kind: 'invalid', expected: slots[0]!.expected });
      }
    }
  }
}

/** Ties "not 24" or "from 24" to the value that replaces it, which then belongs to the same slot. */
function tieReplacements(scan: Scan, mentions: Mention[], placer: Placer, asked: Slot[]): void {
  for (const [at, mention] of mentions.entries()) {
    if (mention.stance !== 'old' && mention.stance !== 'negated') continue;
    const held = holders(scan, mention);
    const slots = held.length ? held : [...mention.fits.keys()];
    const neighbours = mention.stance === 'old' ? [mentions[at + 1]] : [mentions[at + 1], mentions[at - 1]];
    if (mention.stance === 'old' && !mention.labelled && slots.some(({ role }) => role === 'from')) {
      mention.stance = undefined;
      continue;
    }
    const other = neighbours.find(
      (next) =>
        next &&
        !next.stance &&
        (slots.some((slot) => next.fits.has(slot)) || (mention.stance === 'old' && mention.labelled)),
    );
    if (other && (held.length || mention.stance === 'negated')) {
      const shared = slots.filter((slot) => other.fits.has(slot));
      if (!shared.length) continue;
      other.fits = new Map(shared.map((slot) => [slot, other.fits.get(slot)!]));
      other.labelled ||= held.length > 0 || mention.labelled;
      mention.piece.used = true;
    } else if (mention.stance === 'old') {
      if (!other) continue;
      mention.text = scan.text.slice(
        scan.tokens[mention.piece.from]!.start,
        scan.tokens[other.piece.next - 1]!.end,
      );
      other.piece.used = true;
      placer.doubt(mention, 'range', slots);
    } else if (slots.length) {
      const wanted = slots.filter((slot) => asked.includes(slot));
      placer.doubt(mention, 'negated', wanted.length ? wanted : slots);
    }
  }
}

/**
 * Decides whose value each mention is, and marks the pieces that it accounts for.
 * `focus` holds the slots that the message names without a value; `editing` says that it asks for a change.
 */
export function place(scan: Scan, mentions: Mention[], focus: Slot[], editing: boolean): Placement {
  const { situation, form } = scan;
  const placer = new Placer(scan);
  const answering = situation.awaiting === 'slots' || situation.awaiting === 'change';
  const asked = answering ? situation.asked.flatMap((name) => form?.slot(name) ?? []) : [];
  tieReplacements(scan, mentions, placer, asked);

  const bare: Mention[] = [];
  for (const mention of mentions) {
    if (mention.piece.used && mention.piece.value) continue;
    const slots = [...mention.fits.keys()];
    const wanted = slots.filter((slot) => asked.includes(slot));
    if (mention.stance === 'range' && slots.length)
      placer.doubt(mention, 'range', wanted.length ? wanted : slots);
    else if (mention.stance || (mention.strange && situation.opening)) continue;
    else if (mention.labelled) placer.choose(mention, wanted.length && !editing ? wanted : slots);
    else if (
      mention.evident &&
      slots.length === 1 &&
      (wanted.length ||
        editing ||
        mention.directed ||
        !asked.length ||
        heldValue(scan, slots[0]!) === undefined ||
        holders(scan, mention).length)
    ) {
      placer.put(mention, slots[0]!);
    } else bare.push(mention);
  }

  const named = focus.filter((slot) => !placer.touched.has(slot));
  if (bare.length === 1 && named.some((slot) => bare[0]!.fits.has(slot))) {
    placer.choose(
      bare[0]!,
      named.filter((slot) => bare[0]!.fits.has(slot)),
    );
  } else if (asked.length && !situation.opening) placer.answer(bare, asked, editing);
  else {
    for (const mention of bare) {
      const slots = [...mention.fits.keys()].filter((slot) => !placer.touched.has(slot));
      const held = holders(scan, mention);
      if (held.length && !editing) mention.piece.used = true;
      else if (!situation.opening) placer.choose(mention, slots);
      else {
        // In a request, a number that fits nothing or several slots may be about something else altogether.
        const likely = slots.filter((slot) => plausible(scan, slot, mention));
        const guessed =
          !mention.evident &&
          likely.some((slot) => takesText(slot) || (slot.kind === 'id' && slots.length > 1));
        if ((likely.length === 1 && !guessed) || mention.evident || (slots.length === 1 && !guessed))
          placer.choose(mention, slots);
      }
    }
  }
  return placer;
}
