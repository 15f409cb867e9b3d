/** Writes that may have been sent and have no answer, and how they come to have one. */
import { randomUUID } from 'node:crypto';
import type { Json, JsonObject } from '../../data/json.ts';
import type { Database, Parameter } from '../connection/database.ts';
import { ring } from '../connection/doorbell.ts';
import { addEvent, eventParameters } from '../turns/events.ts';
import { jsonText } from '../connection/json-text.ts';
import { epochMs } from '../records/ranges.ts';

export interface UnknownWrite {
  conversationId: string;
  writeKey: string;
  tool: string;
  safety: string;
  args: Json;
  turn: number;
  error: { code: string; message: string } | null;
  sentAt: number;
}

export interface Settlement {
  conversationId: string;
  writeKey: string;
  tool: string;
  outcome: 'succeeded' | 'failed';
}

/** A claim whose lease is over belongs to a worker that died. */
export const UNKNOWN_WRITE = `(status = 'unknown' or (status = 'started' and lease_until <= now()))`;

/** No attempt that has not reported can still send. One that has reported has given up its lease. */
const LEASES_OVER = 'coalesce(greatest(lease_until, earlier_lease_until) <= now(), true)';

export interface FoundWrite {
  tool: string;
  status: string;
  /** For how long an attempt could still send it. */
  leasedSeconds: number;
}

/** The oldest first. */
export function listUnknownWrites(
  database: Database,
  { conversationId, limit }: { conversationId?: string; limit: number },
): Promise<UnknownWrite[]> {
  return database.query(
    `select conversation_id as "conversationId", write_key as "writeKey", tool, safety, args, turn, error,
       ${epochMs('created_at')} as "sentAt"
     from ce_effect
     where status in ('started', 'unknown') and ${UNKNOWN_WRITE} and ($1::text is null or conversation_id = $1)
     order by created_at limit $2`,
    [conversationId ?? null, limit],
  );
}

export async function findWrite(
  database: Database,
  conversationId: string,
  writeKey: string,
): Promise<FoundWrite | undefined> {
  const [row] = await database.query<FoundWrite>(
    `select tool, status,
       ceil(extract(epoch from greatest(lease_until, earlier_lease_until, now()) - now()))::int as "leasedSeconds"
     from ce_effect where conversation_id = $1 and write_key = $2`,
    [conversationId, writeKey],
  );
  return row;
}

/**
 * A statement that changes a write's row and, where `tells` holds of the new row, adds the event and the audit
 * row with it. Its own parameters begin at `$6`.
 */
export const settling = (change: { set: string; where: string; tells: string }): string => `
  with changed as (
    update ce_effect set ${change.set}, updated_at = now()
    where conversation_id = $1 and write_key = $4 and ${change.where}
    returning ${change.tells} as tells
  ), ${addEvent('exists (select from changed where tells)')}, audit as (
    insert into ce_audit (conversation_id, stage, payload_json) select $1, 'WRITE_SETTLED', $5::jsonb from added
  )
  select (select turn from added) as turn from changed`;

/** Runs a statement made by `settling`. Undefined if it changed nothing; else the event's turn, if there is one. */
export async function runSettling(
  database: Database,
  statement: string,
  { conversationId, ...settled }: Settlement,
  details: JsonObject,
  own: Parameter[],
): Promise<{ turn: number | null } | undefined> {
  const [row] = await database.query<{ turn: number | null }>(statement, [
    ...eventParameters(conversationId, randomUUID(), { kind: 'settled', ...settled }),
    settled.writeKey,
    jsonText({ ...settled, ...details }),
    ...own,
  ]);
  if (row?.turn) void ring(database, conversationId, 0);
  return row;
}

// No turn before the event's may claim again, or the event would report on an attempt that is no longer the last.
// "Failed" writes off the attempt that held the claim, so it must wait until no attempt could still send.
const BY_OPERATOR = settling({
  set: `status = $6, result = $7::json, error = $8::json, maybe_sent = false, reviewed = true,
    claim_id = case when $6 = 'succeeded' then claim_id end,
    closed_turn = (select accepted from ce_conversation where conversation_id = $1 for no key update)`,
  where: `${UNKNOWN_WRITE} and ($6 = 'succeeded' or ${LEASES_OVER})`,
  tells: 'true',
});

const HAD_NO_EFFECT = { code: 'SETTLED_AS_FAILED', message: 'The call had no effect.', final: false };

/** Undefined if the write's outcome is not unknown, or it is too early to call it failed. */
export async function settleWrite(
  database: Database,
  settlement: Settlement,
  { result, note }: { result: Json; note: string | null },
): Promise<number | undefined> {
  const { outcome } = settlement;
  const ending = outcome === 'succeeded' ? [jsonText(result), null] : [null, jsonText(HAD_NO_EFFECT)];
  const details = { by: 'OPERATOR', note };
  const settled = await runSettling(database, BY_OPERATOR, settlement, details, [outcome, ...ending]);
  return settled?.turn ?? undefined;
}
