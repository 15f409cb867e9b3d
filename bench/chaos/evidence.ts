/** The three records that the checker compares. Times are epoch milliseconds, all from one machine's clock. */
import type { Database } from '../../src/store/connection/database.ts';

export type Values = Record<string, string | number>;

export const hasValues = (all: Values, some: Values): boolean =>
  Object.entries(some).every(([name, value]) => all[name] === value);

export const conversationOf = (user: number): string => `user-${user}`;
export const userOf = (conversationId: string): number => Number(conversationId.split('-')[1]);

export interface Heard {
  turn: number;
  text: string;
  at: number;
}

export interface Sent {
  messageId: string;
  text: string;
  /** The last turn whose reply the user had read. */
  inReplyTo: number;
  at: number;
  /** What each copy of the message was answered with. `text` is null in a 202. */
  receipts: { turn: number; text: string | null }[];
}

export interface UserRecord {
  user: number;
  conversationId: string;
  /** In order. Each was sent only once the one before it had been accepted. */
  sent: Sent[];
  /** In turn order, with the replies that they found in the history. */
  heard: Heard[];
  /** An `authorize` hook forbids their write. */
  forbidden?: boolean;
  /** Why the script did not reach its end. */
  gaveUp?: string;
}

export interface Write {
  user: number;
  reference: string;
  /** Under the names of the write tool's arguments. */
  values: Values;
  /** The service's answer, whether or not it was delivered. */
  result: unknown;
  at: number;
}

export interface StoredTurn {
  conversationId: string;
  messageId: string;
  turn: number;
  text: string;
  /** Made by Turnkeep, as when an operator settles a write. */
  isEvent: boolean;
  reply: string | null;
  answeredAt: number | null;
  historyRows: number;
  /** How often the audit trail shows the turn begin. */
  beginnings: number;
}

export interface LedgerRow {
  conversationId: string;
  tool: string;
  status: 'started' | 'succeeded' | 'failed' | 'unknown';
}

export interface Evidence {
  users: UserRecord[];
  writes: Write[];
  turns: StoredTurn[];
  ledger: LedgerRow[];
}

const TURNS = `
  select conversation_id as "conversationId", message_id as "messageId", turn, message ->> 'text' as text,
    message -> 'event' is not null as "isEvent", reply -> 'payload' ->> 'value' as reply,
    (extract(epoch from answered_at) * 1000)::float8 as "answeredAt",
    (select count(*)::int from ce_conversation_history h
      where h.conversation_id = i.conversation_id and h.turn = i.turn) as "historyRows",
    (select count(*)::int from ce_audit a
      where a.conversation_id = i.conversation_id and a.turn = i.turn and stage = 'USER_INPUT') as beginnings
  from ce_inbox i order by conversation_id, turn`;

export async function readStored(database: Database): Promise<Pick<Evidence, 'turns' | 'ledger'>> {
  return {
    turns: [...(await database.query<StoredTurn>(TURNS))],
    ledger: [
      ...(await database.query<LedgerRow>(
        'select conversation_id as "conversationId", tool, status from ce_effect',
      )),
    ],
  };
}
