/** Attempts that were written off, and then reported that they had sent. Each may have made a write twice. */
import type { Failure } from '../../effects/effects.ts';
import type { Json } from '../../data/json.ts';
import type { Database } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';
import { epochMs } from '../records/ranges.ts';

export interface StrayAttempt {
  conversationId: string;
  writeKey: string;
  tool: string;
  args: Json;
  result: Json;
  /** Null if it succeeded. */
  error: Failure | null;
  /** The result in the ledger, which is the one that the conversation goes on with. */
  recordedResult: Json;
  reportedAt: number;
}

// A `once` write passes to another attempt only after the one before was written off. The attempts at an `idempotent`
// one are the same write, but once it has failed the user is free to make another.
const KEEP = `
  with locked as (select from ce_conversation where conversation_id = $1 for no key update),
  stray as (
    select tool from ce_effect, locked where conversation_id = $1 and write_key = $2
      and (status = 'failed' or (safety = 'once' and claim_id is distinct from $3::uuid))
  ), kept as (
    insert into ce_stray_attempt (conversation_id, write_key, claim_id, result, error)
    select $1, $2, $3::uuid, $4::json, $5::json from stray on conflict do nothing returning 1
  ), audit as (
    insert into ce_audit (conversation_id, stage, payload_json)
    select $1, 'STRAY_ATTEMPT', jsonb_build_object('writeKey', $2::text, 'tool', tool,
      'succeeded', $5::json is null)
    from stray, kept
  )
  select from stray`;

/** Keeps the report if its attempt is a stray one, and says whether it is. Safe to repeat. */
export async function keepIfStray(
  database: Database,
  { conversationId, key }: { conversationId: string; key: string },
  claimId: string,
  report: { result: Json } | { error: Failure },
): Promise<boolean> {
  const ending = 'result' in report ? [jsonText(report.result), null] : [null, jsonText(report.error)];
  return (await database.query(KEEP, [conversationId, key, claimId, ...ending])).length > 0;
}

/** Those that no operator has dismissed, oldest first. */
export function listStrayAttempts(
  database: Database,
  { conversationId, limit }: { conversationId?: string; limit: number },
): Promise<StrayAttempt[]> {
  return database.query(
    `select conversation_id as "conversationId", write_key as "writeKey", tool, args, s.result, s.error,
       e.result as "recordedResult", ${epochMs('s.created_at')} as "reportedAt"
     from ce_stray_attempt s join ce_effect e using (conversation_id, write_key)
     where dismissed_at is null and ($1::text is null or conversation_id = $1)
     order by s.created_at limit $2`,
    [conversationId ?? null, limit],
  );
}

/** Gives how many the write had. */
export async function dismissStrayAttempts(
  database: Database,
  conversationId: string,
  writeKey: string,
): Promise<number> {
  const dismissed = await database.query(
    `update ce_stray_attempt set dismissed_at = now()
     where conversation_id = $1 and write_key = $2 and dismissed_at is null returning 1`,
    [conversationId, writeKey],
  );
  return dismissed.length;
}
