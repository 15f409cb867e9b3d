/** Picks options by their place in the list, or by a number, date or time that they have. */
import type { Slot } from '../form/slot.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { isoDate } from '../values/calendar.ts';
import { ordinal } from '../values/dates.ts';
import { daysOf, type Fit } from '../values/fit.ts';
import type { Quantity } from '../values/quantities.ts';
import type { Value } from '../values/typed-values.ts';
import { indexOf, momentsOf, type OfferedList, type Option } from './options.ts';

const idsOf = (options: Option[]): string[] => options.map(({ id }) => id);
const clockText = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16);

function atMoment(scan: Scan, options: Option[], wanted: (moment: string) => boolean): Option[] {
  return options.filter((option) => momentsOf(option, scan.situation.timeZone).some(wanted));
}

/** A place in the list, unless other options could be meant by the same words. */
function positionOr(atPosition: string | undefined, byValue: string[]): Fit {
  const others = byValue.filter((id) => id !== atPosition);
  if (atPosition !== undefined && others.length > 0) return { kind: 'either', atPosition, others };
  return { kind: 'picks', ids: atPosition === undefined ? others : [atPosition] };
}

/** "The second", "2nd" or "the last", among the options on display. */
export function pickByOrdinal(
  scan: Scan,
  { options, shown }: OfferedList,
  from: number,
): Found<Fit> | undefined {
  const at = scan.meaning('article', from)?.next ?? from;
  if (scan.is(at, 'lastOne')) return { entry: positionOr(shown.at(-1), []), next: at + 1 };
  const nth = ordinal(scan, at);
  if (!nth) return undefined;
  const day = `-${String(nth.entry).padStart(2, '0')}`;
  const dated =
    scan.tokens[at]!.kind === 'digits' ? atMoment(scan, options, (moment) => moment.endsWith(day)) : [];
  return { entry: positionOr(shown[nth.entry - 1], idsOf(dated)), next: nth.next };
}

function byNumber(
  scan: Scan,
  { options, shown }: OfferedList,
  { readings, unit }: Quantity,
  at: number,
  next: number,
): Fit {
  const { values } = scan.lexicon;
  const { having, names } = indexOf(options, scan.lexicon);
  const number = readings[0]!;
  const spellings = new Set([
    String(number),
    number.toLocaleString(scan.situation.locale),
    number.toFixed(2),
  ]);
  const padded = /^0\d/.test(scan.key(at));
  const places = (padded ? [scan.key(at)] : [...spellings]).flatMap((key) => having.get(key) ?? []);
  const hasUnit = (place: number): boolean =>
    names[place]!.flat().some((key) => (values.currencies.word(key) ?? values.units.word(key)) === unit);
  const labelled = [...new Set(places)]
    .filter((place) => !unit || hasUnit(place))
    .map((place) => options[place]!.id);
  if (unit || readings.length > 1 || padded) return { kind: 'picks', ids: labelled };

  const hours =
    Number.isInteger(number) && number >= 0 && number < 24
      ? [number, ...(number < 12 ? [number + 12] : [])]
      : [];
  const strokes = hours.map((hour) => clockText(hour * 60));
  const byValue = [
    ...new Set([...labelled, ...idsOf(atMoment(scan, options, (moment) => strokes.includes(moment)))]),
  ];
  const option = Number.isInteger(number) && number > 0 ? options[number - 1] : undefined;
  // A number from an earlier page counts too.
  const seen =
    option && number <= options.findIndex(({ id }) => id === shown.at(-1)) + 1 ? option.id : undefined;
  if (shown.length > 0 && scan.follows(at, 'position')) return positionOr(seen, []);
  const counts = scan.isContent(next) && !scan.lexicon.vocabulary.has(scan.key(next));
  return positionOr(counts || scan.follows(at, 'at', 'picking', 'for') ? undefined : seen, byValue);
}

/** The options that a typed value names. Undefined where it is of a sort that none of them has. */
export function pickByValue(
  scan: Scan,
  slot: Slot,
  list: OfferedList,
  { entry: value, next }: Found<Value>,
  at: number,
): Fit | undefined {
  if (value.kind === 'quantity') return byNumber(scan, list, value, at, next);
  if (value.kind !== 'date' && value.kind !== 'time') return undefined;
  const separator = value.kind === 'date' ? '-' : ':';
  const options = atMoment(scan, list.options, (moment) => moment.includes(separator));
  if (!options.length) return undefined;
  // Where it reads in several ways, the list decides.
  const wanted =
    value.kind === 'date' ? daysOf(scan, value, slot).map(isoDate) : value.minutes.map(clockText);
  const loose = value.kind === 'time' && value.loose;
  return value.kind === 'time' && value.zone
    ? undefined
    : { kind: 'picks', ids: idsOf(atMoment(scan, options, (moment) => wanted.includes(moment))), loose };
}
