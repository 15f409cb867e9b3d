import { EffectError, type ModelRequest, type Outcome } from '../effects/effects.ts';
import { storableText } from '../data/json.ts';
import type { PendingEffect } from '../store/turns/load-turn.ts';
import { driverError } from '../store/connection/outages.ts';
import { ceLlmCallLog } from '../store/schema/runtime-schema.ts';
import { faultOf, plainCode } from '../telemetry/faults.ts';
import { observeTokens } from './observe.ts';
import type { Services } from './services.ts';

type LoggedCall = typeof ceLlmCallLog.$inferInsert;

const PRIVATE = '[private]';
/** A broken foreign key: the conversation has been erased since the call began. */
const ERASED = '23503';

/** One attempt, logged in `ce_llm_call_log` whether or not it succeeds. The turn never waits for the log. */
export async function attemptModel(
  { database, model, log }: Services,
  { conversationId, turn }: PendingEffect,
  request: ModelRequest,
  cancelled: AbortSignal,
): Promise<Outcome> {
  if (!model) {
    const failure = {
      code: 'LLM_CALL_FAILED',
      message: 'This worker has no model: TURNKEEP_MODEL is not set.',
    };
    throw new EffectError(failure, { retryable: true, impact: 'none' });
  }
  const began = performance.now();
  const record = (ending: Partial<LoggedCall> & Pick<LoggedCall, 'success'>): void => {
    const call: LoggedCall = {
      conversation_id: conversationId,
      turn,
      intent_code: request.intent,
      state_code: request.state,
      purpose: request.name,
      provider: model.provider,
      model: model.model,
      temperature: request.temperature,
      prompt_text: request.private
        ? PRIVATE
        : request.messages.map(({ role, content }) => `${role}: ${content}`).join('\n\n'),
      latency_ms: Math.round(performance.now() - began),
      ...ending,
    };
    database.db
      .insert(ceLlmCallLog)
      .values(call)
      .catch((error: unknown) => {
        if (driverError(error).code === ERASED) return;
        log.warn({ conversationId, turn, fault: faultOf(error) }, 'A model call was not logged');
      });
  };
  try {
    const completion = await model.complete(request, cancelled);
    const { text, promptTokens, completionTokens } = completion;
    observeTokens(request, model, completion);
    record({
      success: true,
      response_text: request.private ? PRIVATE : storableText(text),
      prompt_tokens: promptTokens,
      completion_tokens: completionTokens,
    });
    return { kind: 'succeeded', result: text };
  } catch (error) {
    // An endpoint's error may quote the prompt.
    const { code, message } = EffectError.from(error).failure;
    record({ success: false, error_message: request.private ? plainCode(code) : storableText(message) });
    throw error;
  }
}
