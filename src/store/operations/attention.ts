/** Conversations that wait for an operator, and the events with which one answers. */
import type { Attention, ConversationEvent } from '../../engine/index.ts';
import type { Database } from '../connection/database.ts';
import { eventParameters, raise } from '../turns/events.ts';
import { jsonText } from '../connection/json-text.ts';

type Kind = Attention['kind'];

export type Waiting<K extends Kind> = Extract<Attention, { kind: K }> & {
  conversationId: string;
  customer: string | null;
  lastMessage: string | null;
};

// An approval whose decision is still in the inbox is no longer anybody's to make. Under an `or`, that test
// would be costed so high that PostgreSQL compiled the statement each time.
const WAITING = `
  select conversation_id as "conversationId", owner as customer, last_user_text as "lastMessage", item
  from ce_conversation c, jsonb_array_elements(attention) item
  where attention is not null and item ->> 'kind' = $1 and ($2::text is null or conversation_id = $2)
    and not exists (
      select from ce_inbox where conversation_id = c.conversation_id and message_id = '§approval/' || (item ->> 'id'))
  order by (item ->> 'since')::float8, conversation_id limit $3`;

/** The oldest first. */
export async function listWaiting<K extends Kind>(
  database: Database,
  kind: K,
  { conversationId, limit }: { conversationId?: string; limit: number },
): Promise<Waiting<K>[]> {
  type Row = Pick<Waiting<K>, 'conversationId' | 'customer' | 'lastMessage'> & { item: Waiting<K> };
  const rows = await database.query<Row>(WAITING, [kind, conversationId ?? null, limit]);
  return rows.map(({ item, ...conversation }) => ({ ...item, ...conversation }));
}

export interface Raised {
  turn: number;
  /** The one that was stored, which is an earlier one if this is a repeat. */
  event: ConversationEvent;
}

/** Undefined unless the conversation waits for this approval, or has had its decision. */
export function raiseDecision(
  database: Database,
  conversationId: string,
  event: ConversationEvent & { kind: 'approval' },
): Promise<Raised | undefined> {
  const wanted = jsonText([{ kind: 'approval', id: event.approval }]);
  return raiseOnce(
    database,
    eventParameters(conversationId, event.approval, event),
    'attention @> $4::jsonb',
    wanted,
  );
}

/** Undefined if there is no such conversation, or nothing to hand back. `name` makes it safe to repeat. */
export function raiseOperatorAct(
  database: Database,
  conversationId: string,
  name: string,
  event: ConversationEvent & { kind: 'operator' },
): Promise<Raised | undefined> {
  // A turn that is still in the inbox may be the one that hands the conversation over.
  const condition = `(not $4::boolean or attention @> '[{"kind": "handoff"}]' or accepted > turn)`;
  return raiseOnce(database, eventParameters(conversationId, name, event), condition, event.handBack);
}

async function raiseOnce(
  database: Database,
  event: ReturnType<typeof eventParameters>,
  condition: string,
  parameter: string | boolean,
): Promise<Raised | undefined> {
  await raise(database, condition, [...event, parameter]);
  const [stored] = await database.query<Raised>(
    `select turn, message -> 'event' as event from ce_inbox where conversation_id = $1 and message_id = $2`,
    event.slice(0, 2),
  );
  return stored;
}
