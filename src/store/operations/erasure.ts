/** Deleting a conversation's rows. Every table that has any refers to `ce_conversation`, and follows it. */
import { and, eq, sql } from 'drizzle-orm';
import type { Database } from '../connection/database.ts';
import { ceConversation, ceEffect } from '../schema/runtime-schema.ts';

/** A write whose outcome is not known, or has not yet been told to the user. */
export interface OpenWrite {
  writeKey: string;
  tool: string;
  status: string;
}

export interface Deletion {
  deleted: boolean;
  openWrites: OpenWrite[];
  /** It had a message so lately that a signal for it may still be on its way. */
  lively: boolean;
}

const LIVELY = sql<boolean>`accepted > turn or updated_at > now() - interval '5 seconds'`;

/** `$1` is a number of days. */
const EXPIRED = `
  c.updated_at < now() - $1::float8 * interval '1 day'
  and c.accepted = c.turn and c.wake_at is null and c.attention is null
  and not exists (select from ce_effect e
    where e.conversation_id = c.conversation_id and e.status in ('started', 'unknown'))
  and not exists (select from ce_stray_attempt s where s.conversation_id = c.conversation_id and dismissed_at is null)
  and not exists (select from ce_outbox o where o.conversation_id = c.conversation_id and o.status = 'owed')`;

/**
 * Deletes nothing while there is an open write, unless `force` is set. Both locks are taken before the writes are
 * judged, so none can be claimed in between; a claim that comes afterwards finds no conversation, and is not sent.
 */
export function deleteConversation(database: Database, id: string, force: boolean): Promise<Deletion> {
  return database.db.transaction(async (tx) => {
    const itself = eq(ceConversation.conversation_id, id);
    const [row] = await tx
      .select({ turn: ceConversation.turn, lively: LIVELY })
      .from(ceConversation)
      .where(itself)
      .for('update');
    if (!row) return { deleted: false, openWrites: [], lively: false };
    const writes = await tx
      .select({ writeKey: ceEffect.write_key, tool: ceEffect.tool, status: ceEffect.status })
      .from(ceEffect)
      .where(and(eq(ceEffect.conversation_id, id), sql`(status <> 'succeeded' or turn > ${row.turn})`))
      .for('update');
    const openWrites = writes.filter(({ status }) => status !== 'failed');
    const deleted = force || openWrites.length === 0;
    if (deleted) await tx.delete(ceConversation).where(itself);
    return { deleted, openWrites, lively: row.lively };
  });
}

/** In order of id, the conversations that have been idle for `days` and wait for nothing. */
export async function expiredConversations(
  database: Database,
  days: number,
  { after, limit }: { after: string; limit: number },
): Promise<string[]> {
  const rows = await database.query<{ id: string }>(
    `select conversation_id as id from ce_conversation c where conversation_id > $2 and ${EXPIRED}
     order by conversation_id limit $3`,
    [days, after, limit],
  );
  return rows.map(({ id }) => id);
}

/** Whatever would make it wait changes its row first, and PostgreSQL then judges the changed row. */
export async function deleteIfExpired(database: Database, days: number, id: string): Promise<boolean> {
  const statement = `delete from ce_conversation c where conversation_id = $2 and ${EXPIRED} returning 1`;
  return (await database.query(statement, [days, id])).length > 0;
}
