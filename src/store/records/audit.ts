import type { Json, JsonObject } from '../../data/json.ts';
import type { Database } from '../connection/database.ts';
import { ring } from '../connection/doorbell.ts';
import { jsonText, shownJsonText } from '../connection/json-text.ts';
import type { Timings } from '../turns/load-turn.ts';
import { epochMs, rangeReader } from './ranges.ts';

export interface AuditRow {
  auditId: number;
  stage: string;
  payload: Json;
  createdAt: number;
  turn: number | null;
  step: string | null;
}

export const readAudit = rangeReader<AuditRow>(
  'ce_audit',
  'audit_id',
  `audit_id::float8 as "auditId", stage, payload_json as payload, ${epochMs('created_at')} as "createdAt", turn, step`,
);

export interface TimedTurn {
  turn: number;
  startedAt: number;
  timings: Timings;
  /** Null while the turn is suspended. */
  saveMs: number | null;
}

export const readTimings = rangeReader<TimedTurn>(
  'ce_inbox',
  'turn',
  `turn, (pin ->> 'now')::float8 as "startedAt", timings, save_ms as "saveMs"`,
  'timings is not null',
);

const lastId = (conversation: string): string => `coalesce(
  (select audit_id from ce_audit where conversation_id = ${conversation} order by audit_id desc limit 1), 0)`;

/** Each conversation's newest audit id, or 0. */
export function lastAuditIds(
  database: Database,
  conversationIds: string[],
): Promise<{ conversationId: string; auditId: number }[]> {
  return database.query(
    `select id as "conversationId", ${lastId('id')}::float8 as "auditId"
     from json_array_elements_text($1::json) id`,
    [jsonText(conversationIds)],
  );
}

// Turns rise with ids, so halving finds the boundary in the one index, and saves need not feed a second.
const END_OF_TURN = `
  with recursive halves (low, high) as (
    select 0::bigint, ${lastId('$1')}
    union all
    select case when beyond then low else middle end, case when beyond then middle - 1 else high end
    from halves, lateral (select (low + high + 1) / 2 as middle) m, lateral (
      select coalesce((
        select turn > $2 from ce_audit where conversation_id = $1 and audit_id >= middle and turn is not null
        order by audit_id limit 1
      ), false) as beyond offset 0
    ) b
    where low < high
  )
  select max(low)::float8 as id from halves`;

/** A cursor that is past this turn's rows, and before those of any later turn. */
export async function endOfTurn(database: Database, conversationId: string, turn: number): Promise<number> {
  if (turn < 1) return 0;
  const [row] = await database.query<{ id: number }>(END_OF_TURN, [conversationId, turn]);
  return row!.id;
}

/** Records something that is part of no turn, once for each `key`. */
export async function auditOutsideTurn(
  database: Database,
  conversationId: string,
  event: { key: string; stage: string; payload: JsonObject },
): Promise<void> {
  await database.query(
    `with locked as (
       insert into ce_conversation (conversation_id) values ($1)
       on conflict (conversation_id) do update set updated_at = now() returning conversation_id
     )
     insert into ce_audit (conversation_id, event_key, stage, payload_json)
     select conversation_id, $2, $3, $4::jsonb from locked on conflict do nothing`,
    [conversationId, event.key, event.stage, jsonText(event.payload)],
  );
  void ring(database, conversationId, 0);
}

/** Adds a row to a suspended turn, with the intent and state of its latest. Nothing once the turn is over. */
export async function auditWhileOpen(
  database: Database,
  { conversationId, turn }: { conversationId: string; turn: number },
  event: { stage: string; payload: JsonObject },
): Promise<void> {
  await database.query(
    `with locked as (
       select intent_code, state_code from ce_conversation where conversation_id = $1 and turn < $2::int
       for no key update
     )
     insert into ce_audit (conversation_id, turn, stage, step, payload_json)
     select $1, $2::int, $3, step, $4::jsonb || jsonb_build_object(
       'intent', coalesce(payload_json ->> 'intent', intent_code),
       'state', coalesce(payload_json ->> 'state', state_code))
     from locked left join ce_audit on audit_id = ${lastId('$1')} and turn = $2::int`,
    [conversationId, turn, event.stage, shownJsonText(event.payload)],
  );
  void ring(database, conversationId, turn - 1);
}
