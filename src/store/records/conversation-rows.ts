/** Every row that a conversation has. The tables are found by their foreign keys, so a new one is not missed. */
import type { Database } from '../connection/database.ts';

const ROWS_PER_PAGE = 100;

export interface ConversationTable {
  name: string;
  /** Quoted, and separated by commas. */
  columns: string;
  key: string;
}

// The nonce signs callback addresses. A generated column only repeats others.
const TABLES = `
  select t.relname::text as name,
    (select string_agg(quote_ident(attname), ', ' order by attnum) from pg_attribute
      where attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = '' and attname <> 'nonce')
      as columns,
    (select string_agg(quote_ident(attname), ', ' order by array_position(p.conkey, attnum)) from pg_attribute
      where attrelid = t.oid and attnum = any (p.conkey)) as key
  from pg_class t join pg_constraint p on p.conrelid = t.oid and p.contype = 'p'
  where t.relname ~ '^ce_[a-z0-9_]+$' and (t.oid = 'ce_conversation'::regclass or t.oid in (
    select conrelid from pg_constraint where contype = 'f' and confrelid = 'ce_conversation'::regclass))
  order by t.oid <> 'ce_conversation'::regclass, t.relname`;

export async function conversationTables(database: Database): Promise<ConversationTable[]> {
  const tables = await database.query<ConversationTable>(TABLES);
  // Message ids are the caller's, and in no order.
  return tables.map((table) => (table.name === 'ce_inbox' ? { ...table, key: 'turn' } : table));
}

/** Pages of rows, each row as JSON text. */
export async function* rowsOf(
  database: Database,
  { name, columns, key }: ConversationTable,
  conversationId: string,
): AsyncGenerator<string[]> {
  const page = (condition: string): string => `
    select row_to_json(r)::text as text, (select row_to_json(k) from (select ${key}) k)::text as cursor
    from (select ${columns} from ${name} where conversation_id = $1 ${condition} order by ${key}
      limit (select ${ROWS_PER_PAGE})) r
    order by ${key}`;
  const next = page(`and (${key}) > (select ${key} from json_populate_record(null::${name}, $2::json))`);
  type Row = { text: string; cursor: string };
  let rows = await database.query<Row>(page(''), [conversationId]);
  while (rows.length > 0) {
    yield rows.map(({ text }) => text);
    rows =
      rows.length < ROWS_PER_PAGE
        ? []
        : await database.query<Row>(next, [conversationId, rows.at(-1)!.cursor]);
  }
}

export async function conversationExists(database: Database, conversationId: string): Promise<boolean> {
  const rows = await database.query('select from ce_conversation where conversation_id = $1', [
    conversationId,
  ]);
  return rows.length > 0;
}
