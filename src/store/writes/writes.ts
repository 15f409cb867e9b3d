/** The ledger of writes, `ce_effect`. Every function here is safe to repeat after a lost connection. */
import type { Failure, Impact, TaskRequest, ToolRequest } from '../../effects/effects.ts';
import type { Json } from '../../data/json.ts';
import type { Database, Parameter } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';
import { isUniqueViolation } from '../connection/outages.ts';
import { lastingRequest } from '../turns/stored-request.ts';
import { keepIfStray } from './stray-attempts.ts';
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
  /** `earlierMs`: for how long an earlier attempt, which has not reported, could still send. */
  | { kind: 'claimed'; earlierMs: number }
  | { kind: 'succeeded'; result: Json }
  /** Another write by this tool is unsettled. */
  | { kind: 'blocked' }
  /** Another attempt may be in flight, or things changed under this one: ask again shortly. */
  | { kind: 'busy' }
  /** This turn must not send it: it may have been sent and cannot be repeated, or the turn was told its fate. */
  | { kind: 'withheld' };

/** Covers the time between a claim and its call, and between the answer and its record. */
export const LEASE_MARGIN_MS = 2000;

/** Of the conversation `c`: the write may have been made in the time that a restore lost, and nobody has looked. */
const AWAITS_REVIEW = `(c.restored_turn is not null
  and not exists (select from ce_effect where conversation_id = $1 and write_key = $2 and reviewed))`;

// $9: the write is transient, and so does no harm if a restore makes it repeat.
const CLAIM = `
  insert into ce_effect as e (conversation_id, write_key, turn, tool, safety, args, status, claim_id, lease_until)
  select $1, $2, $3::int, $4, $5, $6::json, 'started', $7::uuid, now() + $8::float8 * interval '1 millisecond'
  from ce_conversation c where conversation_id = $1 and turn < $3::int and ($9::boolean or not ${AWAITS_REVIEW})
  on conflict (conversation_id, write_key) do update
  set status = 'started', turn = excluded.turn, claim_id = excluded.claim_id, lease_until = excluded.lease_until,
    maybe_sent = case when e.claim_id = excluded.claim_id then e.maybe_sent else e.status <> 'failed' end,
    earlier_lease_until = greatest(e.earlier_lease_until,
      case when e.claim_id is distinct from excluded.claim_id then e.lease_until end),
    updated_at = now()
  where e.closed_turn < excluded.turn and e.status <> 'succeeded'
    and (e.status = 'failed' or e.claim_id = excluded.claim_id or excluded.safety = 'idempotent')
  returning ceil(extract(epoch from greatest(earlier_lease_until, now()) - now()) * 1000)::int as "earlierMs"`;

const WHY_NOT = `
  select e.status, result, lease_until > now() as leased, closed_turn >= $3 or c.turn >= $3 as closed,
    exists (select from ce_effect where conversation_id = $1 and tool = $4 and write_key <> $2
      and status in ('started', 'unknown')) as blocked, ${AWAITS_REVIEW} as held
  from ce_conversation c left join ce_effect e on e.conversation_id = $1 and write_key = $2
  where c.conversation_id = $1`;

const HOLD = `
  insert into ce_effect as e (conversation_id, write_key, turn, tool, safety, args, status, error)
  values ($1, $2, $3, $4, $5, $6::json, 'unknown', $7::json)
  on conflict (conversation_id, write_key) do update set status = 'unknown', error = excluded.error, updated_at = now()
  where e.status <> 'succeeded' and not e.reviewed`;

const HELD: Failure = {
  code: 'HELD_AFTER_RESTORE',
  message: 'It was held after a restore. It may have been made since the backup, under this key or another.',
};

/** Asks for the right to send the write now. `claimId` names the attempt. */
export async function claimWrite(database: Database, write: Write, claimId: string): Promise<Claim> {
  const { timeoutMs, transient = false } = write.request;
  const leaseMs = timeoutMs + LEASE_MARGIN_MS;
  try {
    const [claimed] = await database.query<{ earlierMs: number }>(CLAIM, [
      ...identity(write),
      claimId,
      leaseMs,
      transient,
    ]);
    if (claimed) return { kind: 'claimed', earlierMs: claimed.earlierMs };
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
  }
  const [row] = await database.query<
    WriteRecord & Record<'leased' | 'closed' | 'blocked' | 'held', boolean | null>
  >(WHY_NOT, [write.conversationId, write.key, write.turn, write.request.name]);
  if (row?.status === 'succeeded') return { kind: 'succeeded', result: row.result };
  if (!row || row.closed) return { kind: 'withheld' };
  if (row.blocked) return { kind: 'blocked' };
  if (row.held && !transient) {
    await database.query(HOLD, [...identity(write), jsonText(HELD)]);
    return { kind: 'withheld' };
  }
  const unanswered = row.status === 'unknown' || (row.status === 'started' && !row.leased);
  return { kind: unanswered ? 'withheld' : 'busy' };
}

/** An answer is late when its turn has been told the write's fate without it. */
const LATE = 'closed_turn >= $6::int';

const success = (where: string): string =>
  settling({
    set: `status = 'succeeded', result = $7::json, error = null, claim_id = $8::uuid`,
    where,
    tells: LATE,
  });

const AWAITED_SUCCESS = success(
  `status in ('started', 'unknown') and (claim_id = $8::uuid or safety = 'idempotent')`,
);
const ANY_SUCCESS = success(`status <> 'succeeded'`);

// A refusal speaks for the earlier attempts too, but not for one that has yet to send.
const FAILURE = settling({
  set: `error = $7::json, lease_until = least(lease_until, now()),
    status = case when earlier_lease_until > now() then 'unknown'
      when $9 = 'refused' or ($9 = 'none' and not maybe_sent) then 'failed' else 'unknown' end`,
  where: `claim_id = $8::uuid and status in ('started', 'unknown')`,
  tells: `${LATE} and status = 'failed'`,
});

export interface Recorded {
  /** The attempt had been written off, and was sent all the same. */
  stray: boolean;
}

/** A success counts whichever attempt brings it, and however late. */
export async function recordSuccess(
  database: Database,
  write: Write,
  claimId: string,
  result: Json,
): Promise<Recorded> {
  const answer = [jsonText(result), claimId];
  const awaited = await record(database, AWAITED_SUCCESS, write, 'succeeded', answer);
  if (awaited || write.request.transient) return { stray: false };
  const stray = await keepIfStray(database, write, claimId, { result });
  await record(database, ANY_SUCCESS, write, 'succeeded', answer);
  return { stray };
}

/** A failure counts only from the latest attempt. That it had no effect says nothing of the attempts before. */
export async function recordFailure(
  database: Database,
  write: Write,
  claimId: string,
  failure: Failure,
  impact: Impact,
): Promise<Recorded> {
  const counted = await record(database, FAILURE, write, 'failed', [jsonText(failure), claimId, impact]);
  const doubtful = !counted && impact === 'unknown' && !write.request.transient;
  return { stray: doubtful && (await keepIfStray(database, write, claimId, { error: failure })) };
}

/** Whether it changed the write's row. */
async function record(
  database: Database,
  statement: string,
  { conversationId, key, turn, request }: Write,
  outcome: Settlement['outcome'],
  answer: Parameter[],
): Promise<boolean> {
  const settlement = { conversationId, writeKey: key, tool: request.name, outcome };
  return !!(await runSettling(database, statement, settlement, { by: 'LATE_ANSWER' }, [turn, ...answer]));
}

// $7: the write is transient, and so is never left unknown.
const CLOSE = `
  insert into ce_effect as e (conversation_id, write_key, turn, tool, safety, args, status, closed_turn)
  values ($1, $2, $3, $4, $5, $6::json, 'failed', $3)
  on conflict (conversation_id, write_key) do update
  set closed_turn = greatest(e.closed_turn, excluded.closed_turn), updated_at = now(),
    status = case when $7::boolean and e.status <> 'succeeded' and e.turn <= excluded.turn then 'failed'
      when e.status = 'started' and e.turn <= excluded.turn then 'unknown' else e.status end
  returning status, result, error`;

/** Reads the write's fate and ends this turn's right to claim, at once: no straggler can make it untrue. */
export async function closeWrite(database: Database, write: Write): Promise<WriteRecord> {
  const [record] = await database.query<WriteRecord>(CLOSE, [
    ...identity(write),
    write.request.transient ?? false,
  ]);
  return record!;
}

function identity({ conversationId, key, turn, request }: Write): Parameter[] {
  return [conversationId, key, turn, request.name, request.safety, jsonText(lastingRequest(request).args)];
}
