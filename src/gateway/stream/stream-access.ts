/** What a caller may see of a stream, for how long, and how many they may hold. */
import type { FastifyRequest } from 'fastify';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { requireOwn } from '../../client/ownership.ts';
import { Refusal } from '../../client/refusal.ts';
import { isOutage } from '../../store/connection/outages.ts';
import { callerOf } from '../http/rate-limits.ts';

export interface StreamTerms {
  /** Set for an end user's view. */
  owner?: string;
  /** When the credential expires, in epoch milliseconds. A key never does. */
  expiresAt?: number;
  /** To be called once, when the stream is over. */
  release(): void;
}

const STREAMS_PER_USER = 20;

const held = new Map<string, number>();

/** Throws a `Refusal`. */
export async function admitReader(
  request: FastifyRequest,
  conversationId: string,
  client: ConversationClient,
): Promise<StreamTerms> {
  const { principal } = request;
  if (principal.role !== 'user' && principal.role !== 'stream') return { release() {} };
  if (principal.role === 'stream' && principal.conversationId !== conversationId)
    throw new Refusal('FORBIDDEN', 'This stream token is for another conversation.');
  const owner = principal.role === 'user' ? principal.user.id : principal.owner;
  // Each read checks the owner again, so the stream may open during an outage, and before an app has named them.
  if (principal.role === 'user') {
    const actual = await client.owner(conversationId).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      return undefined;
    });
    requireOwn(actual, principal.user.id);
  }
  return { owner, expiresAt: principal.expiresAt, release: hold(callerOf(request)) };
}

function hold(caller: string): () => void {
  const count = held.get(caller) ?? 0;
  if (count >= STREAMS_PER_USER)
    throw new Refusal('RATE_LIMITED', `The limit is ${STREAMS_PER_USER} open streams. Close one first.`);
  held.set(caller, count + 1);
  return () => {
    const left = held.get(caller)! - 1;
    if (left > 0) held.set(caller, left);
    else held.delete(caller);
  };
}
