/** Choices that are dates or times, which people name in many ways that no label has. */
import { LRUCache } from 'lru-cache';
import { printed } from '../expressions/scope.ts';
import type { Turn } from '../turn.ts';
import { compileForm, type Form } from '../understanding/form.ts';
import type { Lexicon } from '../understanding/lexicon.ts';
import { readMessage } from '../understanding/read-message.ts';
import type { Offer } from './offers.ts';

const ISO = /^(?:(\d{4}-\d\d-\d\d)[T ]?)?(\d\d:\d\d)?(?::[\d.]+)?(Z|[+-]\d\d:?\d\d)?$/;
const SCHEMA = {
  properties: { day: { type: 'string', format: 'date' }, time: { type: 'string', format: 'time' } },
};

const forms = new WeakMap<Lexicon, Form>();
const clocks = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (timeZone) =>
    new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
});

/** The offer's dates and times, as the user's own clock shows them. */
export function momentsOf({ timeZone }: Turn, { terms }: Offer): string[] {
  return terms.flatMap((term) => {
    const [, day, time, offset] = ISO.exec(term) ?? [];
    const instant = day && time && offset ? Date.parse(term) : NaN;
    return Number.isNaN(instant)
      ? [day ?? [], time ?? []].flat()
      : clocks.memo(timeZone).format(instant).split(' ');
  });
}

/** Undefined unless the text is a date, a time or both. Where it reads in several ways, the list decides. */
export function offersAtMoment(
  turn: Turn,
  text: string,
  offers: Offer[],
  loose: boolean,
): Offer[] | undefined {
  const moments = offers.map((offer) => momentsOf(turn, offer));
  if (!moments.some((own) => own.length > 0)) return undefined;
  const { lexicon } = turn.config;
  const form = forms.get(lexicon) ?? forms.set(lexicon, compileForm(SCHEMA, lexicon)).get(lexicon);
  const where = { now: turn.input.now, timeZone: turn.timeZone, locale: turn.state.locale };
  const situation = {
    awaiting: 'slots' as const,
    asked: ['day', 'time'],
    question: '',
    values: {},
    opening: loose,
    ...where,
  };
  const { values, doubts, unread } = readMessage(text, form, situation, lexicon);
  if ((unread && !loose) || doubts.some(({ kind }) => kind !== 'ambiguous')) return undefined;
  const wanted = [
    ...Object.values(values).map((value) => [printed(value)]),
    ...doubts.map((doubt) => ('readings' in doubt ? doubt.readings.map(printed) : [])),
  ];
  if (wanted.length === 0) return undefined;
  return offers.filter((_, index) =>
    wanted.every((readings) => readings.some((one) => moments[index]!.includes(one))),
  );
}
