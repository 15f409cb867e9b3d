import type { Range } from '../store/records/ranges.ts';

/** With `after`, a page is the oldest entries past it. Otherwise it is the newest. Either way they rise. */
export interface PageQuery {
  after?: number;
  before?: number;
  limit?: number;
}

export interface Page<Content> {
  content: Content;
  /** Where more lies in the direction of reading: the cursor to change in the query. */
  more?: { after: number } | { before: number };
}

export async function readPage<Row>(
  { after, before, limit }: PageQuery & { limit: number },
  read: (range: Range) => Promise<Row[]>,
  cursorOf: (row: Row) => number,
): Promise<Page<Row[]>> {
  const rows = await read({
    after,
    before,
    limit: limit + 1,
    from: after === undefined ? 'newest' : 'oldest',
  });
  if (rows.length <= limit) return { content: rows };
  return after === undefined
    ? { content: rows.slice(1), more: { before: cursorOf(rows[1]!) } }
    : { content: rows.slice(0, -1), more: { after: cursorOf(rows.at(-2)!) } };
}
