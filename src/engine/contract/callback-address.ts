import { createHmac } from 'node:crypto';

/** A callback's credential. Only whoever was sent its address has it, since the conversation's nonce never leaves the database. */
export function callbackSignature(nonce: string, wait: string): string {
  return createHmac('sha256', nonce).update(`callback ${wait}`).digest('hex');
}

/** Where a tool that answers later must POST its result. `wait` is 32 hex digits. */
export function callbackPath(conversationId: string, nonce: string, wait: string): string {
  return `/api/v1/callback/${encodeURIComponent(conversationId)}/${wait}/${callbackSignature(nonce, wait)}`;
}
