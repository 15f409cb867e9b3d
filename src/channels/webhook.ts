/** One signed attempt at a delivery, by the Standard Webhooks scheme. */
import { createHash } from 'node:crypto';
import { Webhook as Signer } from 'standardwebhooks';
import { writeJson } from '../data/json.ts';
import { retryAfterMs } from '../effects/retry-after.ts';
import type { ClaimedReply } from '../store/operations/outbox.ts';
import type { Choice, DeliveredReply } from './delivered-reply.ts';

/** At least 24 bytes, as the scheme asks. */
const SECRET = /^whsec_(?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

export interface Webhook {
  url: string;
  /** Each signs every request, so that a receiver can change its secret at its own time. */
  secrets: string[];
  /** The limit on one attempt. */
  timeoutMs: number;
}

export interface Refused {
  /** Never the receiver's own words, which may repeat the reply's. */
  error: string;
  retryAfterMs?: number;
}

export function webhookFromEnv(env: NodeJS.ProcessEnv): Webhook | undefined {
  const address = env.TURNKEEP_WEBHOOK_URL?.trim();
  const secrets = (env.TURNKEEP_WEBHOOK_SECRET ?? '').split(/[\s,]+/).filter(Boolean);
  if (!address) {
    if (secrets.length === 0) return undefined;
    throw new Error('TURNKEEP_WEBHOOK_SECRET is set and TURNKEEP_WEBHOOK_URL is not. Set both, or neither.');
  }
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error('TURNKEEP_WEBHOOK_URL must be an http or https URL, with no user name or password.');
  }
  if (secrets.length === 0 || !secrets.every((secret) => SECRET.test(secret))) {
    throw new Error(
      'TURNKEEP_WEBHOOK_SECRET must be "whsec_" and at least 24 random bytes in base64. ' +
        'Make one with: echo "whsec_$(openssl rand -base64 32)"',
    );
  }
  return { url: url.href, secrets, timeoutMs: 10_000 };
}

/** Undefined if the receiver took it. */
export async function post(
  { url, secrets, timeoutMs }: Webhook,
  claimed: ClaimedReply,
  stopped: AbortSignal,
): Promise<Refused | undefined> {
  const reply = deliveredReply(claimed);
  const body = writeJson(reply);
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': reply.id,
    'webhook-timestamp': `${Math.floor(now.getTime() / 1000)}`,
    'webhook-signature': secrets.map((secret) => new Signer(secret).sign(reply.id, now, body)).join(' '),
  };
  // Not AbortSignal.any: on Node 20 it can lose a timeout to the garbage collector.
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(`No answer in ${timeoutMs / 1000} s`), timeoutMs);
  const onStop = (): void => ending.abort('The worker stopped');
  stopped.addEventListener('abort', onStop);
  try {
    const { signal } = ending;
    const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    return { error: `HTTP ${response.status}`, retryAfterMs: retryAfterMs(response.headers) };
  } catch (error) {
    if (ending.signal.aborted) return { error: ending.signal.reason as string };
    const { cause, message } = error as Error & { cause?: { code?: string; message?: string } };
    return { error: cause?.code ?? cause?.message ?? message };
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', onStop);
  }
}

function deliveredReply(claimed: ClaimedReply): DeliveredReply {
  const { conversationId, turn, nonce, owner, content, reply } = claimed;
  // With the nonce, a conversation that is erased and begun again does not repeat an id. With the time, neither does
  // a turn whose number is used again after a restore.
  const digest = createHash('sha256').update(`delivery ${nonce} ${turn} ${claimed.answeredAt}`).digest('hex');
  const choices = (reply.choices ?? []) as (Omit<Choice, 'number'> & { number?: number })[];
  return {
    type: 'reply',
    id: `reply_${digest.slice(0, 32)}`,
    timestamp: new Date(claimed.answeredAt).toISOString(),
    conversationId,
    turn,
    customer: owner === null ? null : { id: owner },
    messageId: content.event ? null : claimed.messageId,
    event: content.event?.kind ?? null,
    success: reply.success,
    errorCode: reply.errorCode,
    intent: reply.intent,
    state: reply.state,
    format: reply.payload.type,
    text: reply.payload.value,
    choices: choices.map(({ id, label, number }, index) => ({ id, label, number: number ?? index + 1 })),
    expects: reply.expects ?? null,
    responseKey: reply.responseKey ?? null,
    variables: reply.variables ?? {},
    waitingFor: reply.waitingFor ?? null,
    from: reply.from ?? 'assistant',
  };
}
