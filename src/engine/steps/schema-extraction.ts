import { keepGuesses } from '../message/checks.ts';
import { keptText } from '../choices/wishes.ts';
import { printed } from '../../expressions/scope.ts';
import { readByModel } from '../message/model-reading.ts';
import { readingForAudit } from '../message/audit-reading.ts';
import { withoutRefused } from '../message/by-model.ts';
import { readOpening } from '../message/situation.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Reading } from '../../language/index.ts';
import type { Understanding } from '../turn/pass.ts';
import { runRules } from '../rules/run-rules.ts';
import { storeValues } from '../run/slots.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';

type GivenValues = Pick<Understanding, 'values' | 'doubts'>;

/** Fills the slots of the schema in force, from the message and from the caller's `inputParams`. */
export const schemaExtraction: Step = {
  name: 'SchemaExtractionStep',
  async run(turn) {
    const { schema, run, pass } = turn;
    const first = pass.extractedFor === null;
    if (!schema || schema.id === pass.extractedFor) return;
    run.formId = pass.extractedFor = schema.id;
    if (pass.signals.skip_schema_extraction && !pass.slotsChanged) return;

    if (!pass.signals.skip_schema_extraction) {
      const request = first && pass.opening ? readOpening(turn, pass.text) : undefined;
      turn.audit('SCHEMA_EXTRACTION_START', {
        schemaId: schema.id,
        ...(request && readingForAudit(turn, request)),
      });
      // The message is read once: an answer to one schema must not also fill the next.
      const said = request
        ? await valuesInRequest(turn, request)
        : first
          ? pass.understanding
          : { values: {}, doubts: [] };
      const sent = fromCaller(turn);
      const doubted = said.doubts.flatMap((doubt) => ('slot' in doubt ? [doubt.slot] : []));
      for (const name of doubted) delete sent.values[name!];
      await storeValues(turn, { ...sent.values, ...said.values }, [...said.doubts, ...sent.doubts]);
    }
    const { missing } = turn;
    turn.audit('SCHEMA_STATUS', {
      schemaId: schema.id,
      schemaComplete: missing.length === 0,
      missingRequiredFields: missing,
      intentLocked: missing.length > 0,
      schemaJson: run.slots,
    });
    if (missing.length > 0) turn.audit('SCHEMA_INCOMPLETE', { schemaId: schema.id, missingFields: missing });
    return await runRules(turn, 'POST_SCHEMA_EXTRACTION');
  },
};

/** Audits the two facts about the schema that rules use to advance. It never moves the state. */
export const autoAdvance: Step = {
  name: 'AutoAdvanceStep',
  run(turn) {
    if (!turn.schema) return;
    const hasAnySchemaValue = Object.keys(turn.run.slots).length > 0;
    turn.audit('AUTO_ADVANCE_FACTS', { schemaComplete: turn.missing.length === 0, hasAnySchemaValue });
  },
};

/** What code is not sure of in a flow's first message goes to the model, or else waits to be checked. */
async function valuesInRequest(turn: Turn, reading: Reading): Promise<GivenValues> {
  const { pass, settings } = turn;
  if (turn.plan?.choosing.size) turn.run.opening = { text: keptText(pass.text), tried: [] };
  const mode = settings['convengine.flow.dialogue-act.resolute'];
  const empty = pass.understanding.request?.bare && reading.certainty !== 'guessing' && !/\d/.test(pass.text);
  // Words that hold no value for code may be one for the model: a request in other words, or a free text.
  const worded =
    pass.understanding.request?.source === 'AGENT' ||
    turn.form!.slots.some(({ kind, name }) => kind === 'text' && !turn.plan?.choosing.has(name));
  const unsure = reading.certainty !== 'sure' || (reading.unread !== '' && worded);
  const wanted = mode === 'LLM_ONLY' || (mode !== 'REGEX_ONLY' && unsure);
  const model = turn.input.hasModel && wanted && !empty ? await readByModel(turn, 'extract') : undefined;
  if (!model || model.confidence < settings['AgentIntentResolver.MIN_CONFIDENCE']) {
    keepGuesses(turn, reading.guesses);
    return reading;
  }
  // Where code has a doubt, the model's guess does not settle it.
  const doubted = reading.doubts.flatMap((doubt) => (doubt.kind === 'unplaced' ? [] : (doubt.slot ?? [])));
  const values = Object.entries(withoutRefused(model, reading).values).filter(
    ([name]) => !doubted.includes(name),
  );
  const doubts = [...reading.doubts.filter(({ kind }) => kind !== 'unplaced'), ...model.doubts];
  return { values: { ...Object.fromEntries(values), ...reading.values }, doubts };
}

/** The values that `inputParams` give to empty slots. With no text, as from a submitted form, they replace values too. */
function fromCaller(turn: Turn): GivenValues {
  const submitted = turn.pass.text.trim() === '';
  const given: JsonObject = { ...turn.state.params, ...turn.offered, ...turn.run.params };
  const offer: GivenValues = { values: {}, doubts: [] };
  for (const { name, accept } of turn.form?.slots ?? []) {
    // A value that the plan has refused is asked of the user, and not sent in again.
    if (turn.run.refusals?.[name] && !submitted) continue;
    if (!Object.hasOwn(given, name) || printed(given[name]).trim() === '') continue;
    if (Object.hasOwn(turn.run.slots, name) && !(submitted && Object.hasOwn(turn.offered, name))) continue;
    const verdict = accept(given[name]!);
    if (verdict.ok) offer.values[name] = verdict.value;
    else if (submitted || turn.pass.opening) {
      offer.doubts.push({
        kind: 'invalid',
        slot: name,
        text: printed(given[name]),
        need: verdict.need,
      });
    }
  }
  return offer;
}
