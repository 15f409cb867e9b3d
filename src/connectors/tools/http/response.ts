import { EffectError, RESULT_LIMIT_BYTES } from '../../../effects/effects.ts';
import { parseJson, type Json } from '../../../data/json.ts';
import { retryAfterMs } from '../../../effects/retry-after.ts';
import { tooLarge, unusableResult } from '../failures.ts';

/** With these errors no connection was made, so nothing was sent. */
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_TLS_CERT_ALTNAME_INVALID|CERT_HAS_EXPIRED|DEPTH_ZERO_SELF_SIGNED_CERT|SELF_SIGNED_CERT_IN_CHAIN|UNABLE_TO_VERIFY_LEAF_SIGNATURE)$/;
/** These turn a request away before it is looked at, so they say nothing of an earlier attempt. */
const TURNED_AWAY = [401, 403, 404, 405, 407, 408, 409, 425, 429];

/** Reading stops at the limit, so an endless reply costs no more than a large one. */
export async function jsonOf({ body }: Response): Promise<Json> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > RESULT_LIMIT_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const result = text.trim() === '' ? {} : parseJson(text);
  if (result === undefined) throw unusableResult('The reply is not JSON.');
  return result;
}

export function unreachable(error: Error): never {
  const { code, syscall } = (error.cause ?? {}) as NodeJS.ErrnoException;
  if (!code) throw error;
  const impact = syscall === 'connect' || NEVER_CONNECTED.test(code) ? 'none' : 'unknown';
  throw new EffectError(
    { code: 'UNREACHABLE', message: `The connection failed: ${code}.` },
    { retryable: true, impact },
  );
}

/** A 5xx proves nothing: a proxy may send one after the service has done the work. */
export function statusError({ status, headers }: Response, retryStatuses: number[]): EffectError {
  const impact =
    status < 400 || status >= 500 ? 'unknown' : TURNED_AWAY.includes(status) ? 'none' : 'refused';
  const message = `The service answered ${status}${status < 400 ? ', a redirect that is not followed' : ''}.`;
  return new EffectError(
    { code: 'HTTP_ERROR', message, status },
    { retryable: retryStatuses.includes(status), impact, retryAfterMs: retryAfterMs(headers) },
  );
}
