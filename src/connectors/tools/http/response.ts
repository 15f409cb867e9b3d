import { MIMEType } from 'node:util';
import { EffectError, nestsTooDeep, RESULT_LIMIT_BYTES } from '../../../effects/effects.ts';
import { parseJson, type Json } from '../../../data/json.ts';
import { retryAfterMs } from '../../../effects/retry-after.ts';
import { tooLarge, unusableResult } from '../failures.ts';

/** These turn a request away before it is looked at, so they say nothing of an earlier attempt. */
const TURNED_AWAY = [401, 403, 404, 405, 407, 408, 409, 425, 429];
/** The status is the answer, so an error's body gets little room and little time. */
const ERROR_LIMIT_BYTES = 16 * 1024;
const ERROR_LIMIT_MS = 1000;

/** A 2xx's JSON, or else its `{text}`. */
export async function resultOf(response: Response): Promise<Json> {
  const text = await textOf(response, RESULT_LIMIT_BYTES);
  const result = text.trim() === '' ? {} : parseJson(text);
  if (result !== undefined) return result;
  // A firewall or a sign-in page answers 200 in the service's place, so a page proves no success.
  const type = response.headers.get('content-type') ?? '';
  if ((/html/i.test(type) ? /^\s*</ : /^\s*<(!doctype\s+)?html/i).test(text))
    throw unusableResult('The reply is a web page, and not JSON or text.');
  if (/^\s*[[{"]/.test(text) && (/json/i.test(type) || /^\s*\{/.test(text)))
    throw unusableResult('The reply is broken JSON.');
  return { text };
}

/** An error's JSON, or else its `{text}`. Undefined where it is empty or cannot be read within the limits. */
export async function errorBodyOf(response: Response): Promise<Json | undefined> {
  const text = await textOf(response, ERROR_LIMIT_BYTES, AbortSignal.timeout(ERROR_LIMIT_MS)).catch(() => '');
  const body = text.trim() === '' ? undefined : (parseJson(text) ?? { text });
  return nestsTooDeep(body) ? undefined : body;
}

/** Reading stops at the limit, so an endless reply costs no more than a large one. */
async function textOf({ body, headers }: Response, limit: number, signal?: AbortSignal): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const source = signal ? body?.pipeThrough(new TransformStream(), { signal }) : body;
  for await (const chunk of (source ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) throw tooLarge();
    chunks.push(chunk);
  }
  const decoder = decoderFor(headers.get('content-type') ?? '');
  // Only when it streams does Node 20 read windows-1252 in full, with its euro sign.
  return decoder.decode(Buffer.concat(chunks), { stream: true }) + decoder.decode();
}

/** A charset that is absent or unknown is taken for UTF-8, since the call itself has succeeded. */
function decoderFor(type: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(new MIMEType(type).params.get('charset') ?? undefined);
  } catch {
    return new TextDecoder();
  }
}

/** A 5xx proves nothing: a proxy may send one after the service has done the work. */
export function statusError(
  { status, headers }: Response,
  retryStatuses: number[],
  body?: Json,
): EffectError {
  const impact =
    status < 400 || status >= 500 ? 'unknown' : TURNED_AWAY.includes(status) ? 'none' : 'refused';
  const message = `The service answered ${status}${status < 400 ? ', a redirect that is not followed' : ''}.`;
  return new EffectError(
    { code: 'HTTP_ERROR', message, status, ...(body !== undefined && { body }) },
    { retryable: retryStatuses.includes(status), impact, retryAfterMs: retryAfterMs(headers) },
  );
}
