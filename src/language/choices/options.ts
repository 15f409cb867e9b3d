/** A list to pick from, and the words by which its options can be named. */
import type { Lexicon } from '../lexicon.ts';
import { tokenize } from '../tokens.ts';
import { wallClock } from '../values/calendar.ts';

export interface Option {
  id: string;
  label: string;
  /** Its other names and attributes. One may be an ISO date or time. */
  terms: string[];
}

export interface OfferedList {
  /** In the order in which they are numbered. */
  options: Option[];
  /** The ids of those on display, in order. With none, no position is understood. */
  shown: string[];
}

export interface OptionIndex {
  /** For each option, its label and terms as keys. */
  names: string[][][];
  /** For each key, the options that have it. */
  having: Map<string, number[]>;
}

/** How much of one label counts. */
const MAX_TOKENS = 60;
const ISO = /^(?:(\d{4}-\d\d-\d\d)[T ]?)?(\d\d:\d\d)?(?::[\d.]+)?(Z|[+-]\d\d:?\d\d)?$/;

const indexes = new WeakMap<Option[], OptionIndex>();

export function indexOf(options: Option[], { wordForms }: Lexicon): OptionIndex {
  let index = indexes.get(options);
  if (index) return index;
  const having = new Map<string, number[]>();
  const names = options.map(({ label, terms }, place) =>
    [label, ...terms].map((name) => {
      const keys: string[] = [];
      for (const { kind, key } of tokenize(name, MAX_TOKENS, wordForms.expand)) {
        if (kind === 'stop' || kind === 'comma' || key === '(' || key === ')') continue;
        keys.push(key);
        const places = having.get(key);
        if (!places) having.set(key, [place]);
        else if (places.at(-1) !== place) places.push(place);
      }
      return keys;
    }),
  );
  indexes.set(options, (index = { names, having }));
  return index;
}

/** The option's dates and times, as the user's own clock shows them. */
export function momentsOf({ terms }: Option, timeZone: string): string[] {
  return terms.flatMap((term) => {
    const [, day, time, offset] = ISO.exec(term) ?? [];
    const instant = day && time && offset ? Date.parse(term) : NaN;
    return Number.isNaN(instant) ? [day ?? [], time ?? []].flat() : wallClock(instant, timeZone);
  });
}
