import { and, asc, eq, isNotNull } from 'drizzle-orm';
import type { JsonObject } from '../engine/json.ts';
import type { Database } from './database.ts';
import { jsonText } from './json-text.ts';
import type { Timings } from './load-turn.ts';
import { ceAudit, ceInbox } from './runtime-schema.ts';

export type AuditRow = typeof ceAudit.$inferSelect;

export function readAudit({ db }: Database, conversationId: string): Promise<AuditRow[]> {
  return db
    .select()
    .from(ceAudit)
    .where(eq(ceAudit.conversation_id, conversationId))
    .orderBy(asc(ceAudit.audit_id));
}

export interface TimedTurn {
  turn: number;
  startedAt: number;
  timings: Timings;
  /** Null while the turn is suspended. */
  saveMs: number | null;
}

export async function readTimings({ db }: Database, conversationId: string): Promise<TimedTurn[]> {
  const rows = await db
    .select({ turn: ceInbox.turn, pin: ceInbox.pin, timings: ceInbox.timings, saveMs: ceInbox.save_ms })
    .from(ceInbox)
    .where(and(eq(ceInbox.conversation_id, conversationId), isNotNull(ceInbox.timings)))
    .orderBy(asc(ceInbox.turn));
  return rows.map(({ turn, pin, timings, saveMs }) => ({
    turn,
    startedAt: (pin as { now: number }).now,
    timings: timings as unknown as Timings,
    saveMs,
  }));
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
}
