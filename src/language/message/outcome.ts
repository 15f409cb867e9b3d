/** Turns placed mentions into the slots' values, and into doubts where there is no one valid value. */
import { sameJson, type Json, type JsonObject } from '../../data/json.ts';
import type { Slot } from '../form/slot.ts';
import type { Doubt, Reading } from '../reading.ts';
import { splitName } from '../text/people.ts';
import { dayOfIso } from '../values/calendar.ts';
import { among, asDate, invalid, type Fit } from '../values/fit.ts';
import { readingsOf, repeatsHeld } from './marks.ts';
import type { Mention } from './mentions.ts';
import type { Placement } from './placement.ts';
import type { Scan } from './scan.ts';

export interface Outcome {
  /** Less those that only repeat what is held. */
  values: JsonObject;
  doubts: Doubt[];
  spans: Reading['spans'];
  /** Some value, or the slot that it went to, is only likely. */
  loose: boolean;
}

const MAX_WORDS_IN_GAP = 2;

/** "From the 4th to the 10th of June" and "10 March to 12 March 2031": one date of a stay completes the other. */
function completePeriod(scan: Scan, { given }: Placement): void {
  const [first, last] = scan.form?.period ?? [];
  if (first?.kind !== 'date' || last?.kind !== 'date') return;
  const [start, end] = [first, last].map((slot) => given.get(slot)?.at(-1));
  const [from, to] = [start, end].map((one) =>
    one?.mark.value?.kind === 'date' ? one.mark.value : undefined,
  );
  const dayOf = (mention: Mention | undefined, slot: Slot): number | undefined => {
    const own = mention?.fits.get(slot);
    return dayOfIso(mention ? own?.kind === 'value' && own.value : scan.held(slot));
  };
  const leans =
    from &&
    to &&
    ((from.lacks === 'month' && to.lacks !== 'month' && to.lacks !== 'week') ||
      (from.lacks === 'year' && to.dated));
  const anchor = leans ? dayOf(end, last) : dayOf(start, first);
  if (anchor === undefined) return;
  if (leans)
    start!.fits = new Map([
      [first, asDate(scan, first, from, { today: anchor, direction: 'past', held: undefined })],
    ]);
  else if (to?.lacks && (to.lacks !== 'year' || from?.dated))
    end!.fits = new Map([
      [
        last,
        asDate(scan, last, to, {
          today: anchor + Number(to.lacks === 'week'),
          direction: 'future',
          held: undefined,
        }),
      ],
    ]);
}

/** Whether the runs may be one name, with a mark or a small word inside it: "Alien: Covenant". */
function mayBeOneName(scan: Scan, mentions: Mention[]): boolean {
  return mentions.every(({ mark }, at) => {
    const gap = mentions[at - 1]?.mark.next ?? mark.from;
    const listed = scan.is(gap, 'and', 'or', 'contrast') || scan.is(mark.from - 1, 'and', 'or');
    return mark.isText && (at === 0 || (mark.from - gap <= MAX_WORDS_IN_GAP && !listed));
  });
}

/** What several mentions of one slot come to together. */
function combined(slot: Slot, mentions: Mention[], scan: Scan, text: string): Fit {
  const fits = mentions.map((mention) => mention.fits.get(slot)!);
  const loose = fits.some((own) => own.loose);
  if (fits.every((own) => own.kind === 'picks')) {
    // "The dentist on Friday" narrows, and "the lamp and the clock" names two.
    const ids = fits.map((own) => own.ids).reduce((left, own) => left.filter((id) => own.includes(id)));
    const listed = mentions.some(({ lead }) => scan.is(lead - 1, 'and')) && ids.length === 0;
    return { kind: 'picks', ids: listed ? [...new Set(fits.flatMap((own) => own.ids))] : ids, loose };
  }
  if (slot.kind === 'text' && mayBeOneName(scan, mentions)) return among(slot, [text], true);
  const readings = fits
    .flatMap(readingsOf)
    .filter((one, at, all) => all.findIndex((other) => sameJson(one, other)) === at);
  return (
    fits.find(({ kind }) => kind !== 'value') ??
    (readings.length > 1 ? { kind: 'range' } : { ...fits[0]!, loose })
  );
}

/** Among words that were not read, a value that a known statement gives outweighs one that only stands there. */
function weightiest(slot: Slot, mentions: Mention[]): Mention[] {
  const valid = mentions.filter(({ fits }) => fits.get(slot)!.kind !== 'invalid');
  const ranks = [
    valid.filter(({ labelled }) => labelled),
    valid.filter(({ parsed }) => parsed),
    valid.filter(({ mark }) => mark.evident),
    valid,
  ];
  const best = ranks.find((some) => some.length > 0) ?? mentions;
  return best[0]!.mark.isText ? best.slice(0, 1) : best;
}

/** A choice from an `enum` is its value. One from a list stays as ids, for the flow to look up. */
function settled(scan: Scan, slot: Slot, own: Fit, words: string): Fit {
  if (own.kind !== 'picks') return own;
  if (scan.situation.lists?.[slot.name])
    return { kind: 'value', value: { ids: own.ids, words }, loose: own.loose };
  const choices = own.ids.map((id): Json => slot.choices.find((choice) => String(choice) === id)!);
  return choices.length > 0 ? among(slot, choices, own.loose) : invalid(slot.takes);
}

/** `whole` says that every word of the message was read. */
export function outcomeOf(scan: Scan, placement: Placement, whole: boolean): Outcome {
  const outcome: Outcome = { values: {}, doubts: [...placement.doubts], spans: [], loose: false };
  completePeriod(scan, placement);
  for (const [slot, all] of placement.given) {
    const mentions = whole || all.length === 1 ? all : weightiest(slot, all);
    const { mark, labelled } = mentions.at(-1)!;
    const text =
      mentions.length > 1
        ? scan.typed(
            Math.min(...mentions.map((one) => one.mark.from)),
            Math.max(...mentions.map((one) => one.mark.next)),
          )
        : mentions[0]!.text;
    // A request is read again once the list is there, unless it plainly names a choice.
    if (scan.situation.opening && scan.situation.lists?.[slot.name] === null && mark.isText && !mark.evident)
      continue;
    const own = mentions.length === 1 ? mentions[0]!.fits.get(slot)! : combined(slot, mentions, scan, text);
    const named = labelled && mentions[0]!.fits.size === 1;
    const name =
      mark.isText && own.kind === 'value'
        ? splitName(scan, slot, String(own.value), named || isPaired(slot, placement))
        : undefined;
    const parts = name?.parts.map(([part, value]): [Slot, Fit] => [
      part,
      among(part, [value], own.loose),
    ]) ?? [[slot, own]];
    for (const [part, given] of parts) {
      if (
        repeatsHeld(scan, part, given) ||
        outcome.doubts.some((doubt) => 'slot' in doubt && doubt.slot === part.name)
      )
        continue;
      const { loose, ...result } = settled(scan, part, given, text);
      if (result.kind !== 'value') outcome.doubts.push({ ...result, slot: part.name, text } as Doubt);
      else {
        outcome.values[part.name] = result.value;
        outcome.loose ||= loose === true || name?.loose === true || mentions.some((mention) => mention.loose);
        outcome.spans.push({
          slot: part.name,
          start: scan.tokens[mark.from]!.start,
          end: scan.tokens[mark.next - 1]!.end,
        });
      }
    }
  }
  return outcome;
}

/** Whether the message gives the first and the last name apart. */
function isPaired(slot: Slot, { given }: Placement): boolean {
  return [...given.keys()].some(
    (other) => other !== slot && other.kind === 'text' && ['firstName', 'lastName'].includes(other.textKind),
  );
}
