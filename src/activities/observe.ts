/** The log line, metrics and span of each turn and each attempt at an effect. They hold codes and names only. */
import { context, SpanKind, trace, type Attributes } from '@opentelemetry/api';
import type { Logger } from 'pino';
import { EffectError, type EffectRequest, type ModelRequest, type Outcome } from '../effects/effects.ts';
import type { Reply } from '../engine/index.ts';
import type { Completion, ModelClient } from '../connectors/model/model-client.ts';
import type { OpenTurn, PendingEffect } from '../store/turns/load-turn.ts';
import { plainCode } from '../telemetry/faults.ts';
import { bounded, metrics } from '../telemetry/metrics.ts';
import { continuing, endSpan, tracer } from '../telemetry/tracing.ts';

/** A turn may pass through several workers, so the one that commits it reports the whole, from its acceptance. */
export function observeTurn(
  log: Logger,
  { conversationId, open, startedAt }: { conversationId: string; open: OpenTurn; startedAt: number },
  { success, errorCode, intent, state, modelCalls }: Reply,
): void {
  const turn = open.number;
  const trigger = open.content.event?.kind ?? 'message';
  const code = success ? undefined : plainCode(errorCode);
  const startTime = startedAt - open.ageMs;
  const durationMs = Math.max(Date.now() - startTime, 0);
  metrics.turns.inc({ trigger, outcome: code ? bounded(code) : 'succeeded' });
  metrics.turnSeconds.observe({ trigger }, durationMs / 1000);

  const attributes = {
    ...placeOf(conversationId, turn),
    'turnkeep.trigger': trigger,
    'turnkeep.intent': intent,
    'turnkeep.state': state,
  };
  const span = tracer().startSpan('turn', { startTime, attributes }, continuing(open.traceparent));
  const traceId = span.isRecording() ? span.spanContext().traceId : undefined;
  endSpan(span, code);
  log[success ? 'info' : 'warn'](
    { conversationId, turn, trigger, intent, state, errorCode: code, modelCalls, durationMs, traceId },
    success ? 'Turn finished' : 'Turn failed',
  );
}

export async function observeAttempt(
  log: Logger,
  { conversationId, turn, request, traceparent }: PendingEffect,
  attempt: () => Promise<Outcome>,
): Promise<Outcome> {
  const { kind, name } = request;
  const began = performance.now();
  const parent = continuing(traceparent);
  const attributes = placeOf(conversationId, turn);
  const span = tracer().startSpan(`${kind} ${name}`, { kind: SpanKind.CLIENT, attributes }, parent);

  const end = (outcome: Outcome['kind'], code?: string, status?: number): void => {
    const durationMs = Math.round(performance.now() - began);
    count(request, outcome, (performance.now() - began) / 1000);
    const traceId = span.isRecording() ? span.spanContext().traceId : undefined;
    const errorCode = code && plainCode(code);
    span.setAttributes({ 'turnkeep.outcome': outcome, 'http.response.status_code': status });
    if (outcome === 'succeeded') return endSpan(span);
    endSpan(span, errorCode ?? outcome);
    log.warn(
      { conversationId, turn, kind, effect: name, outcome, errorCode, status, durationMs, traceId },
      'Call failed',
    );
  };
  try {
    const outcome = await context.with(trace.setSpan(parent, span), attempt);
    end(outcome.kind, outcome.kind === 'failed' ? outcome.error.code : undefined);
    return outcome;
  } catch (error) {
    const { failure, verdict } = EffectError.from(error);
    const maybeWritten = 'writeKey' in request && verdict.impact === 'unknown';
    end(maybeWritten ? 'unknown' : 'failed', failure.code, failure.status);
    throw error;
  }
}

/** Called within the attempt that the answer belongs to. */
export function observeTokens(
  { name }: ModelRequest,
  { provider, model }: ModelClient,
  { promptTokens, completionTokens }: Completion,
): void {
  for (const [direction, tokens] of Object.entries({ input: promptTokens, output: completionTokens })) {
    // A counter throws at any other number, and the answer would be lost with it.
    if (!Number.isSafeInteger(tokens) || tokens! < 0) continue;
    metrics.modelTokens.inc({ purpose: bounded(name), direction }, tokens);
    trace.getActiveSpan()?.setAttribute(`gen_ai.usage.${direction}_tokens`, tokens!);
  }
  trace.getActiveSpan()?.setAttributes({ 'gen_ai.provider.name': provider, 'gen_ai.request.model': model });
}

function count({ kind, name }: EffectRequest, outcome: Outcome['kind'], seconds: number): void {
  if (kind === 'model') {
    metrics.modelCalls.inc({ purpose: bounded(name), outcome });
    metrics.modelSeconds.observe({ purpose: bounded(name) }, seconds);
  } else {
    metrics.toolCalls.inc({ tool: bounded(name), outcome });
    metrics.toolSeconds.observe({ tool: bounded(name) }, seconds);
  }
}

function placeOf(conversationId: string, turn: number): Attributes {
  return { 'turnkeep.conversation_id': conversationId, 'turnkeep.turn': turn };
}
