import type { Database } from '../connection/database.ts';

export interface Waiting {
  kind: 'message' | 'unknown_write' | 'stray_attempt' | 'delivery' | 'approval' | 'handoff';
  count: number;
  /** Null when nothing waits. */
  oldestSeconds: number | null;
}

const AGE = 'extract(epoch from now() - min(since))::float8';

// Each part reads a partial index or a table that is all but empty, so the cost does not grow with finished conversations.
const BACKLOG = `
  with waiting (kind, since) as (
    select 'message', accepted_at from ce_inbox where answered_at is null
    union all select 'unknown_write', created_at from ce_effect
      where status in ('started', 'unknown') and (status = 'unknown' or lease_until <= now())
    union all select 'stray_attempt', created_at from ce_stray_attempt where dismissed_at is null
    union all select 'delivery', (select answered_at from ce_inbox i
      where i.conversation_id = o.conversation_id and i.turn = o.turn) from ce_outbox o where status = 'owed'
    union all select item ->> 'kind', to_timestamp((item ->> 'since')::float8 / 1000)
      from ce_conversation, jsonb_array_elements(attention) item where attention is not null
  )
  select kind, count(waiting.kind)::int as count, ${AGE} as "oldestSeconds"
  from (values ('message'), ('unknown_write'), ('stray_attempt'), ('delivery'), ('approval'), ('handoff'))
    kinds (kind)
  left join waiting using (kind) group by kind`;

/** All that waits for a worker, a webhook or a person, in the whole deployment. */
export function readBacklog(database: Database): Promise<Waiting[]> {
  return database.query<Waiting>(BACKLOG);
}
