/** Earlier turns, as prompts and memory read them. */
import type { Digest, PastTurn } from '../../engine/index.ts';
import type { Database } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';

/** Of a message, only so much is searched for, since each word adds to the work on every row. */
const QUERY_CHARACTERS = 500;

const withReplies = (turns: string): string => `
  select turn, user_input as "user", i.reply -> 'payload' ->> 'value' as assistant
  from (${turns}) h join ce_inbox i using (conversation_id, turn) order by rank desc, turn desc`;

const RECENT = withReplies(`
  select conversation_id, turn, user_input, 0 as rank from ce_conversation_history
  where conversation_id = $1 and turn > $2 order by turn desc limit $3`);

// plainto_tsquery asks for all the words. A question shares only some with its answer, so any will do.
const SEARCH = withReplies(`
  with wanted as materialized (select replace(plainto_tsquery('english', $4)::text, ' & ', ' | ')::tsquery as query)
  select conversation_id, turn, user_input, ts_rank(words, query) as rank from ce_conversation_history, wanted
  where conversation_id = $1 and turn > $2 and words @@ query order by rank desc, turn desc limit $3`);

export function recentTurns(
  database: Database,
  conversationId: string,
  afterTurn: number,
  limit: number,
): Promise<PastTurn[]> {
  return database.query<PastTurn>(RECENT, [conversationId, afterTurn, limit]);
}

export function searchTurns(
  database: Database,
  conversationId: string,
  text: string,
  afterTurn: number,
  limit: number,
): Promise<PastTurn[]> {
  return database.query<PastTurn>(SEARCH, [
    conversationId,
    afterTurn,
    limit,
    text.slice(0, QUERY_CHARACTERS).toWellFormed(),
  ]);
}

/** A digest that comes late never replaces a newer one, nor lands in a conversation begun since an erase. */
export async function saveDigest(database: Database, conversationId: string, digest: Digest): Promise<void> {
  await database.query(
    `update ce_conversation set digest = $2::json
     where conversation_id = $1 and turn >= $3 and coalesce((digest ->> 'through')::int, 0) < $3`,
    [conversationId, jsonText(digest), digest.through],
  );
}
