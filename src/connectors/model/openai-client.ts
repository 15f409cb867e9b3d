/** Any endpoint that speaks OpenAI's Chat Completions. */
import OpenAI from 'openai';
import { rounded } from '../../data/integers.ts';
import { EffectError, RESULT_LIMIT_BYTES, type ModelRequest } from '../../effects/effects.ts';
import { isObject, writeJson, type Json } from '../../data/json.ts';
import { retryAfterMs } from '../../effects/retry-after.ts';
import type { Completion, ModelClient } from './model-client.ts';

export type { ModelClient } from './model-client.ts';

/** From the most to the least that an endpoint can do to hold its answer to a schema. */
const FORMATS = ['json_schema', 'json_object', 'prompt'] as const;

export function modelFromEnv(env: NodeJS.ProcessEnv): ModelClient | undefined {
  const model = env.TURNKEEP_MODEL?.trim();
  if (!model) return undefined;
  // The library insists on a key, which a local endpoint ignores. Temporal does the retrying.
  const client = new OpenAI({
    baseURL: env.OPENAI_BASE_URL || undefined,
    apiKey: env.OPENAI_API_KEY || 'none',
    maxRetries: 0,
  });
  return new OpenAiClient(client, model);
}

class OpenAiClient implements ModelClient {
  readonly provider = 'openai';
  /** What this endpoint has been found to take. */
  private takes = { format: 0, temperature: true };

  constructor(
    private readonly client: OpenAI,
    readonly model: string,
  ) {}

  async complete(request: ModelRequest, outer: AbortSignal): Promise<Completion> {
    // The library's own timeout ends with the headers, and would not catch a body that stalls.
    const signal = AbortSignal.any([outer, AbortSignal.timeout(request.timeoutMs)]);
    const takes = { ...this.takes };
    for (;;) {
      try {
        const completion = await this.client.chat.completions.create(this.bodyOf(request, takes), { signal });
        // An author's own schema may be what was refused, which says nothing about the endpoint.
        if (!request.schema || isStrict(request.schema)) this.takes = takes;
        return completionOf(completion);
      } catch (error) {
        const complaint =
          error instanceof OpenAI.APIError && [400, 422].includes(error.status as number)
            ? error.message
            : '';
        if (takes.temperature && /temperature/i.test(complaint)) takes.temperature = false;
        else if (
          request.schema &&
          takes.format < 2 &&
          /response_format|json_schema|json_object/i.test(complaint)
        )
          takes.format++;
        else throw failureOf(error, signal);
      }
    }
  }

  private bodyOf(
    { name, messages, schema, temperature }: ModelRequest,
    takes: OpenAiClient['takes'],
  ): OpenAI.ChatCompletionCreateParamsNonStreaming {
    const body = {
      model: this.model,
      messages,
      ...(takes.temperature && temperature !== undefined && { temperature }),
    };
    if (!schema) return body;
    const format = FORMATS[takes.format];
    if (format === 'json_schema') {
      // The SDK cannot send a long integer. The answer is checked against the exact schema.
      const near = rounded(schema);
      return {
        ...body,
        response_format: { type: format, json_schema: { name, schema: near, strict: isStrict(schema) } },
      };
    }
    const content = `Answer with one JSON document of this JSON Schema, and nothing else: ${writeJson(schema)}`;
    return {
      ...body,
      messages: [{ role: 'system', content }, ...messages],
      ...(format === 'json_object' && { response_format: { type: format } }),
    };
  }
}

/** Strict mode takes only objects that require every key and allow no others. */
function isStrict(schema: Json | undefined): boolean {
  if (!isObject(schema) || schema.type === undefined) return false;
  if (schema.type === 'array') return isStrict(schema.items);
  if (schema.type !== 'object') return true;
  const { properties, required, additionalProperties } = schema;
  if (!isObject(properties) || !Array.isArray(required) || additionalProperties !== false) return false;
  return Object.entries(properties).every(([key, inner]) => required.includes(key) && isStrict(inner));
}

function completionOf(completion: Partial<OpenAI.ChatCompletion>): Completion {
  const [choice] = completion.choices ?? [];
  const text = choice?.message?.content;
  if (choice?.message?.refusal || choice?.finish_reason === 'content_filter')
    throw failure('LLM_REFUSED', 'The model refused to answer.');
  if (choice?.finish_reason === 'length')
    throw failure('LLM_TRUNCATED', "The model's answer was cut off at its token limit.");
  if (typeof text !== 'string' || text.trim() === '')
    throw failure('LLM_EMPTY_RESPONSE', "The model's answer is empty.");
  if (Buffer.byteLength(text) > RESULT_LIMIT_BYTES)
    throw failure('LLM_INVALID_RESPONSE', "The model's answer is over 256 KB.");
  return {
    text,
    promptTokens: completion.usage?.prompt_tokens,
    completionTokens: completion.usage?.completion_tokens,
  };
}

/** The endpoint's own words are left out: those of a 401 quote part of the key. */
function failureOf(error: unknown, signal: AbortSignal): EffectError {
  if (error instanceof EffectError) return error;
  if (signal.aborted) return failure('LLM_TIMEOUT', 'The model did not answer in time.', true);
  if (!(error instanceof OpenAI.APIError) || error.status === undefined) {
    return failure('LLM_CALL_FAILED', 'The model endpoint could not be reached, or sent no JSON.', true);
  }
  const { status, code, headers } = error as { status: number; code?: string | null; headers?: Headers };
  // A 429 for want of credit does not pass with time.
  const retryable = status >= 500 || ([408, 409, 429].includes(status) && code !== 'insufficient_quota');
  return new EffectError(
    {
      code: 'LLM_CALL_FAILED',
      message: `The model endpoint answered ${status}${code ? ` (${code})` : ''}.`,
      status,
    },
    {
      retryable,
      impact: 'none',
      retryAfterMs: Number(headers?.get('retry-after-ms')) || retryAfterMs(headers),
    },
  );
}

function failure(code: string, message: string, retryable = false): EffectError {
  return new EffectError({ code, message }, { retryable, impact: 'none' });
}
