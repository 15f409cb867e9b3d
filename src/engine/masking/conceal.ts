/** Keeps sensitive values out of what a turn records. Its state, its calls and its reply keep the real ones. */
import { scopeOf } from '../../expressions/scope.ts';
import type { JsonObject } from '../../data/json.ts';
import { PRIVATE } from '../../data/mask.ts';
import { HISTORY_CHARACTERS } from '../calls/model-call.ts';
import type { AuditEvent, TurnLog, TurnResult } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { exposureOf } from './exposure.ts';
import { Masker } from './masker.ts';
import { notesOf, type Notes } from './notes.ts';
import { spellingsOf } from './spellings.ts';

export { watchTurn } from './notes.ts';

/** How much a conversation remembers, in order to mask it when an earlier turn is quoted. */
const REMEMBERED = { spellings: 200, characters: 20_000 };
/** Among the remembered spellings, it says that earlier turns hold more than these can find. */
const INCOMPLETE = '*';
/** A message of fewer words, such as "Hi" or an intent's name, would mask the pack's own words. */
const FEW_WORDS = 3;

/** Keys of an audit event that come from the configuration, and that a short value such as 2 must not hide. */
const STRUCTURAL = /^(intent|state|_meta|ruleIds|(rule|response|schema|policy|verbose)Id)$/;
const PROGRESS_TEXTS = /^(text|message|errorMessage)$/;
const MODEL_TEXTS = /^(system_prompt|user_prompt|json|output)$/;

export class Concealer {
  /** The spellings that the conversation's state keeps, to mask them in later turns. */
  readonly remembered: string[];
  readonly spellings: string[];
  private readonly masker: Masker;
  private readonly hidesPrompts: boolean;
  private readonly hidesWords: boolean;

  /** While the turn is `unfinished`, the model may yet find a value where code sees none. */
  constructor(notes: Notes, unfinished: boolean) {
    const { turn } = notes;
    const { text } = turn.message;
    const { names, values, words } = exposureOf(notes);
    const before = turn.input.state?.concealed ?? [];
    const known = [...new Set([...values, ...words, ...before])];
    this.remembered = withinBounds(known, [text, turn.payload?.value ?? '']);
    this.hidesPrompts = before.includes(INCOMPLETE);

    const passes = [turn.pass, turn.interrupted?.pass];
    const reworded = passes.flatMap((pass) => pass?.signals.standalone_query ?? []);
    const retold = [
      ...(known.length > 0 ? reworded : []),
      ...(before.length > 0 ? [turn.input.state!.memory.summary] : []),
      ...(known.length > 0 ? notes.retellings : []),
      ...(unfinished && turn.modelCalls > 0 && text.split(/\s+/).length > FEW_WORDS ? [text] : []),
    ];
    const scope = { ...scopeOf({}), locale: turn.state.locale, timeZone: turn.timeZone };
    this.spellings = [...known.flatMap((value) => spellingsOf(value, scope)), ...retold];
    this.masker = new Masker(this.spellings, names);
    this.hidesWords = [text, turn.pass.text].some((said) => this.masker.text(said) !== said);
  }

  event({ stage, step, payload }: AuditEvent): AuditEvent {
    const members = Object.keys(payload).map((key) => {
      if (stage === 'VERBOSE' ? !PROGRESS_TEXTS.test(key) : STRUCTURAL.test(key)) return [key, payload[key]];
      const hidden = this.hidesPrompts && stage.includes('_LLM_') && MODEL_TEXTS.test(key);
      // A part of the message cannot be told by the spellings that mask the whole.
      const quotes = key === 'unread' && this.hidesWords;
      return [key, hidden || quotes ? PRIVATE : this.masker.member(payload, key)];
    });
    return { stage, step, payload: Object.fromEntries(members) as JsonObject };
  }

  log({ events, steps }: TurnLog): TurnLog {
    return {
      events: events.map((event) => this.event(event)),
      steps: steps.map((step) => (step.error ? { ...step, error: this.masker.text(step.error) } : step)),
    };
  }
}

/** The latest come first, and stay. */
function withinBounds(known: string[], texts: string[]): string[] {
  let characters = 0;
  const kept = known
    .filter(({ length }) => length <= HISTORY_CHARACTERS)
    .slice(0, REMEMBERED.spellings)
    .filter(({ length }) => (characters += length) <= REMEMBERED.characters);
  // A prompt's history cuts a long text, perhaps in the middle of a value.
  const cut = known.length > 0 && texts.some(({ length }) => length > HISTORY_CHARACTERS);
  return kept.length < known.length || cut ? [...new Set([INCOMPLETE, ...kept])] : kept;
}

const finished = new WeakMap<TurnLog, Concealer>();

/** The concealer of the turn with this log, as far as that has got. Undefined unless the turn is private. */
export function concealerOf(log: TurnLog): Concealer | undefined {
  const notes = notesOf(log);
  return notes && (finished.get(log) ?? new Concealer(notes, true));
}

export function concealTurn({ host: { log } }: Turn, result: TurnResult): TurnResult {
  const notes = notesOf(log);
  if (!notes) return result;
  const concealer = new Concealer(notes, false);
  finished.set(log, concealer);
  Object.assign(log, concealer.log(log));
  result.state.concealed = concealer.remembered;
  for (const request of result.afterwards ?? []) if (request.kind === 'model') request.private = true;
  return result;
}
