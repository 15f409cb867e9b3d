/** The ledger of writes, `ce_effect`. Every function here is safe to repeat after a lost connection. */
import type { Failure, Impact, TaskRequest, ToolRequest } from '../../effects/effects.ts';
import type { Json } from '../../data/json.ts';
import type { Database, Parameter } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';
import { isUniqueViolation } from '../connection/outages.ts';
import { lastingRequest } from '../turns/stored-request.ts';
import { runSettling, settling, type Settlement } from './unknown-writes.ts';

export interface Write {
  conversationId: string;
  turn: number;
  key: string;
  request: ToolRequest | TaskRequest;
}

export interface WriteRecord {
  status: 'started' | 'succeeded' | 'failed' | 'unknown';
  result: Json;
  error: Failure | null;
}

export type Claim =
  | { kind: 'claimed' }
  | { kind: 'succeeded'; result: Json }
  /** Another write by this tool is unsettled. */
  | { kind: 'blocked' }
  /** Another attempt may be in flight, or things changed under this one: ask again shortly. */
  | { kind: 'busy' }
  /** This turn must not send it: it may have been sent and cannot be repeated, or the turn was told its fate. */
  | { kind: 'withheld' };

/** Covers the time between a claim and its call, and between the answer and its record. */
const LEASE_MARGIN_MS = 2000;

const CLAIM = `
  insert into ce_effect as e (conversation_id, write_key, turn, tool, safety, args, status, claim_id, lease_until)
  select $1, $2, $3::int, $4, $5, $6::json, 'started', $7::uuid, now() + $8::float8 * interval '1 millisecond'
  from ce_conversation where conversation_id = $1 and turn < $3::int
  on conflict (conversation_id, write_key) do update
  set status = 'started', turn = excluded.turn, claim_id = excluded.claim_id, lease_until = excluded.lease_until,
    maybe_sent = case when e.claim_id = excluded.claim_id then e.maybe_sent else e.status <> 'failed' end,
    updated_at = now()
  where e.closed_turn < excluded.turn and e.status <> 'succeeded'
    and (e.status = 'failed' or e.claim_id = excluded.claim_id or excluded.safety = 'idempotent')
  returning 1`;

const WHY_NOT = `
  select e.status, result, lease_until > now() as leased, closed_turn >= $3 or c.turn >= $3 as closed,
    exists (select from ce_effect where conversation_id = $1 and tool = $4 and write_key <> $2
      and status in ('started', 'unknown')) as blocked
  from ce_conversation c left join ce_effect e on e.conversation_id = $1 and write_key = $2
  where c.conversation_id = $1`;

/** Asks for the right to send the write now. `claimId` names the attempt. */
export async function claimWrite(database: Database, write: Write, claimId: string): Promise<Claim> {
  const leaseMs = write.request.timeoutMs + LEASE_MARGIN_MS;
  try {
    const claimed = await database.query(CLAIM, [...identity(write), claimId, leaseMs]);
    if (claimed.length > 0) return { kind: 'claimed' };
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
  }
  const [row] = await database.query<WriteRecord & Record<'leased' | 'closed' | 'blocked', boolean | null>>(
    WHY_NOT,
    [write.conversationId, write.key, write.turn, write.request.name],
  );
  if (row?.status === 'succeeded') return { kind: 'succeeded', result: row.result };
  if (!row || row.closed) return { kind: 'withheld' };
  if (row.blocked) return { kind: 'blocked' };
  const unanswered = row.status === 'unknown' || (row.status === 'started' && !row.leased);
  return { kind: unanswered ? 'withheld' : 'busy' };
}

/** An answer is late when its turn has been told the write's fate without it. */
const LATE = 'closed_turn >= $6::int';

const SUCCESS = settling({
  set: `status = 'succeeded', result = $7::json, error = null`,
  where: `status <> 'succeeded'`,
  tells: LATE,
});

const FAILURE = settling({
  set: `error = $7::json,
    status = case when $9 = 'refused' or ($9 = 'none' and not maybe_sent) then 'failed' else 'unknown' end`,
  where: `claim_id = $8::uuid and status in ('started', 'unknown')`,
  tells: `${LATE} and status = 'failed'`,
});

/** A success counts whichever attempt brings it, and however late. */
export function recordSuccess(database: Database, write: Write, result: Json): Promise<void> {
  return record(database, write, 'succeeded', [jsonText(result)]);
}

/** A failure counts only from the latest attempt. That it had no effect says nothing of the attempts before. */
export function recordFailure(
  database: Database,
  write: Write,
  claimId: string,
  failure: Failure,
  impact: Impact,
): Promise<void> {
  return record(database, write, 'failed', [jsonText(failure), claimId, impact]);
}

async function record(
  database: Database,
  { conversationId, key, turn, request }: Write,
  outcome: Settlement['outcome'],
  answer: Parameter[],
): Promise<void> {
  const settlement = { conversationId, writeKey: key, tool: request.name, outcome };
  const statement = outcome === 'succeeded' ? SUCCESS : FAILURE;
  await runSettling(database, statement, settlement, { by: 'LATE_ANSWER' }, [turn, ...answer]);
}

const CLOSE = `
  insert into ce_effect as e (conversation_id, write_key, turn, tool, safety, args, status, closed_turn)
  values ($1, $2, $3, $4, $5, $6::json, 'failed', $3)
  on conflict (conversation_id, write_key) do update
  set closed_turn = greatest(e.closed_turn, excluded.closed_turn), updated_at = now(),
    status = case when e.status = 'started' and e.turn <= excluded.turn then 'unknown' else e.status end
  returning status, result, error`;

/** Reads the write's fate and ends this turn's right to claim, at once: no straggler can make it untrue. */
export async function closeWrite(database: Database, write: Write): Promise<WriteRecord> {
  const [record] = await database.query<WriteRecord>(CLOSE, identity(write));
  return record!;
}

function identity({ conversationId, key, turn, request }: Write): Parameter[] {
  return [conversationId, key, turn, request.name, request.safety, jsonText(lastingRequest(request).args)];
}
