import type { Database } from '../connection/database.ts';
import { ownedBy } from '../turns/owners.ts';

/** Keys strictly between `after` and `before`, taken from the oldest end or the newest. */
export interface Range {
  after?: number;
  before?: number;
  /** Default: all. */
  limit?: number;
  from?: 'oldest' | 'newest';
  /** There are no rows unless the conversation is this owner's. Default: anybody's. */
  owner?: string;
}

export type RangeReader<Row> = (database: Database, conversationId: string, range: Range) => Promise<Row[]>;

export const epochMs = (column: string): string => `(extract(epoch from ${column}) * 1000)::float8`;

/** Reads a conversation's rows, oldest first, through an index on the conversation and `key`. */
export function rangeReader<Row>(
  table: string,
  key: string,
  columns: string,
  where = 'true',
): RangeReader<Row> {
  // The limit is a subquery so that the planner cannot see it. Where it expects fewer rows than the limit, it
  // would fetch and sort the whole conversation.
  const statement = (order: string): string => `
    select ${columns} from ${table}
    where conversation_id = $1 and ${key} > $2::bigint and ${key} < $3::bigint and ${where}
      and ${ownedBy('$5')}
    order by ${key} ${order} limit (select $4::int)`;
  const statements = { oldest: statement('asc'), newest: statement('desc') };
  return async (database, conversationId, range) => {
    const {
      after = 0,
      before = Number.MAX_SAFE_INTEGER,
      limit = null,
      from = 'oldest',
      owner = null,
    } = range;
    const rows = await database.query<Row>(statements[from], [conversationId, after, before, limit, owner]);
    return from === 'oldest' ? rows : rows.toReversed();
  };
}
