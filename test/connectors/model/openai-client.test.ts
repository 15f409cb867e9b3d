import { describe, expect, it, onTestFinished } from 'vitest';
import { strictObject } from '../../../src/engine/calls/model-call.ts';
import { modelFromEnv } from '../../../src/connectors/model/openai-client.ts';
import { completion, startScriptedModel } from '../../support/scripted-model.ts';

const schema = strictObject({ ok: { type: 'boolean' } });
const error = (status, message, { code = null, headers = {} } = {}) => ({
  http: { status, headers, body: { error: { message, code } } },
});

async function endpoint(script) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  const client = modelFromEnv(server.env);
  const request = { name: 'test', messages: [{ role: 'user', content: 'Hi' }], timeoutMs: 20_000 };
  const ask = (more = {}) => client.complete({ ...request, ...more } as any, new AbortController().signal);
  return { ask, bodies: () => server.requests.map(({ body }) => body) };
}

describe('the model client', () => {
  it('does not exist unless a model is named', () => {
    expect(modelFromEnv({ OPENAI_API_KEY: 'key', TURNKEEP_MODEL: ' ' })).toBeUndefined();
  });

  it('needs no key, and asks for strict output only where the schema allows it', async () => {
    const { ask, bodies } = await endpoint(() => ({ ok: true }));
    expect(await ask({ schema })).toEqual({ text: '{"ok":true}', promptTokens: 11, completionTokens: 7 });
    await ask({ schema: { type: 'object', properties: { ok: {} } } });
    expect(bodies().map((body) => body.response_format.json_schema.strict)).toEqual([true, false]);
  });

  it('falls back where an endpoint lacks json_schema, JSON mode or temperature, and remembers', async () => {
    const { ask, bodies } = await endpoint(({ body }) => {
      if (body.response_format)
        return error(400, `'response_format' of type '${body.response_format.type}' is not supported.`);
      return 'temperature' in body ? error(400, "Unsupported value: 'temperature'.") : { ok: true };
    });
    await ask({ schema, temperature: 0 });
    await ask({ schema, temperature: 0 });
    expect(bodies().map((body) => body.response_format?.type)).toEqual([
      'json_schema',
      'json_object',
      undefined,
      undefined,
      undefined,
    ]);
    expect(bodies().at(-1).messages[0].content).toContain(JSON.stringify(schema));
  });

  it.each([
    [
      'a refusal',
      { http: { body: completion('', { message: { content: null, refusal: 'No.' } }) } },
      'LLM_REFUSED',
      { retryable: false },
    ],
    [
      'a filtered answer',
      { http: { body: completion('x', { finish_reason: 'content_filter' }) } },
      'LLM_REFUSED',
      { retryable: false },
    ],
    [
      'a cut answer',
      { http: { body: completion('{"o', { finish_reason: 'length' }) } },
      'LLM_TRUNCATED',
      { retryable: false },
    ],
    ['no choices', { http: { body: {} } }, 'LLM_EMPTY_RESPONSE', { retryable: false }],
    [
      'a 429',
      error(429, 'Slow', { headers: { 'retry-after': '7' } }),
      'LLM_CALL_FAILED',
      { retryable: true, retryAfterMs: 7000 },
    ],
    ['no credit', error(429, 'Pay', { code: 'insufficient_quota' }), 'LLM_CALL_FAILED', { retryable: false }],
    ['a 503', error(503, 'Down'), 'LLM_CALL_FAILED', { retryable: true }],
    ['a 401', error(401, 'Wrong key sk-123'), 'LLM_CALL_FAILED', { retryable: false }],
  ])('reports %s after one request', async (_, reply, code, verdict) => {
    const { ask, bodies } = await endpoint(() => reply);
    const failure = await ask().catch((thrown) => thrown);
    expect(failure).toMatchObject({ failure: { code }, verdict });
    expect(failure.message).not.toContain('sk-');
    expect(bodies()).toHaveLength(1);
  });

  it('gives up on an endpoint that never answers', async () => {
    const { ask } = await endpoint(() => new Promise(() => {}));
    await expect(ask({ timeoutMs: 50 })).rejects.toMatchObject({
      failure: { code: 'LLM_TIMEOUT' },
      verdict: { retryable: true },
    });
  });
});
