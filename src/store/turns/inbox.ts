import type { JsonObject } from '../../data/json.ts';
import type { Message, Reply } from '../../engine/index.ts';
import { currentTraceparent } from '../../telemetry/tracing.ts';
import type { Database } from '../connection/database.ts';
import { jsonText } from '../connection/json-text.ts';
import { isUniqueViolation } from '../connection/outages.ts';
import { NOBODY, ownedBy, readOwner } from './owners.ts';

export const MAX_UNANSWERED = 100;

export type MessageContent = Omit<Message, 'id' | 'seenTurn' | 'inputParams' | 'hasty'> & {
  /** It came from a browser with no `inReplyTo`. Such a client may hold back what is typed until its last reply is there. */
  mayBeQueued?: true;
  /** A timer's instant. Its turn never reads an earlier clock, even on a worker that runs behind. */
  notBefore?: number;
};

export interface Arrival {
  conversationId: string;
  messageId: string;
  contentHash: string;
  content: MessageContent;
  inputParams?: JsonObject;
  /** The stamp is the last committed turn, or this if it is lower. Null leaves the message unstamped. */
  seenAtMost: number | null;
  /** The sender named a turn. One who did not may have missed an event's reply, so events do not raise the stamp. */
  namesTurn?: boolean;
  /** When the user sent it, in epoch milliseconds. The stamp is then no later than the last reply out by then. */
  sentAt?: number;
  /** How long it has waited for the database. A reply from that time is one that its sender cannot have seen. */
  waitedMs?: number;
}

export interface InboxEntry {
  turn: number;
  /** Null until the turn commits. */
  reply: Reply | null;
  /** Its text may hold a secret. Known only when it is accepted. */
  secret?: boolean;
}

export type Acceptance = ({ kind: 'accepted' } & InboxEntry) | { kind: 'conflict' | 'full' | 'foreign' };

// $9 is the caller's id, and $10 says that a trusted app gave it, and so may name the owner of a conversation that
// has none. An owned conversation takes nothing in another name or in none: were it otherwise, a user could
// claim an id before an app came to use it, and read all that the app sent.
const MAY_SEND = `(c.owner is not distinct from $9::text or (c.owner is null and $10::boolean))`;

// A sender who names a turn that does not exist has seen one that a restore lost, and so none of those that do.
// The upsert locks the conversation's row and reads its newest version, so the owner, the count and the stamp hold
// under concurrent accepts and commits. `known` reads from the statement's snapshot, and can miss a concurrent twin.
const acceptStatement = (lastSeen: string): string => `
  with known as (
    select turn, content_hash, reply, (select ${MAY_SEND} from ce_conversation c where conversation_id = $1) as own
    from ce_inbox where conversation_id = $1 and message_id = $2
  ), place as (
    insert into ce_conversation as c (conversation_id, accepted, owner)
    select $1, 1, $9::text where not exists (select from known)
    on conflict (conversation_id) do update set accepted = c.accepted + 1, owner = excluded.owner
      where c.accepted - c.turn < ${MAX_UNANSWERED} and ${MAY_SEND}
    returning accepted, case when $7::boolean then turn else answered_turn end as turn
  ), added as (
    insert into ce_inbox (conversation_id, message_id, turn, seen_turn, content_hash, message, input_params,
      traceparent)
    select $1, $2, accepted, case when $7::boolean and $6::int >= accepted then 0
      when $6::int is not null then least(${lastSeen}, $6::int) end, $3, $4::json, $5::json, $8
    from place
    returning turn, content_hash, reply, true
  )
  select *, coalesce((select expects_secret from ce_conversation where conversation_id = $1), false) as secret
  from (select * from known union all select * from added) entry`;

const ACCEPT = acceptStatement('turn');

const ACCEPT_LATE = acceptStatement(`coalesce((
  select i.turn from ce_inbox i
  where conversation_id = $1 and i.answered_at <= now() - $11::float8 * interval '1 millisecond'
    and ($7::boolean or i.message -> 'event' is null)
  order by i.turn desc limit 1), 0)`);

// A reply that is owed to the webhook is out once it is delivered, and that is proof enough for an event's too.
const ACCEPT_DELAYED = acceptStatement(`coalesce((
  select i.turn from ce_inbox i left join ce_outbox o using (conversation_id, turn)
  where conversation_id = $1 and case
    when o.turn is not null then o.sent_at <= to_timestamp($11::float8 / 1000)
    else i.answered_at <= to_timestamp($11::float8 / 1000) and ($7::boolean or i.message -> 'event' is null) end
  order by i.turn desc limit 1), 0)`);

/** Gives the message the conversation's next turn number, unless it has one. Safe to repeat. */
export async function accept(database: Database, arrival: Arrival): Promise<Acceptance> {
  const { conversationId, content, sentAt, waitedMs } = arrival;
  const [statement, ...timing] =
    sentAt !== undefined ? [ACCEPT_DELAYED, sentAt] : waitedMs ? [ACCEPT_LATE, waitedMs] : [ACCEPT];
  const sender = content.caller?.id ?? null;
  const adopts = !content.fromUser;
  const insert = () =>
    database.query<InboxEntry & { content_hash: string; own: boolean }>(statement, [
      conversationId,
      arrival.messageId,
      arrival.contentHash,
      jsonText(content),
      arrival.inputParams ? jsonText(arrival.inputParams) : null,
      arrival.seenAtMost,
      arrival.namesTurn ?? false,
      currentTraceparent(),
      sender,
      adopts,
      ...timing,
    ]);
  // A twin that the first try missed has committed by now: it took either the key or the last free place.
  const first = await insert().catch((error: unknown) => {
    if (isUniqueViolation(error)) return [];
    throw error;
  });
  const row = first[0] ?? (await insert())[0];
  if (!row) {
    const owner = await readOwner(database, conversationId);
    return { kind: owner === sender || (owner === NOBODY && adopts) ? 'full' : 'foreign' };
  }
  if (!row.own) return { kind: 'foreign' };
  // A message that held a secret has no hash left to compare.
  if (row.content_hash !== '' && row.content_hash !== arrival.contentHash) return { kind: 'conflict' };
  return { kind: 'accepted', turn: row.turn, reply: row.reply, secret: row.secret };
}

/** With an owner, only in a conversation of theirs. */
export async function findEntry(
  database: Database,
  conversationId: string,
  messageId: string,
  owner?: string,
): Promise<InboxEntry | undefined> {
  const select = 'select turn, reply from ce_inbox where conversation_id = $1 and message_id = $2';
  const [entry] = await (owner === undefined
    ? database.query<InboxEntry>(select, [conversationId, messageId])
    : database.query<InboxEntry>(`${select} and ${ownedBy('$3')}`, [conversationId, messageId, owner]));
  return entry;
}

export interface Overdue {
  conversationId: string;
  messageId: string;
  content: MessageContent;
  secret: boolean;
}

const TAKE_OVERDUE = `
  with due as (
    select i.conversation_id, i.turn, c.expects_secret
    from ce_inbox i join ce_conversation c on c.conversation_id = i.conversation_id and i.turn = c.turn + 1
    where i.answered_at is null and i.signal_at <= now()
    order by i.signal_at limit $1
    for update of i skip locked
  )
  update ce_inbox i
  set signals = signals + 1, signal_at = now() + least(2 ^ least(signals + 1, 5), 30) * interval '1 second'
  from due where i.conversation_id = due.conversation_id and i.turn = due.turn
  returning i.conversation_id as "conversationId", message_id as "messageId", message as content, due.expects_secret as secret`;

/** Each conversation's oldest unanswered message that is due another signal. Taking one doubles its wait. */
export function takeOverdue(database: Database, limit: number): Promise<Overdue[]> {
  return database.query<Overdue>(TAKE_OVERDUE, [limit]);
}
