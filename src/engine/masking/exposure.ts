/** Works out what a turn has seen of sensitive values, in its message, its slots and its caller's `inputParams`. */
import type { Schema } from '../contract/config.ts';
import { sameJson, type Json } from '../../data/json.ts';
import { ANY } from '../contract/scope-index.ts';
import type { FlowRun } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import type { Situation } from '../../language/index.ts';
import { lettersOf } from './masker.ts';
import type { Notes } from './notes.ts';
import { isSensitive, sensitiveSchemas } from './sensitive-slots.ts';
import { leavesOf } from './spellings.ts';
import { doubtedWords, typedWords } from './typed-words.ts';
import { answerTo, awaitedBy, askedBy } from '../contract/waiting.ts';

export interface Exposure {
  /** The sensitive slots of the runs that the turn touched. */
  names: Set<string>;
  /** Their values. */
  values: string[];
  /** The user's words for them. The whole message is among these where the exact words are not known. */
  words: string[];
}

const sensitiveIn = (schemas: Schema[]) => schemas.flatMap(({ form }) => form.slots.filter(isSensitive));

export function exposureOf(notes: Notes): Exposure {
  const { turn } = notes;
  const { input, state, interrupted, finished } = turn;
  const runs = [input.state?.run, interrupted?.run, turn.run].filter((run) => run !== undefined);
  const offered = state.clarification?.kind === 'intent' ? state.clarification.options : [];
  const entered = [finished, ...offered, ...runs.filter(({ id }) => id !== input.state?.run.id)];
  const opened = new Set(entered.map((scope) => scope?.intent));
  const intents = new Set([ANY, ...notes.intents, ...opened, ...runs.map(({ intent }) => intent)]);
  // A slot that the active version marks is masked at once, in older runs too.
  const all = [...new Set([turn.config, turn.active].flatMap(sensitiveSchemas))];
  const slots = sensitiveIn(all.filter(({ intent }) => intents.has(intent)));
  const names = new Set([...slots.map(({ name }) => name), ...notes.cards.map(([name]) => name)]);

  const held = [
    ...notes.values,
    ...runs.flatMap((run) => [...Object.entries(run.slots), ...Object.entries(run.guesses ?? {})]),
  ];
  const sent = sensitiveIn(all).flatMap(({ name }) => input.message.inputParams?.[name] ?? []);
  const values = held.flatMap(([name, value]) => {
    if (!names.has(name)) return [];
    if (typeof value !== 'boolean') return leavesOf(value);
    return slots.filter((slot) => slot.name === name).map(({ label }) => `${label} ${value}`);
  });
  const exposure = {
    names,
    values: [...leavesOf(sent), ...values, ...notes.cards.map(([, number]) => number)],
    words: [] as string[],
  };
  if (turn.secretText !== undefined) return exposure;

  const ordinary = held.flatMap(([name, value]) => (names.has(name) ? [] : [value]));
  // What a caller's `inputParams` gave is not to be looked for in the text.
  const given = { ...state.params, ...turn.run.params, ...turn.params };
  const said = notes.values.flatMap(([name, value]) => {
    const verdict =
      Object.hasOwn(given, name) && slots.find((slot) => slot.name === name)?.accept(given[name]!);
    return names.has(name) && !(verdict && verdict.ok && sameJson(verdict.value, value)) ? [value] : [];
  });
  // The answer to "which did you mean?" has the message before it read.
  const earlier = input.state?.clarification?.kind === 'intent' ? input.state.clarification.text : '';
  exposure.words = [
    ...doubtedWords(notes.doubts, names),
    ...operatorWords(turn, all, ordinary),
    ...[turn.message.text, earlier].flatMap((text) => wordsIn(turn, text, { all, opened, ordinary, said })),
  ];
  return exposure;
}

/** What an operator wrote goes to the user's stream, so it is never masked whole. */
function operatorWords(turn: Turn, all: Schema[], ordinary: Json[]): string[] {
  const { event } = turn.message;
  const text =
    event?.kind === 'operator' ? event.text : event?.kind === 'approval' ? event.reason : undefined;
  return text
    ? all.flatMap((schema) => typedWords(turn, text, schema, situationOf(turn, undefined), ordinary).words)
    : [];
}

interface Search {
  all: Schema[];
  /** The intents that the message began, or may be about to. */
  opened: Set<string | undefined>;
  ordinary: Json[];
  /** The sensitive values that the turn took from the message, by code or by the model. */
  said: Json[];
}

function wordsIn(turn: Turn, text: string, { all, opened, ordinary, said }: Search): string[] {
  if (text.trim() === '') return [];
  const before = turn.input.state?.run;
  const { certain, request } = turn.pass.understanding;
  const answered = certain && !request && !turn.pass.opening;
  // A message that does not answer the open question may be meant for an interrupted run.
  const waiting = [before, ...(answered ? [] : (turn.input.state?.stack ?? []))];
  const words: string[] = [];
  const located: Json[] = [];
  const taken = [...said];
  let whole = false;
  for (const schema of all) {
    const underway = waiting.find(
      (run) => run && run.waiting.kind !== 'nothing' && [ANY, run.intent].includes(schema.intent),
    );
    const opens = opened.has(schema.intent);
    // Other flows' slots are looked for too, as a value can come before its flow has begun.
    if (!underway && !opens && answered && before?.waiting.kind !== 'nothing') continue;
    const found = typedWords(turn, text, schema, situationOf(turn, underway), ordinary);
    words.push(...found.words);
    located.push(...found.located);
    if (!underway && !opens) continue;
    taken.push(...found.values);
    if (found.unread && !answered) whole = true;
    // A question may carry a value too, and no slot has read it.
    if (underway && found.aside) words.push(found.aside);
  }
  const letters = lettersOf(text);
  const isLocated = (value: Json): boolean =>
    located.some((other) => sameJson(other, value)) ||
    (typeof value === 'string' && letters.includes(lettersOf(value)));
  return whole || !taken.every(isLocated) ? [...words, text] : words;
}

/** How a message is read as the run's next one, or without a run as the request that opens one. */
export function situationOf(turn: Turn, run: FlowRun | undefined): Situation {
  return {
    awaiting: run ? answerTo(awaitedBy(run).kind) : 'nothing',
    asked: run ? askedBy(run) : [],
    question: run?.waiting.question ?? '',
    values: run?.slots ?? {},
    opening: !run,
    ...turn.clock,
  };
}
