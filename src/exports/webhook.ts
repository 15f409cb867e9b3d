/** `turnkeep/webhook`: the receiver's side of the webhook that delivers replies. */
import { Webhook } from 'standardwebhooks';
import type { DeliveredReply } from '../channels/delivered-reply.ts';
import { readJson } from '../data/json.ts';

export { WebhookVerificationError } from 'standardwebhooks';
export type { Choice, DeliveredReply } from '../channels/delivered-reply.ts';

/**
 * Takes the body as it arrived, unparsed. Throws `WebhookVerificationError` unless it was signed with this
 * secret within five minutes of now.
 */
export function verifyReply(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): DeliveredReply {
  const named = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  new Webhook(secret).verify(body, named as Record<string, string>);
  // What `verify` gives has its long integers rounded.
  return readJson(
    typeof body === 'string' ? body : new TextDecoder().decode(body),
  ) as unknown as DeliveredReply;
}
