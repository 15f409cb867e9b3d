/** Conversations as an operator looks for them: the most recently active first. */
import type { JsonObject } from '../../data/json.ts';
import type { Database, Parameter } from '../connection/database.ts';
import { epochMs } from './ranges.ts';
import { UNKNOWN_WRITE } from '../writes/unknown-writes.ts';
import { AWAITING } from '../turns/load-turn.ts';

export type Need = 'approval' | 'handoff' | 'unknown';

export interface ListedConversation {
  conversationId: string;
  customer: string | null;
  intent: string;
  state: string;
  turns: number;
  version: number | null;
  attention: Need[];
  lastMessage: string | null;
  createdAt: number;
  updatedAt: number;
  /** `updated_at` in microseconds, which a JavaScript date would round. */
  place: string;
}

export interface ConversationFilter {
  /** Each must be part of the id, the customer or the last message. */
  words: string[];
  intent?: string;
  state?: string;
  attention?: Need | 'any';
  /** Only those that come after this one in the list. */
  after?: Pick<ListedConversation, 'place' | 'conversationId'>;
  limit: number;
}

const WITH_UNKNOWN = `select conversation_id from ce_effect where status in ('started', 'unknown') and ${UNKNOWN_WRITE}`;

const COLUMNS = `
  conversation_id as "conversationId", owner as customer, intent_code as intent, state_code as state, turn as turns,
  (state_json -> 'run' ->> 'version')::int as version, left(last_user_text, 200) as "lastMessage",
  (select coalesce(json_agg(need), '[]') from (
    select item ->> 'kind' from jsonb_array_elements(attention) item
    union (select 'unknown' where exists (${WITH_UNKNOWN} and conversation_id = c.conversation_id))
  ) needs (need)) as attention,
  ${epochMs('created_at')} as "createdAt", ${epochMs('updated_at')} as "updatedAt",
  (extract(epoch from updated_at) * 1000000)::bigint::text as place`;

const waitingFor = (kind: Need): string =>
  kind === 'unknown'
    ? WITH_UNKNOWN
    : `select conversation_id from ce_conversation where attention is not null and attention @> '[{"kind": "${kind}"}]'`;

export function listConversations(
  database: Database,
  { words, intent, state, attention, after, limit }: ConversationFilter,
): Promise<ListedConversation[]> {
  const parameters: Parameter[] = [];
  const bind = (value: Parameter): string => `$${parameters.push(value)}`;
  const needs: Need[] =
    attention === 'any' ? ['approval', 'handoff', 'unknown'] : attention ? [attention] : [];
  const conditions = [
    ...words.map(
      (word) =>
        `strpos(lower(concat_ws(' ', conversation_id, owner, last_user_text)), lower(${bind(word)})) > 0`,
    ),
    intent && `intent_code = ${bind(intent)}`,
    state && `state_code = ${bind(state)}`,
    needs.length > 0 && `conversation_id in (${needs.map(waitingFor).join(' union all ')})`,
    after &&
      `(updated_at, conversation_id) < (timestamptz 'epoch' + ${bind(after.place)}::bigint * interval '1 microsecond', ${bind(after.conversationId)})`,
  ];
  const newestFirst = 'order by updated_at desc, conversation_id desc';
  // The columns are worked out for one page only.
  return database.query(
    `select ${COLUMNS} from (
       select * from ce_conversation where ${['true', ...conditions].filter(Boolean).join(' and ')}
       ${newestFirst} limit ${bind(limit)}
     ) c ${newestFirst}`,
    parameters,
  );
}

export async function readConversation(
  database: Database,
  conversationId: string,
): Promise<(ListedConversation & { slots: JsonObject; awaiting: string }) | undefined> {
  const [row] = await database.query<ListedConversation & { slots: JsonObject; awaiting: string }>(
    `select ${COLUMNS}, coalesce(state_json -> 'run' -> 'slots', '{}') as slots,
       ${AWAITING} as awaiting
     from ce_conversation c where conversation_id = $1`,
    [conversationId],
  );
  return row;
}
