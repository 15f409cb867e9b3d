import type { Failure, ModelRequest } from '../../effects/effects.ts';
import type { Scope } from '../../expressions/scope.ts';
import { isObject, parseJson, storable, type Json, type JsonObject } from '../../data/json.ts';
import { names, type Template } from '../../expressions/templates/template.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';

const HISTORY_NAMES = ['conversation_history', 'conversationHistory', 'history'];
/** How much of an earlier message or reply a prompt quotes, so that a few long ones cannot fill the model's window. */
export const HISTORY_CHARACTERS = 2000;

export interface ModelQuestion {
  purpose: string;
  /** How the call's audit stages begin. They end in `_LLM_INPUT`, `_LLM_OUTPUT` and `_LLM_ERROR`. */
  stage: string;
  /** The name by which `ce_verbose` rows know it, if not the step's. */
  source?: string;
  system: string[];
  user: string[];
  temperature?: number;
  schema?: JsonObject;
}

export type ModelAnswer = { ok: true; text: string } | { ok: false; error: Failure };

/** A scope for these templates. The history is read only if one of them names it. */
export async function scopeFor(turn: Turn, templates: Template[], locals: JsonObject = {}): Promise<Scope> {
  if (!templates.some((template) => names(template, HISTORY_NAMES))) return templateScope(turn, locals);
  const limit = turn.settings['convengine.flow.conversation-history.max-turns'];
  const turns =
    limit > 0 && hasHistory(turn) ? await turn.host.archive.recentTurns(turn.state.memory.since, limit) : [];
  const cut = (text: string): string => text.slice(0, HISTORY_CHARACTERS).toWellFormed();
  const history = turns.map(({ user, assistant }) => ({ user: cut(user), assistant: cut(assistant) }));
  return templateScope(turn, {
    ...Object.fromEntries(HISTORY_NAMES.map((name) => [name, history])),
    ...locals,
  });
}

export function hasHistory(turn: Turn): boolean {
  return turn.number > turn.state.memory.since + 1;
}

/** The model gets these prompts and nothing else of the conversation. */
export async function askModel(turn: Turn, question: ModelQuestion): Promise<ModelAnswer> {
  if (!turn.input.hasModel) {
    return {
      ok: false,
      error: { code: 'LLM_NOT_CONFIGURED', message: 'No model is set. Set TURNKEEP_MODEL.' },
    };
  }
  const { purpose, stage, temperature, schema } = question;
  const emitter = { source: question.source ?? turn.step };
  const [system, user] = [question.system, question.user].map((parts) => parts.filter(Boolean).join('\n\n'));
  turn.audit(
    `${stage}_LLM_INPUT`,
    { system_prompt: system!, user_prompt: user!, schema: schema ?? null },
    emitter,
  );
  turn.modelCalls++;
  const outcome = await turn.host.effects.model(turn.uniqueKey(`model:${purpose}`), {
    ...modelBounds(turn),
    kind: 'model',
    name: purpose,
    intent: turn.run.intent,
    state: turn.run.state,
    messages: [
      { role: 'system' as const, content: system! },
      { role: 'user' as const, content: user! },
    ].filter(({ content }) => content !== ''),
    temperature,
    schema,
  });
  if (outcome.kind === 'succeeded' && typeof outcome.result === 'string') {
    turn.audit(`${stage}_LLM_OUTPUT`, { [schema ? 'json' : 'output']: outcome.result }, emitter);
    return { ok: true, text: outcome.result };
  }
  const error =
    outcome.kind === 'failed' ? outcome.error : { code: 'LLM_CALL_FAILED', message: 'No answer came.' };
  turn.audit(`${stage}_LLM_ERROR`, { errorCode: error.code, message: error.message }, emitter);
  return { ok: false, error };
}

export function modelBounds({ settings }: Turn): Pick<ModelRequest, 'timeoutMs' | 'retry'> {
  return {
    timeoutMs: settings['turnkeep.model.timeout-ms'],
    retry: {
      maxAttempts: settings['turnkeep.model.max-attempts'],
      initialBackoffMs: 500,
      backoffMultiplier: 2,
      maxBackoffMs: 5000,
    },
  };
}

/** An endpoint without structured output often puts its JSON in a code fence. */
export function jsonIn(text: string): Json | undefined {
  const json = parseJson(text.trim().replace(/^```(?:json)?([^]*)```$/i, '$1'));
  return json === undefined ? undefined : storable(json);
}

export function objectIn(answer: ModelAnswer): JsonObject | undefined {
  const json = answer.ok ? jsonIn(answer.text) : undefined;
  return isObject(json) ? json : undefined;
}

/** An object in the form that strict structured output wants: every key required, and no others. */
export function strictObject(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
