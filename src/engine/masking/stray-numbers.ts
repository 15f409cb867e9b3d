/** Card numbers and one-time codes that come when nothing has asked for them. They are masked before any step reads them. */
import type { Config } from '../contract/config.ts';
import type { ConversationState } from '../contract/state.ts';
import { cardNumbersIn } from '../../data/card-numbers.ts';
import { MASK, REDACTED, replaceSpans, type Span } from '../../data/mask.ts';
import { readMessage, type Form, type Reading, type Slot } from '../../language/index.ts';
import { classify } from '../message/classify.ts';
import { readInRun } from '../message/situation.ts';
import type { Turn } from '../turn/turn.ts';
import { situationOf } from './exposure.ts';
import { holdsSecret } from './sensitive-slots.ts';
import { noteCard } from './notes.ts';
import { isUnderway } from '../run/flow-runs.ts';

/** A code may be typed as one word, or as digits in groups. Part of a longer number is neither. */
const CODES = [/[\p{L}\p{N}]{4,40}/u, /\p{N}{2,4}(?:[ -]\p{N}{2,4}){1,2}/u].map(
  ({ source }) =>
    new RegExp(String.raw`(?<![\p{L}\p{N}]|\p{N}[.,])${source}(?![\p{L}\p{N}]|[.,]\p{N})`, 'gu'),
);

const secretSlots = new WeakMap<Config, Map<string, Slot[]>>();

/** The secret slots of each intent that has any. */
function secretSlotsIn(config: Config): Map<string, Slot[]> {
  let byIntent = secretSlots.get(config);
  if (byIntent) return byIntent;
  secretSlots.set(config, (byIntent = new Map<string, Slot[]>()));
  for (const { intent, form } of config.schemas.rows)
    for (const slot of form.slots.filter(holdsSecret))
      byIntent.set(intent, [...(byIntent.get(intent) ?? []), slot]);
  return byIntent;
}

/** The secret slots of the runs that are open. */
export function secretsAtStake({ config, active }: Turn, { run, stack }: ConversationState): Slot[] {
  return [run, ...stack]
    .filter(isUnderway)
    .flatMap(({ intent }) => [config, active].flatMap((version) => secretSlotsIn(version).get(intent) ?? []));
}

/** Masks each card number and code, unless the open question, a label or a pattern gives it to an ordinary slot. */
export function withoutStrayNumbers(turn: Turn, text: string): string {
  if (!/\p{N}/u.test(text)) return text;
  const { active, state } = turn;
  const cards = cardNumbersIn(text);
  const codes = codesIn(text, secretsAtStake(turn, state));
  const mayOpenWithCode = /\p{N}{4}/u.test(text) && secretSlotsIn(active).size > 0;
  if (cards.length + codes.length === 0 && !mayOpenWithCode) return text;

  const readings = readingsOf(turn, text, cards.length + codes.length > 0);
  const strayCards = cards.filter((span) => {
    const [slot] = readings.flatMap((reading) => slotsTaking(reading, text, span));
    if (slot) noteCard(turn, slot, text.slice(...span));
    return !slot;
  });
  const labelled = readings.flatMap(({ spans, form, bare }) =>
    spans
      .filter(({ slot }) => !bare && holdsSecret(form.slot(slot)))
      .map(({ start, end }): Span => [start, end]),
  );
  const strayCodes = [
    ...labelled,
    ...codes.filter((span) => !readings.some((one) => isOrdinary(one, text, span))),
  ].filter(([start, end]) => !cards.some(([from, to]) => start < to && end > from));
  if (!state.handoff?.operator && strayCards.length > 0) turn.notice('cardNotKept');
  if (!state.handoff?.operator && strayCodes.length > 0) turn.notice('codeNotKept');
  const spans = [...strayCards, ...strayCodes].sort(([a], [b]) => a - b);
  return replaceSpans(text, spans, (span) => (strayCards.includes(span) ? REDACTED : MASK));
}

function codesIn(text: string, slots: Slot[]): Span[] {
  const isCode = (words: string): boolean =>
    /\p{N}/u.test(words) && slots.some(({ accept }) => accept(words.replace(/[ -]/g, '')).ok);
  return (slots.length > 0 ? CODES : [])
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([words]) => isCode(words))
    .map(({ 0: words, index }): Span => [index, index + words.length]);
}

type FormReading = Reading & { form: Form; asked: string[]; opens: boolean };

/**
 * Reads the text as a request for each flow that it names, and as an answer in the current run. Unless `all` are
 * wanted, only requests for flows with a secret are read. What is said to an operator gives no flow a value.
 */
function readingsOf(turn: Turn, text: string, all: boolean): FormReading[] {
  const { form, asked, active, run } = turn;
  if (turn.state.handoff?.operator) return [];
  const opening = situationOf(turn, undefined);
  const requests = classify(turn, text)
    .filter(
      ({ intent }) =>
        (intent !== run.intent || !isUnderway(run)) && (all || secretSlotsIn(active).has(intent)),
    )
    .flatMap(({ intent }) => active.schemas.rows.filter((row) => row.intent === intent))
    .map(({ form, intent }) => {
      const reading = readMessage(
        text,
        form,
        { ...opening, topic: active.topics.get(intent) },
        active.lexicon,
      );
      return { ...reading, form, asked: [], opens: true };
    });
  return all && form && isUnderway(run)
    ? [{ ...readInRun(turn, text), form, asked, opens: false }, ...requests]
    : requests;
}

/** The ordinary slots that the span gives a value to. A free text that only holds it among other words is not one. */
function slotsTaking(
  { spans, form, asked, bare, values }: FormReading,
  text: string,
  [start, end]: Span,
): string[] {
  return spans.flatMap(({ slot: name, start: from, end: to }) => {
    const slot = form.slot(name);
    if (!slot || holdsSecret(slot) || from >= end || to <= start) return [];
    const isAmongWords = slot.kind === 'text' && /\p{L}/u.test(text.slice(from, start) + text.slice(end, to));
    const isAssigned = asked.includes(name) || (!bare && Object.hasOwn(values, name)) || slot.schema.pattern;
    return isAssigned && !isAmongWords ? name : [];
  });
}

/** What looks like a code may also be a value that is only guessed, is refused, or is the one that is held already. */
function isOrdinary(reading: FormReading, text: string, span: Span): boolean {
  const { certainty, doubts, form, asked, bare, spans, opens } = reading;
  const isMeant = (slot?: string): boolean =>
    slot !== undefined && !holdsSecret(form.slot(slot)) && (asked.includes(slot) || !bare || opens);
  const isIn = ({ start, end }: Reading['spans'][number]): boolean => start < span[1] && end > span[0];
  return (
    slotsTaking(reading, text, span).length > 0 ||
    spans.some((one) => isIn(one) && isMeant(one.slot) && form.slot(one.slot)!.kind !== 'text') ||
    doubts.some(
      (doubt) =>
        'text' in doubt && 'slot' in doubt && isMeant(doubt.slot) && doubt.text.includes(text.slice(...span)),
    ) ||
    (certainty === 'sure' && !bare && doubts.length + spans.length === 0 && reading.aside === '')
  );
}
