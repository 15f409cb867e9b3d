import type { Database } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';
import { epochMs, type Range } from '../records/ranges.ts';

export interface AdminAction {
  /** The route, such as `POST /api/v1/cache/refresh`. A command is named after the route that does the same. */
  action: string;
  credential: string;
  operator: string | null;
  conversationId: string | null;
}

export type ActionOutcome = 'succeeded' | 'refused' | 'failed';

/** Ids, counts and flags: nothing that a user or an operator wrote. */
export type ActionDetail = Record<string, string | number | boolean | null | undefined>;

export interface RecordedAction extends AdminAction {
  actionId: number;
  outcome: ActionOutcome | 'started';
  detail: ActionDetail | null;
  createdAt: number;
}

/** Comes before the action itself, so that none takes effect unrecorded. */
export async function beginAction(database: Database, action: AdminAction): Promise<number> {
  const [row] = await database.query<{ id: number }>(
    `insert into ce_admin_action (action, credential, operator, target) values ($1, $2, $3, $4)
     returning action_id::float8 as id`,
    [action.action, action.credential, action.operator, action.conversationId],
  );
  return row!.id;
}

export async function endAction(
  database: Database,
  actionId: number,
  outcome: ActionOutcome,
  detail: ActionDetail | undefined,
): Promise<void> {
  await database.query(
    'update ce_admin_action set outcome = $2, detail = $3::jsonb where action_id = $1::bigint',
    [actionId, outcome, detail ? jsonText(detail) : null],
  );
}

/** Oldest first. */
export async function readActions(
  database: Database,
  conversationId: string | undefined,
  { after = 0, before = Number.MAX_SAFE_INTEGER, limit, from = 'oldest' }: Range,
): Promise<RecordedAction[]> {
  const rows = await database.query<RecordedAction>(
    `select action_id::float8 as "actionId", action, credential, operator, target as "conversationId",
       outcome, detail, ${epochMs('created_at')} as "createdAt"
     from ce_admin_action
     where action_id > $1::bigint and action_id < $2::bigint ${conversationId ? 'and target = $4' : ''}
     order by action_id ${from === 'oldest' ? 'asc' : 'desc'} limit $3::int`,
    [after, before, limit ?? null, ...(conversationId ? [conversationId] : [])],
  );
  return from === 'oldest' ? rows : rows.toReversed();
}
