import type { JsonObject } from '../../data/json.ts';
import type { Reading } from '../../language/index.ts';
import type { Turn } from '../turn/turn.ts';

const UNREAD_CHARACTERS = 500;

/** How code read a message, so that an author can see why it was missed. An answer to a secret gives none of its words. */
export function readingForAudit(
  { secretText }: Turn,
  { certainty, why, unread, spans }: Reading,
): JsonObject {
  const words = secretText === undefined ? unread.slice(0, UNREAD_CHARACTERS).toWellFormed() : '';
  return {
    reading: certainty,
    ...(why && { why, unread: words }),
    ...(why && spans.length > 0 && { spans }),
  };
}
