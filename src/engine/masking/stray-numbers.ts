/** Card numbers and one-time codes that come when nothing has asked for them. They are masked before any step reads them. */
import type { Config, Schema } from '../contract/config.ts';
import type { ConversationState } from '../contract/state.ts';
import { cardNumbersIn } from '../../data/card-numbers.ts';
import type { Json } from '../../data/json.ts';
import { MASK, REDACTED, replaceSpans, type Span } from '../../data/mask.ts';
import { readMessage, type Form, type Reading, type Slot } from '../../language/index.ts';
import { classify } from '../message/classify.ts';
import { readInRun } from '../message/situation.ts';
import type { Turn } from '../turn/turn.ts';
import { noteCard } from './notes.ts';

/** A word with a digit in it, or digits in groups. */
const CODE =
  /(?<![\p{L}\p{N}]|\p{N}[.,])(?:\p{N}{2,4}(?:[ -]\p{N}{2,4}){1,2}|[\p{L}\p{N}]{4,40})(?![\p{L}\p{N}]|[.,]\p{N})/gu;
const ONE_WORD = /(?<![\p{L}\p{N}]|\p{N}[.,])[\p{L}\p{N}]{4,40}(?![\p{L}\p{N}]|[.,]\p{N})/gu;

const secretSlots = new WeakMap<Config, Map<string, Slot[]>>();

function secretSlotsOf(config: Config, intent: string): Slot[] {
  let byIntent = secretSlots.get(config);
  if (!byIntent) {
    secretSlots.set(config, (byIntent = new Map<string, Slot[]>()));
    for (const row of config.schemas.rows) {
      const secret = row.form.slots.filter(({ schema }) => schema['x-secret'] === true);
      if (secret.length > 0) byIntent.set(row.intent, [...(byIntent.get(row.intent) ?? []), ...secret]);
    }
  }
  return byIntent.get(intent) ?? [];
}

/** The secret slots of the runs that are open, and of the flows with these intents. */
export function secretsAtStake(
  { config, active }: Turn,
  { run, stack }: ConversationState,
  intents: string[] = [],
): Slot[] {
  const open = [run, ...stack]
    .filter(({ waiting }) => waiting.kind !== 'nothing')
    .map(({ intent }) => intent);
  return [...open, ...intents].flatMap((intent) => [
    ...secretSlotsOf(config, intent),
    ...secretSlotsOf(active, intent),
  ]);
}

/** Masks each card number and code, unless the open question, a label or a pattern gives it to an ordinary slot. */
export function withoutStrayNumbers(turn: Turn, text: string): string {
  if (!/\p{N}/u.test(text)) return text;
  const cards = cardNumbersIn(text);
  const hasSecrets = secretsAtStake(turn, turn.state).length > 0 || secretSlots.get(turn.active)?.size !== 0;
  if (cards.length === 0 && !hasSecrets) return text;
  const requests = classify(turn, text).filter(
    ({ intent }) => intent !== turn.run.intent || turn.awaits === 'nothing',
  );
  const slots = secretsAtStake(
    turn,
    turn.state,
    requests.map(({ intent }) => intent),
  );
  const codes = codesIn(text, slots).filter(
    ([start, end]) => !cards.some(([from, to]) => start < to && end > from),
  );
  if (cards.length + codes.length === 0) return text;

  const readings = readingsOf(
    turn,
    text,
    requests.flatMap(({ intent }) => turn.active.schemas.rows.filter((row) => row.intent === intent)),
  );
  const strayCards = cards.filter((span) => {
    const [slot] = readings.flatMap((reading) => slotsTaking(reading, text, span));
    if (slot) noteCard(turn, slot, text.slice(...span));
    return !slot;
  });
  const strayCodes = codes.filter(
    (span) => !readings.some((reading) => isOrdinaryValue(reading, text, span)),
  );
  if (!turn.state.handoff?.operator && strayCards.length > 0) turn.notice('cardNotKept');
  if (!turn.state.handoff && strayCodes.length > 0) turn.notice('codeNotKept');
  // The spans count from the start of the whole text, so it is cut at the cards before any of them is replaced.
  const ends = [0, ...strayCards.flat(), text.length];
  const between = (from: number, to: number): string => {
    const own = strayCodes.filter(([start]) => start >= from && start < to);
    return replaceSpans(
      text.slice(from, to),
      own.map(([start, end]) => [start - from, end - from]),
      MASK,
    );
  };
  return ends.flatMap((from, at) => (at % 2 === 0 ? between(from, ends[at + 1]!) : [])).join(REDACTED);
}

function codesIn(text: string, slots: Slot[]): Span[] {
  if (slots.length === 0) return [];
  const isCode = (words: string): boolean =>
    /\p{N}/u.test(words) && slots.some(({ accept }) => accept(words.replace(/[ -]/g, '')).ok);
  return [...text.matchAll(CODE), ...text.matchAll(ONE_WORD)]
    .filter(([words]) => isCode(words))
    .map(({ 0: words, index }): Span => [index, index + words.length])
    .sort(([a], [b]) => a - b);
}

type Read = Reading & { form: Form; asked: string[] };

/** As an answer in the current run, and as the request for each of these schemas. An operator's user answers no flow. */
function readingsOf(turn: Turn, text: string, schemas: Schema[]): Read[] {
  if (turn.state.handoff?.operator) return [];
  const { form, asked, clock, active } = turn;
  const opening = {
    awaiting: 'nothing' as const,
    asked: [],
    question: '',
    values: {},
    opening: true,
    ...clock,
  };
  const requests = schemas.map(({ form, intent }) => {
    const situation = { ...opening, topic: active.topics.get(intent) };
    return { ...readMessage(text, form, situation, active.lexicon), form, asked: [] };
  });
  return form && turn.awaits !== 'nothing'
    ? [{ ...readInRun(turn, text), form, asked }, ...requests]
    : requests;
}

/** The ordinary slots whose value is read from the span. A free text that only holds it among other words is not one. */
function slotsTaking({ spans, form, asked, bare, values }: Read, text: string, [start, end]: Span): string[] {
  return spans.flatMap(({ slot: name, start: from, end: to }) => {
    const slot = form.slot(name);
    if (!slot || slot.schema['x-secret'] === true || from >= end || to <= start) return [];
    const isAmongWords = slot.kind === 'text' && /\p{L}/u.test(text.slice(from, start) + text.slice(end, to));
    const isLabelled = !bare && Object.hasOwn(values, name);
    return !isAmongWords && (asked.includes(name) || isLabelled || slot.patterns.length > 0) ? name : [];
  });
}

/** What could be a code may also be an amount that is only guessed, refused, or the same as the one that is held. */
function isOrdinaryValue(reading: Read, text: string, span: Span): boolean {
  const { doubts, form, asked, bare, spans } = reading;
  const isOrdinary = (name: string | undefined): boolean =>
    name !== undefined && form.slot(name)?.schema['x-secret'] !== true && (asked.includes(name) || !bare);
  const words = text.slice(...span);
  return (
    slotsTaking(reading, text, span).length > 0 ||
    doubts.some(
      (doubt) => 'slot' in doubt && 'text' in doubt && isOrdinary(doubt.slot) && doubt.text.includes(words),
    ) ||
    spans.some(
      ({ slot, start, end }) =>
        isOrdinary(slot) && isMarked(text.slice(start, end), words) && start <= span[0] && end >= span[1],
    )
  );
}

/** A currency's sign or a unit beside a number says that it is no code. */
const isMarked = (value: string, number: string): boolean => /\p{Sc}/u.test(value) && value !== number;

/** A mask is never a value, whether a user, code or a model has taken it for one. A longer free text may hold one. */
export function isMask(turn: Turn, slot: string, value: Json): boolean {
  if (typeof value !== 'string') return false;
  const masks =
    turn.message.text === turn.input.message.text ? /\[(secret|private|redacted)\]/g : /secret|redacted/gi;
  const rest = value.replace(masks, '');
  return rest !== value && (turn.form?.slot(slot)?.kind !== 'text' || !/[\p{L}\p{N}]/u.test(rest));
}
