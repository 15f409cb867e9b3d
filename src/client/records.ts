/** What a conversation has left behind, a page at a time. No read grows with the conversation's length. */
import { z } from 'zod';
import { endOfTurn, readAudit, readTimings, type AuditRow } from '../store/records/audit.ts';
import type { Database } from '../store/connection/database.ts';
import type { Range } from '../store/records/ranges.ts';
import { readTranscript, type Exchange } from '../store/records/transcript.ts';
import { turnReply } from './answers.ts';
import { refuseStranger } from './ownership.ts';
import { readPage, type Page, type PageQuery } from './paging.ts';
import { auditEntryFrom, traceFrom, type AuditEntry, type Trace } from './trace.ts';
import { replyForUser } from './views.ts';

/** Each is both the default size of a page and the largest. */
export const PAGE_SIZES = { audit: 1000, trace: 50, history: 500 };

export interface TurnQuery extends PageQuery {
  /** Only this turn. */
  turn?: number;
}

const shownReply = turnReply.pick({
  success: true,
  intent: true,
  state: true,
  payload: true,
  errorCode: true,
  choices: true,
  expects: true,
  responseKey: true,
  variables: true,
  waitingFor: true,
  from: true,
});

export const historyEntry = z.object({
  turn: z.int(),
  messageId: z.string(),
  message: z.string(),
  event: z.string().optional().describe('What brought a reply that no message asked for'),
  acceptedAt: z.string(),
  answeredAt: z.string().nullable(),
  reply: shownReply.nullable(),
});

export type HistoryEntry = z.infer<typeof historyEntry>;

export async function auditPage(
  database: Database,
  conversationId: string,
  { turn, limit = PAGE_SIZES.audit, ...cursors }: TurnQuery,
): Promise<Page<AuditEntry[]>> {
  const span = turn === undefined ? undefined : await spanOf(database, conversationId, turn, turn);
  const read = (range: Range): Promise<AuditRow[]> =>
    readAudit(database, conversationId, span ? within(span, range) : range);
  const { content, more } = await readPage({ ...cursors, limit }, read, (row) => row.auditId);
  return { content: ofTurn(content, turn).map((row) => auditEntryFrom(conversationId, row)), more };
}

export async function tracePage(
  database: Database,
  conversationId: string,
  { turn, limit = PAGE_SIZES.trace, ...cursors }: TurnQuery,
): Promise<Page<Trace>> {
  const query = turn === undefined ? cursors : { after: turn - 1, before: turn + 1 };
  const read = (range: Range) => readTimings(database, conversationId, range);
  const { content: turns, more } = await readPage({ ...query, limit }, read, (row) => row.turn);
  const span = turns[0] && (await spanOf(database, conversationId, turns[0].turn, turns.at(-1)!.turn));
  const rows = span ? await readAudit(database, conversationId, span) : [];
  return { content: traceFrom(conversationId, ofTurn(rows, turn), turns), more };
}

export async function historyPage(
  database: Database,
  conversationId: string,
  { limit = PAGE_SIZES.history, ...cursors }: PageQuery,
  owner?: string,
): Promise<Page<HistoryEntry[]>> {
  const read = (range: Range) => readTranscript(database, conversationId, { ...range, owner });
  const { content, more } = await readPage({ ...cursors, limit }, read, (row) => row.turn);
  if (content.length === 0) await refuseStranger(database, conversationId, owner);
  return { content: content.map((exchange) => historyEntryFrom(exchange, owner !== undefined)), more };
}

type Span = Required<Pick<Range, 'after' | 'before'>>;

/** The audit ids of these turns, with the events of no turn that lie among them. */
async function spanOf(
  database: Database,
  conversationId: string,
  first: number,
  last: number,
): Promise<Span> {
  const [after, end] = await Promise.all([
    endOfTurn(database, conversationId, first - 1),
    endOfTurn(database, conversationId, last),
  ]);
  return { after, before: end + 1 };
}

function within(span: Span, { after = 0, before = Infinity, ...rest }: Range): Range {
  return { ...rest, after: Math.max(after, span.after), before: Math.min(before, span.before) };
}

function ofTurn(rows: AuditRow[], turn: number | undefined): AuditRow[] {
  return turn === undefined ? rows : rows.filter((row) => row.turn === turn);
}

function historyEntryFrom(
  { acceptedAt, answeredAt, reply, event, ...rest }: Exchange,
  forUser: boolean,
): HistoryEntry {
  return {
    ...rest,
    ...(event && { event }),
    acceptedAt: new Date(acceptedAt).toISOString(),
    answeredAt: answeredAt === null ? null : new Date(answeredAt).toISOString(),
    reply: reply && shownReply.parse(forUser ? replyForUser(reply) : reply),
  };
}
