import { EffectError, RESULT_LIMIT_BYTES, type ToolRequest } from '../engine/effects.ts';
import { printed } from '../engine/expressions/scope.ts';
import { parseJson, type Json } from '../engine/json.ts';
import { retryAfterMs } from '../engine/retry-after.ts';
import { notSent, tooLarge, unusableResult } from './failures.ts';
import { PATH_PARAMETER, type HttpTarget } from '../config-repo/compile/http-target.ts';

/** With these errors no connection was made, so nothing was sent. */
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
/** These turn a request away before it is looked at, so they say nothing of an earlier attempt. */
const TURNED_AWAY = [401, 403, 404, 405, 407, 408, 409, 425, 429];

/** Arguments that the path does not take go in the query of a GET or DELETE, and otherwise in a JSON body. */
export async function callHttp(
  baseUrl: string,
  target: HttpTarget,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<Json> {
  const rest = { ...request.args };
  const path = target.path.replace(PATH_PARAMETER, (_, name: string) => {
    const value = printed(request.args[name]);
    // A URL reads "." and ".." as steps, however they are encoded.
    if (/^\.{0,2}$/.test(value)) throw notSent('INVALID_ARGUMENTS', `The path needs a value for {${name}}.`);
    delete rest[name];
    return encodeURIComponent(value);
  });
  const url = new URL(baseUrl.replace(/\/+$/, '') + path);
  const hasBody = target.method !== 'GET' && target.method !== 'DELETE';
  for (const [name, value] of hasBody ? [] : Object.entries(rest)) url.searchParams.set(name, printed(value));
  const headers = {
    accept: 'application/json',
    ...(hasBody && { 'content-type': 'application/json' }),
    ...(request.writeKey && { 'idempotency-key': request.writeKey }),
  };
  const body = hasBody ? JSON.stringify(rest) : undefined;
  const response = await fetch(url, {
    method: target.method,
    headers,
    body,
    redirect: 'manual',
    signal,
  }).catch(unreachable);
  if (!response.ok) {
    await response.body?.cancel();
    throw statusError(response, target);
  }
  const text = await bodyOf(response);
  const result = text.trim() === '' ? {} : parseJson(text);
  if (result === undefined) throw unusableResult('The reply is not JSON.');
  return result;
}

function unreachable(error: Error): never {
  const code = (error.cause as { code?: string } | undefined)?.code;
  if (!code) throw error;
  const impact = NEVER_CONNECTED.includes(code) ? 'none' : 'unknown';
  throw new EffectError(
    { code: 'UNREACHABLE', message: `The connection failed: ${code}.` },
    { retryable: true, impact },
  );
}

/** A 5xx proves nothing: a proxy may send one after the service has done the work. */
function statusError({ status, headers }: Response, { retryStatuses }: HttpTarget): EffectError {
  const impact =
    status < 400 || status >= 500 ? 'unknown' : TURNED_AWAY.includes(status) ? 'none' : 'refused';
  return new EffectError(
    { code: 'HTTP_ERROR', message: `The service answered ${status}.`, status },
    { retryable: retryStatuses.includes(status), impact, retryAfterMs: retryAfterMs(headers) },
  );
}

async function bodyOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > RESULT_LIMIT_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
