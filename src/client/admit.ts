import { createHash } from 'node:crypto';
import { canonicalJson, type JsonObject } from '../engine/json.ts';
import type { Database } from '../store/database.ts';
import { accept, MAX_UNANSWERED, type InboxEntry, type MessageContent } from '../store/inbox.ts';
import { MAX_TURN, type AddressedRequest } from './message-request.ts';
import { Refusal } from './refusal.ts';

/**
 * Puts a message in the inbox, or throws a `Refusal`. A signal may have waited in Temporal for any length of
 * time, so the moment of its acceptance says nothing about what its sender had seen.
 */
export async function admit(
  database: Database,
  request: AddressedRequest,
  via: 'client' | 'signal',
): Promise<InboxEntry> {
  const { conversationId, messageId, inReplyTo } = request;
  const content: MessageContent = {
    text: request.message ?? '',
    reset: request.reset || undefined,
    choiceId: request.choiceId ?? undefined,
    locale: request.locale ?? undefined,
    timeZone: request.timeZone ?? undefined,
  };
  const inputParams = request.inputParams ?? undefined;
  const acceptance = await accept(database, {
    conversationId,
    messageId,
    content,
    inputParams,
    contentHash: contentHash(conversationId, content, inputParams ?? null, inReplyTo ?? null),
    seenAtMost: inReplyTo ?? (via === 'client' ? MAX_TURN : null),
    namesTurn: typeof inReplyTo === 'number',
  });
  switch (acceptance.kind) {
    case 'accepted':
      return acceptance;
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

export function contentHash(
  conversationId: string,
  content: MessageContent,
  inputParams: JsonObject | null,
  inReplyTo: number | null,
): string {
  return createHash('sha256')
    .update(canonicalJson([conversationId, content, inputParams ?? {}, inReplyTo]))
    .digest('base64url');
}
