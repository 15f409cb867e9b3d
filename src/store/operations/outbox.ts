/**
 * Only a conversation's oldest owed reply can be claimed, by one worker at a time: that keeps the order. So that
 * no claim steps over a long backlog, the rest are parked, due at infinity, and each is released by the one before.
 */
import type { Reply } from '../../engine/index.ts';
import type { Database } from '../connection/database.ts';
import type { MessageContent } from '../turns/inbox.ts';

export interface Attempt {
  conversationId: string;
  turn: number;
  /** 1 for the first. */
  attempts: number;
}

export interface ClaimedReply extends Attempt {
  nonce: string;
  owner: string | null;
  messageId: string;
  content: MessageContent;
  reply: Reply;
  answeredAt: number;
}

export interface FailingReply extends Attempt {
  error: string;
  /** How many later replies wait behind it. */
  behind: number;
  answeredAt: number;
  dueAt: number;
}

const OLDEST = `not exists (
  select from ce_outbox earlier
  where earlier.conversation_id = o.conversation_id and earlier.status = 'owed' and earlier.turn < o.turn)`;
const THIS_ATTEMPT = `conversation_id = $1 and turn = $2 and attempts = $3 and status = 'owed'`;
const LATER = `conversation_id = $1 and turn > $2 and status = 'owed'`;
const NEXT = `(select min(turn) from ce_outbox where ${LATER})`;
const ms = (column: string): string => `floor(extract(epoch from ${column}) * 1000)::float8`;

const CLAIM = `
  with due as materialized (
    select conversation_id, turn from ce_outbox o
    where status = 'owed' and due_at <= now() and ${OLDEST}
    order by due_at limit $1 for update skip locked
  ), claimed as (
    update ce_outbox o
    set attempts = attempts + 1, sent_at = now(), due_at = now() + $2::float8 * interval '1 millisecond'
    from due where (o.conversation_id, o.turn) = (due.conversation_id, due.turn)
    returning o.conversation_id, o.turn, o.attempts
  )
  select conversation_id as "conversationId", claimed.turn, claimed.attempts, c.nonce, c.owner,
    i.message_id as "messageId", i.message as content, i.reply, ${ms('i.answered_at')} as "answeredAt"
  from claimed join ce_inbox i using (conversation_id, turn) join ce_conversation c using (conversation_id)`;

/** If the worker dies, each becomes due again when the lease ends. */
export function claimReplies(database: Database, limit: number, leaseMs: number): Promise<ClaimedReply[]> {
  return database.query(CLAIM, [limit, leaseMs]);
}

// If the next is parked, so are those behind it, and they are left alone.
const DELIVERED = `
  with done as (update ce_outbox set status = 'delivered' where ${THIS_ATTEMPT} returning 1),
  next as materialized (select turn, due_at from ce_outbox where ${LATER} order by turn limit 1)
  update ce_outbox set due_at = case when turn = (select turn from next) then now() else 'infinity' end
  where exists (select from done) and ${LATER}
    and turn <= (select case when due_at = 'infinity' then turn else 2147483647 end from next)`;

export async function markDelivered(database: Database, attempt: Attempt): Promise<void> {
  await database.query(DELIVERED, [attempt.conversationId, attempt.turn, attempt.attempts]);
}

export async function markFailed(
  database: Database,
  attempt: Attempt,
  error: string,
  pauseMs: number,
): Promise<void> {
  await database.query(
    `with failed as (
       update ce_outbox set sent_at = null, last_error = $4, due_at = now() + $5::float8 * interval '1 millisecond'
       where ${THIS_ATTEMPT} returning 1
     )
     update ce_outbox set due_at = 'infinity' from failed where ${LATER} and due_at < 'infinity'`,
    [attempt.conversationId, attempt.turn, attempt.attempts, error, pauseMs],
  );
}

/** Oldest first. Each holds up its conversation. */
export function failingReplies(
  database: Database,
  conversationId: string | undefined,
  limit: number,
): Promise<FailingReply[]> {
  return database.query(
    `select conversation_id as "conversationId", turn, attempts, last_error as error,
       ${ms('answered_at')} as "answeredAt", ${ms('due_at')} as "dueAt",
       (select count(*)::int from ce_outbox later
        where later.conversation_id = o.conversation_id and later.status = 'owed' and later.turn > o.turn) as behind
     from ce_outbox o join ce_inbox using (conversation_id, turn)
     where status = 'owed' and last_error is not null and ($1::text is null or conversation_id = $1)
     order by answered_at limit $2`,
    [conversationId ?? null, limit],
  );
}

/** Ends the pause of each failed reply that is not being sent, and gives their number. */
export async function retryNow(database: Database, conversationId: string | undefined): Promise<number> {
  const [row] = await database.query<{ count: number }>(
    `with woken as (
       update ce_outbox set due_at = now()
       where status = 'owed' and last_error is not null and sent_at is null
         and ($1::text is null or conversation_id = $1)
       returning turn
     ) select count(*)::int from woken`,
    [conversationId ?? null],
  );
  return row!.count;
}

// The audit row is added under the conversation's lock, as all are. An attempt under way keeps its lease.
const SKIP = `
  with locked as (select from ce_conversation where conversation_id = $1 for no key update),
  skipped as (
    update ce_outbox o set status = 'skipped', sent_at = null,
      due_at = case when sent_at is null then now() else due_at end
    from locked where conversation_id = $1 and turn = $2 and status = 'owed' and ${OLDEST}
    returning due_at, attempts, last_error
  ), released as (
    update ce_outbox set due_at = skipped.due_at from skipped where conversation_id = $1 and turn = ${NEXT}
  )
  insert into ce_audit (conversation_id, stage, payload_json)
  select $1, 'DELIVERY_SKIPPED', jsonb_build_object(
    'turn', $2::int, 'attempts', attempts, 'error', last_error, 'by', $3::text, 'note', $4::text)
  from skipped returning audit_id`;

/** False unless the reply was its conversation's oldest owed one. */
export async function skipReply(
  database: Database,
  { conversationId, turn, by, note }: { conversationId: string; turn: number; by: string; note?: string },
): Promise<boolean> {
  return (await database.query(SKIP, [conversationId, turn, by, note ?? null])).length > 0;
}
