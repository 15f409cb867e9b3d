/** Whose a conversation is. A read for an end user checks this itself, as the owner can change after an erase. */
import type { Database } from '../connection/database.ts';

/** The owner of a conversation that has none. No user's id is empty. */
export const NOBODY = '';

/** A condition that the conversation `$1` belongs to the owner in this parameter. Null asks nothing. */
export const ownedBy = (parameter: string): string => `(${parameter}::text is null or exists (
  select from ce_conversation owned
  where owned.conversation_id = $1 and coalesce(owned.owner, '${NOBODY}') = ${parameter}::text))`;

/** Undefined if there is no such conversation. */
export async function readOwner(database: Database, conversationId: string): Promise<string | undefined> {
  const [row] = await database.query<{ owner: string | null }>(
    'select owner from ce_conversation where conversation_id = $1',
    [conversationId],
  );
  return row && (row.owner ?? NOBODY);
}
