import { createHash } from 'node:crypto';
import { canonicalJson, type JsonObject } from '../data/json.ts';
import type { Caller } from '../engine/index.ts';
import type { Database } from '../store/connection/database.ts';
import { accept, MAX_UNANSWERED, type InboxEntry, type MessageContent } from '../store/turns/inbox.ts';
import { MAX_TURN, type AddressedRequest } from './message-request.ts';
import { notYours } from './ownership.ts';
import { Refusal } from './refusal.ts';

/**
 * Puts a message in the inbox, or throws a `Refusal`. A signal may have waited in Temporal for any length of
 * time, so the moment of its acceptance says nothing about what its sender had seen. `user` is an end user
 * who sent it with their own token, and `waitedMs` the time since it reached this process.
 */
export async function admit(
  database: Database,
  request: AddressedRequest,
  via: 'client' | 'signal',
  user?: Caller,
  waitedMs: number = 0,
  fromBrowser: boolean = false,
): Promise<InboxEntry> {
  const { conversationId, messageId, inReplyTo, customer, sentAt } = request;
  if (user && (customer || sentAt))
    throw new Refusal('FORBIDDEN', `${customer ? 'customer' : 'sentAt'} may be sent only with an app key.`);
  const vouchedFor = customer
    ? { id: customer.id, claims: (customer.claims ?? {}) as JsonObject }
    : undefined;
  const content: MessageContent = {
    text: request.message ?? '',
    reset: request.reset || undefined,
    choiceId: request.choiceId ?? undefined,
    locale: request.locale ?? undefined,
    timeZone: request.timeZone ?? undefined,
    caller: user ?? vouchedFor,
    fromUser: user && true,
    arrivedAt: via === 'client' && inReplyTo == null && !sentAt ? Date.now() - waitedMs : undefined,
    mayBeQueued: (fromBrowser && inReplyTo == null) || undefined,
  };
  const inputParams = request.inputParams ?? undefined;
  const acceptance = await accept(database, {
    conversationId,
    messageId,
    content,
    inputParams,
    contentHash: contentHash(conversationId, content, inputParams ?? null, inReplyTo ?? null),
    seenAtMost: inReplyTo ?? (via === 'client' || sentAt ? MAX_TURN : null),
    namesTurn: typeof inReplyTo === 'number',
    sentAt: sentAt ? Date.parse(sentAt) : undefined,
    waitedMs,
  });
  switch (acceptance.kind) {
    case 'accepted':
      return acceptance;
    case 'foreign':
      if (user) throw notYours();
      throw new Refusal(
        'FORBIDDEN',
        customer
          ? 'This conversation belongs to another customer.'
          : 'This conversation belongs to a customer. Name them in "customer".',
      );
    case 'conflict':
      throw new Refusal(
        'MESSAGE_ID_CONFLICT',
        'This messageId was already used in this conversation, with different content.',
      );
    case 'full':
      throw new Refusal(
        'TOO_MANY_UNANSWERED',
        `This conversation has ${MAX_UNANSWERED} unanswered messages. Wait for their replies, then send this again.`,
      );
  }
}

/**
 * It leaves out the caller and the time of arrival: a resend comes later and may carry a newer token, and only the
 * owner gets as far as comparing it.
 */
export function contentHash(
  conversationId: string,
  { caller, fromUser, arrivedAt, mayBeQueued, ...content }: MessageContent,
  inputParams: JsonObject | null,
  inReplyTo: number | null,
): string {
  return createHash('sha256')
    .update(canonicalJson([conversationId, content, inputParams ?? {}, inReplyTo]))
    .digest('base64url');
}
