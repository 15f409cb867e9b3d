/** Answered turns, as a replay reads them. */
import type { Journal, Reply } from '../../engine/index.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Database } from '../connection/database.ts';
import type { MessageContent } from '../turns/inbox.ts';
import { jsonText } from '../connection/json-text.ts';
import { HASTY, type Pin } from '../turns/load-turn.ts';

export interface StoredTurn {
  conversationId: string;
  messageId: string;
  number: number;
  seenTurn: number | null;
  hasty: boolean;
  content: MessageContent;
  contentHash: string;
  inputParams: JsonObject | null;
  /** Epoch milliseconds. */
  acceptedAt: number;
  pin: Pin;
  journal: Journal;
  reply: Reply;
}

const PAGE = `
  select id as "conversationId", message_id as "messageId", turn as number, seen_turn as "seenTurn", hasty,
    message as content, content_hash as "contentHash", input_params as "inputParams",
    (extract(epoch from accepted_at) * 1000)::float8 as "acceptedAt", pin, journal, reply
  from json_array_elements_text($1::json) with ordinality as wanted (id, place),
    lateral (
      select *, ${HASTY} as hasty from ce_inbox where conversation_id = id and answered_at is not null
        and turn > case when place = 1 then $2::int else 0 end
      order by turn limit $3
    ) turns
  order by place, turn limit $3`;

/** In the order of the ids, and of the first of them only what follows `afterTurn`. */
export function storedTurns(
  database: Database,
  ids: string[],
  afterTurn: number,
  limit: number,
): Promise<StoredTurn[]> {
  return database.query<StoredTurn>(PAGE, [jsonText(ids), afterTurn, limit]);
}

/** Those that have an answered turn, the most recently answered first. */
export async function latestConversations(database: Database, limit: number): Promise<string[]> {
  const rows = await database.query<{ id: string }>(
    `select conversation_id as id from ce_conversation where turn > 0 order by updated_at desc, id desc limit $1`,
    [limit],
  );
  return rows.map(({ id }) => id);
}

/** Undefined if there is no such conversation. */
export async function answeredTurns(database: Database, id: string): Promise<number | undefined> {
  const [row] = await database.query<{ turn: number }>(
    'select turn from ce_conversation where conversation_id = $1',
    [id],
  );
  return row?.turn;
}
