/** Which of the offered choices a text names. Like the reader, it decides only if it can account for each word. */
import type { Turn } from '../turn.ts';
import type { ActList } from '../understanding/lexicon.ts';
import { nameWords, tokenize, type Token } from '../understanding/tokens.ts';
import { momentsOf, offersAtMoment } from './moments.ts';
import type { Offer } from './offers.ts';

export type Pick =
  /** One is a pick, several are a tie, and none means that it named something which is not offered. */
  | { kind: 'named'; offers: Offer[] }
  /** A number that is one choice's place and part of another's value. */
  | { kind: 'either'; atPosition: Offer; others: Offer[] };

const MAX_TOKENS = 40;
const HARMLESS: ActList[] = [
  ...([
    'filler',
    'determiner',
    'polite',
    'action',
    'topic',
    'aroundValues',
    'request',
    'infinitive',
    'subject',
  ] as const),
  ...([
    'link',
    'itIs',
    'for',
    'at',
    'of',
    'to',
    'in',
    'with',
    'picking',
    'position',
    'thanks',
    'acknowledgement',
  ] as const),
  ...(['yes', 'no', 'change', 'correctionCue', 'suggestion'] as const),
];
const DENYING: ActList[] = ['not', 'insteadOf', 'or', 'condition'];

function contentOf(text: string): Token[] {
  return tokenize(text, MAX_TOKENS * 5).filter(
    ({ kind }) => kind !== 'stop' && kind !== 'comma' && kind !== 'symbol',
  );
}

const keysOf = (text: string): string[] => contentOf(text).map(({ key }) => key);
const namesOf = ({ label, terms }: Offer): string[][] => [label, ...terms].map(keysOf);

/** `shown` has the choices on display, in order; without any, no position is understood. */
export function pick(
  turn: Turn,
  slot: string,
  text: string,
  offers: Offer[],
  shown: Offer[] = [],
): Pick | undefined {
  const tokens = contentOf(text);
  if (tokens.length === 0 || tokens.length > MAX_TOKENS) return undefined;
  const names = new Map(offers.map((offer) => [offer, namesOf(offer)]));
  const known = new Set([...names.values()].flat(2));
  const label = [slot, turn.form?.slot(slot)?.label ?? ''].flatMap(nameWords);
  const rest = meaningful(turn, tokens, known, label);
  const exactly = (keys: string[]): Offer[] =>
    offers.filter((offer) => names.get(offer)!.some((name) => name.join(' ') === keys.join(' ')));

  const place = rest && positionIn(turn, tokens, rest, offers, shown);
  if (place) {
    const byValue =
      place.value === undefined
        ? []
        : offers.filter((offer) => hasNumber(turn, offer, names.get(offer)!, place.value!));
    const others = byValue.filter((offer) => offer !== place.offer);
    if (place.offer && others.length > 0) return { kind: 'either', atPosition: place.offer, others };
    return { kind: 'named', offers: place.offer ? [place.offer] : others };
  }
  const whole = exactly(tokens.map(({ key }) => key));
  if (whole.length > 0) return { kind: 'named', offers: whole };
  if (!rest) return undefined;
  const keys = rest.map(({ key }) => key);
  const having = offers.filter((offer) =>
    keys.every((key) => names.get(offer)!.some((name) => name.includes(key))),
  );
  if (keys.length > 0 && having.length > 0)
    return { kind: 'named', offers: exactly(keys).length > 0 ? exactly(keys) : having };

  const typed = rest.map((token) => token.text).join(' ');
  const timely = offersAtMoment(turn, text, offers, false) ?? offersAtMoment(turn, typed, offers, false);
  if (timely) return { kind: 'named', offers: timely };
  const onlyAttributes =
    keys.length > 0 && rest.every(({ key, kind }) => known.has(key) || kind === 'digits');
  return onlyAttributes && shown.length > 0 ? { kind: 'named', offers: [] } : undefined;
}

/** The choices whose whole label or attribute stands in a longer request. The longest such name wins. */
export function mentioned(turn: Turn, text: string, offers: Offer[]): Offer[] {
  const tokens = contentOf(text);
  if (tokens.some((_, at) => listsAt(turn, tokens, at).lists.some((name) => DENYING.includes(name))))
    return [];
  const said = ` ${tokens.map(({ key }) => key).join(' ')} `;
  // A short number in a request is more likely an amount or a day than a choice's attribute.
  const usable = (name: string[]): boolean =>
    name.length > 0 && !/^\d{1,3}$/.test(name.join('')) && said.includes(` ${name.join(' ')} `);
  const scores = offers.map((offer) => new Set(namesOf(offer).filter(usable).flat()).size);
  return highest(offers, scores);
}

/**
 * The reader does not know the list, so it may end a name early: "Main" in "Main savings". These are the choices with
 * the longest name that goes on from the words wherever the text has them.
 */
export function extending(words: string, text: string, offers: Offer[]): Offer[] {
  const spaced = (keys: string[]): string => ` ${keys.join('  ')} `;
  const [part, said] = [spaced(keysOf(words)), spaced(keysOf(text))];
  const covers = (name: string): boolean =>
    name !== part && name.includes(part) && said.includes(name) && !said.replaceAll(name, '').includes(part);
  const scores = offers.map((offer) =>
    Math.max(0, ...namesOf(offer).map((name) => (covers(spaced(name)) ? name.length : 0))),
  );
  return highest(offers, scores);
}

function highest(offers: Offer[], scores: number[]): Offer[] {
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  return offers.filter((_, index) => best > 0 && scores[index] === best);
}

function listsAt({ config }: Turn, tokens: Token[], at: number): { lists: ActList[]; next: number } {
  const found = config.lexicon.acts.match(tokens, at);
  return { lists: [...(found?.entry ?? [])], next: found?.next ?? at + 1 };
}

/** The tokens that are not mere wording. Undefined where the text denies or hedges, as in "not the first". */
function meaningful(turn: Turn, tokens: Token[], known: Set<string>, label: string[]): Token[] | undefined {
  const rest: Token[] = [];
  for (let at = 0; at < tokens.length;) {
    const { lists, next } = listsAt(turn, tokens, at);
    const token = tokens[at]!;
    if (lists.some((name) => DENYING.includes(name))) return undefined;
    const grammar = lists.some((name) => HARMLESS.includes(name));
    // A word of some label counts as that, unless it is only what links the label's parts.
    const naming =
      known.has(token.key) &&
      !lists.some((name) => ['determiner', 'picking', 'at', 'with', 'link', 'for'].includes(name));
    const skipped =
      !naming && (grammar || label.includes(token.key)) && !(token.key === 'one' && isCount(tokens, at));
    if (!skipped) rest.push(token);
    at = skipped && grammar ? next : at + 1;
  }
  return rest;
}

/** "One" is a number when it stands alone, after "number", or before a time's words; otherwise it is "the one". */
function isCount(tokens: Token[], at: number): boolean {
  return at === 0
    ? !/^(ending|with|at|on|for)$/.test(tokens[1]?.key ?? '')
    : /^(number|option|choice|at)$/.test(tokens[at - 1]!.key);
}

/** `value` is set where the number could also be meant as a value. */
function positionIn(
  turn: Turn,
  tokens: Token[],
  rest: Token[],
  offers: Offer[],
  shown: Offer[],
): { offer?: Offer; value?: number } | undefined {
  const { values, acts } = turn.config.lexicon;
  const [first, second] = rest;
  if (!first || shown.length === 0) return undefined;
  const ending =
    first.kind === 'digits' && second !== undefined && values.ordinalEndings.word(second.key) !== undefined;
  if (rest.length > (ending ? 2 : 1)) return undefined;
  if (acts.word(first.key)?.has('lastOne')) return { offer: shown.at(-1) };
  const ordinal = values.ordinals.word(first.key);
  if (ordinal) return { offer: shown[Number(ordinal) - 1] };
  const number = Number(/^[1-9]\d{0,2}$/.test(first.key) ? first.key : values.numbers.word(first.key));
  if (!number) return undefined;
  if (ending)
    return {
      offer: shown[number - 1],
      value: offers.some((one) => momentsOf(turn, one).some(isDay)) ? number : undefined,
    };
  const before = tokens.indexOf(first) > 0 ? listsAt(turn, tokens, tokens.indexOf(first) - 1).lists : [];
  const offer = offers.find((one) => one.number === number && number <= shown.at(-1)!.number);
  if (before.includes('position')) return { offer };
  return before.includes('at') || before.includes('picking') ? { value: number } : { offer, value: number };
}

const isDay = (moment: string): boolean => moment.includes('-');

/** As a word of its label, as its hour on the stroke, or as its day of the month. */
function hasNumber(turn: Turn, offer: Offer, names: string[][], number: number): boolean {
  const two = (n: number): string => String(n).padStart(2, '0');
  const moments = momentsOf(turn, offer);
  return (
    names.flat().includes(`${number}`) ||
    moments.includes(`${two(number)}:00`) ||
    (number < 12 && moments.includes(`${number + 12}:00`))
  );
}
