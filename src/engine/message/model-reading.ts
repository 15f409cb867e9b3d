/** One model call that returns a message's acts, values and intents together. Nothing in it is trusted. */
import { offersOfSlot } from '../choices/offers.ts';
import { ANY } from '../contract/scope-index.ts';
import { printed } from '../../expressions/scope.ts';
import { isObject, parseJson, sameJson, writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { askModel, hasHistory, objectIn, scopeFor, strictObject } from '../calls/model-call.ts';
import type { Template } from '../../expressions/templates/template.ts';
import type { Turn } from '../turn/turn.ts';
import type { Slot, Act, Doubt } from '../../language/index.ts';

const ACTS: Partial<Record<Act, string>> = {
  affirm: 'agrees to the open question, with no condition and no change',
  negate: 'says no to it',
  conditional: 'agrees only if something holds, or hesitates',
  edit: 'wants a value changed',
  question: 'asks for information',
  cancel: 'abandons the current request',
  restart: 'wants to begin it again',
  retry: 'wants a failed step tried again',
  repeat: 'wants the last reply again',
  skip: 'will not give the value asked for',
  resume: 'returns to an earlier request',
  greeting: 'greets',
  thanks: 'thanks',
  farewell: 'takes leave',
  help: 'asks what can be done here',
};

const CHOICES_DESCRIBED = 50;

const GIVES_DETAILS = {
  type: 'boolean',
  description:
    'Whether the message gives any specifics of its request, such as an amount, a name, a date or a choice.',
};

export interface ModelReading {
  acts: Act[];
  confidence: number;
  values: JsonObject;
  doubts: Doubt[];
  /** Known intents only, best first. */
  intents: { intent: string; confidence: number }[];
  standaloneQuery: string | null;
  /** The message gives nothing that any flow could store. */
  bare: boolean;
}

/** `extract` asks for the values alone. Gives nothing if the call fails or its answer is unusable. */
export async function readByModel(
  turn: Turn,
  purpose: 'understand' | 'extract',
): Promise<ModelReading | undefined> {
  const { settings, run } = turn;
  const slots = (turn.form?.slots ?? []).filter(({ schema }) => schema['x-secret'] !== true);
  const extraction = [run.state, ANY]
    .flatMap((state) => turn.config.prompts.at(run.intent, state))
    .find(({ type }) => type === 'SCHEMA_JSON');
  const full = purpose === 'understand';
  const rewrites = full && settings['convengine.flow.query-rewrite.enabled'] && hasHistory(turn);
  const sections: [system: Template, user: Template][] = [
    [settings['DialogueActStep.SYSTEM_PROMPT'], settings['DialogueActStep.USER_PROMPT']],
  ];
  if (full)
    sections.push([
      settings['AgentIntentResolver.SYSTEM_PROMPT'],
      settings['AgentIntentResolver.USER_PROMPT'],
    ]);
  if (rewrites) {
    sections.push([
      settings['DialogueActStep.QUERY_REWRITE_SYSTEM_PROMPT'],
      settings['DialogueActStep.QUERY_REWRITE_USER_PROMPT'],
    ]);
  }
  if (extraction && slots.length > 0) sections.push([extraction.system, extraction.user]);

  const scope = await scopeFor(turn, sections.flat());
  const answer = objectIn(
    await askModel(turn, {
      purpose,
      stage: full ? 'DIALOGUE_ACT' : 'SCHEMA_EXTRACTION',
      system: sections.map(([system]) => system.render(scope)),
      user: sections.map(([, user]) => user.render(scope)),
      temperature: extraction?.temperature ?? 0,
      schema: strictObject({
        ...(full && actFields(turn)),
        ...(rewrites && { standaloneQuery: { type: ['string', 'null'] } }),
        // With no form to fill, this can spare the new flow a call of its own.
        ...(full && slots.length === 0 && { givesDetails: GIVES_DETAILS }),
        values: valuesField(turn, slots),
        confidence: { type: 'number', description: 'From 0 to 1.' },
      }),
    }),
  );
  if (!answer) return undefined;
  const named = Array.isArray(answer.acts) ? answer.acts.map((act) => printed(act).toLowerCase()) : [];
  return {
    acts: (Object.keys(ACTS) as Act[]).filter((act) => named.includes(act)),
    confidence: fraction(answer.confidence),
    ...checkedValues(turn, slots, isObject(answer.values) ? answer.values : {}),
    intents: knownIntents(turn, answer.intents),
    bare: answer.givesDetails === false,
    standaloneQuery:
      (rewrites && typeof answer.standaloneQuery === 'string' && answer.standaloneQuery.trim()) || null,
  };
}

function actFields({ active }: Turn): JsonObject {
  const meanings = Object.entries(ACTS).map(([act, meaning]) => `${act}: ${meaning}`);
  const intent = { type: 'string', enum: active.intents.size > 0 ? [...active.intents.keys()] : ['UNKNOWN'] };
  return {
    acts: {
      type: 'array',
      description: meanings.join('; '),
      items: { type: 'string', enum: Object.keys(ACTS) },
    },
    intents: { type: 'array', items: strictObject({ intent, confidence: { type: 'number' } }) },
  };
}

/** Ranges are described and not enforced: a model that had to obey them would bend a wrong value to fit. */
function valuesField(turn: Turn, slots: Slot[]): JsonObject {
  const fields = slots.map(({ name, schema }): [string, Json] => {
    const scalar = ['number', 'integer', 'boolean'].includes(printed(schema.type));
    const type = schema.type === 'integer' ? 'number' : scalar ? schema.type! : 'string';
    const labels = offersOfSlot(turn, name)
      .slice(0, CHOICES_DESCRIBED)
      .map(({ label }) => label);
    const described =
      labels.length > 0
        ? { ...schema, examples: labels, description: 'The label of the choice that is meant.' }
        : schema;
    return [name, { type: [type, 'null'], description: writeJson(described) }];
  });
  const today = new Date(turn.input.now).toLocaleDateString('sv', { timeZone: turn.timeZone });
  const description = `Values that this message gives; null for the rest. Dates are ISO 8601, and today is ${today}.`;
  return { ...strictObject(Object.fromEntries(fields)), description };
}

function checkedValues(
  turn: Turn,
  slots: Slot[],
  given: JsonObject,
): Pick<ModelReading, 'values' | 'doubts'> {
  const values: JsonObject = {};
  const doubts: Doubt[] = [];
  for (const { name, schema, accept } of slots) {
    const raw = Object.hasOwn(given, name) ? given[name]! : null;
    if (raw === null || printed(raw).trim() === '') continue;
    const nested = typeof raw === 'string' && (schema.type === 'object' || schema.type === 'array');
    const verdict = accept(nested ? (parseJson(raw) ?? raw) : raw);
    if (!verdict.ok) doubts.push({ kind: 'invalid', slot: name, text: printed(raw), need: verdict.need });
    else if (!sameJson(verdict.value, turn.run.slots[name])) values[name] = verdict.value;
  }
  return { values, doubts };
}

function knownIntents({ active }: Turn, given: Json | undefined): ModelReading['intents'] {
  return (Array.isArray(given) ? given.filter(isObject) : [])
    .map((score) => ({
      intent: printed(score.intent).trim().toUpperCase(),
      confidence: fraction(score.confidence),
    }))
    .sort((a, b) => b.confidence - a.confidence)
    .filter(
      ({ intent }, at, all) => active.intents.has(intent) && all.findIndex((s) => s.intent === intent) === at,
    );
}

function fraction(value: Json | undefined): number {
  return typeof value === 'number' ? Math.min(Math.max(value, 0), 1) : 0;
}
