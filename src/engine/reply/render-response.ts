import { writeJson } from '../../data/json.ts';
import type { Response } from '../contract/config.ts';
import { printed } from '../../expressions/scope.ts';
import type { Payload } from '../contract/extensions.ts';
import { askModel, jsonIn, scopeFor, type ModelAnswer } from '../calls/model-call.ts';
import { slotSummary } from './showing.ts';
import type { Template } from '../../expressions/templates/template.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';

export interface Rendered {
  payload: Payload;
  /** The templates that decided what it shows. */
  templates: Template[];
}

/** `derive` is false where a model call would add nothing, as when a question is only asked again. */
export async function renderResponse(
  turn: Turn,
  row: Response,
  confirms: boolean,
  derive = true,
): Promise<Rendered> {
  const prompt =
    row.type === 'DERIVED'
      ? turn.config.prompts
          .inForce(turn.run)
          .find(({ type, user, system }) => type === row.format && (user.source || system.source))
      : undefined;
  const templates = [row.exact, prompt?.system, prompt?.user].filter((template) => template !== undefined);
  const scope = await scopeFor(turn, templates);
  const exact = (): Rendered => {
    const text = row.exact!.render(scope);
    const problem = problemWith(row, text);
    if (problem) throw new TurnError('RESPONSE_RESOLUTION_FAILED', `ce_response ${row.id} is ${problem}`);
    turn.audit('RESPONSE_EXACT', { text });
    return { payload: { type: row.format, value: text }, templates };
  };
  const selected = {
    responseId: row.id,
    responseType: row.type,
    outputFormat: row.format,
    templateId: prompt?.id ?? null,
  };
  turn.audit('RESOLVE_RESPONSE_SELECTED', selected);
  if (row.exact && !(prompt && derive && turn.input.hasModel)) return exact();
  if (!prompt) {
    const { intent, state } = turn.run;
    throw new TurnError(
      'PROMPT_TEMPLATE_NOT_FOUND',
      `${intent} has no ${row.format} prompt template for ${state}.`,
    );
  }

  const user = prompt.user.render(scope);
  const answer = await askModel(turn, {
    purpose: 'respond',
    stage: 'RESOLVE_RESPONSE',
    source: row.format === 'TEXT' ? 'TextOutputFormatResolver' : 'JsonOutputFormatResolver',
    system: [prompt.system.render(scope), row.format === 'JSON' ? 'Answer with one JSON document.' : ''],
    user: [user, row.hint ?? ''],
    temperature: prompt.temperature,
    schema: row.schema?.definition,
  });
  const derived = usable(row, answer);
  if (!derived.ok) {
    if (row.exact) return exact();
    throw new TurnError(derived.error.code, derived.error.message, true);
  }
  const omitted = confirms ? omittedValues(turn, row.exact?.render(scope) ?? user, derived.text) : [];
  if (omitted.length > 0 && row.exact) return exact();
  if (omitted.length > 0 && row.format === 'JSON') {
    throw new TurnError('LLM_INVALID_RESPONSE', "The model's confirmation leaves out a value.", true);
  }
  const value =
    omitted.length > 0 ? `${derived.text} ${turn.say('summary', { values: omitted })}` : derived.text;
  return { payload: { type: row.format, value }, templates };
}

function usable(row: Response, answer: ModelAnswer): ModelAnswer {
  if (!answer.ok) return answer;
  const text = row.format === 'JSON' ? (writeJson(jsonIn(answer.text)) ?? '') : answer.text.trim();
  const problem = text === '' && row.format === 'TEXT' ? 'empty.' : problemWith(row, text);
  if (!problem) return { ok: true, text };
  return { ok: false, error: { code: 'LLM_INVALID_RESPONSE', message: `The model's reply is ${problem}` } };
}

function problemWith({ format, schema }: Response, text: string): string | undefined {
  if (format === 'TEXT') return undefined;
  const json = jsonIn(text);
  if (json === undefined) return 'not JSON.';
  const problem = schema?.check(json);
  return problem && `not of the response's json_schema: ${problem}`;
}

/** The user confirms what they are shown, so a model may reword a confirmation but not drop or alter a value. */
function omittedValues(turn: Turn, intended: string, derived: string): string[] {
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/(?<=\d),(?=\d{2,3}\b)/g, '')
      .replace(/\.0+\b/g, '')
      .replace(/(?:[^\p{L}\p{N}.]|\.(?!\d))+/gu, ' ')
      .trim()} `;
  const [wanted, shown] = [wordsOf(intended), wordsOf(derived)];
  const omitted = Object.keys(turn.run.slots).filter((name) => {
    const value = wordsOf(printed(turn.run.slots[name]));
    return wanted.includes(value) && !shown.includes(value);
  });
  return slotSummary(turn, omitted);
}
