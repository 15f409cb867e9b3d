import { isDeepStrictEqual } from 'node:util';
import { MASK } from '../../src/data/mask.ts';
import {
  hasValues,
  type Evidence,
  type LedgerRow,
  type StoredTurn,
  type UserRecord,
  type Write,
} from './evidence.ts';
import type { Scenario } from './scenario.ts';

export const KINDS = [
  'lost message',
  'duplicate turn',
  'duplicate write',
  'unconfirmed write',
  'forbidden write',
  'false claim',
  'stuck conversation',
  'kept secret',
] as const;

export interface Violation {
  kind: (typeof KINDS)[number];
  conversationId: string;
  detail: string;
}

type Judge = Pick<Scenario, 'writeTool' | 'secret' | 'confirmed' | 'claim'>;
type Findings = Generator<[Violation['kind'], string]>;

/** Every broken promise that the evidence shows. It does no I/O. */
export function check(evidence: Evidence, judge: Judge): Violation[] {
  const writesOf = grouped(evidence.writes, ({ user }) => user);
  const turnsOf = grouped(evidence.turns, ({ conversationId }) => conversationId);
  const ledgerOf = grouped(evidence.ledger, ({ conversationId }) => conversationId);
  const violations = evidence.users.flatMap((record) => {
    const { user, conversationId } = record;
    const [writes, turns, ledger] = [writesOf(user), turnsOf(conversationId), ledgerOf(conversationId)];
    return [
      ...checkMessages(judge, record, turns),
      ...checkTurns(record, turns),
      ...checkWrites(judge.confirmed(record), writes),
      ...checkClaims(judge, turns, writes),
      ...checkEnd(judge, record, ledger, writes),
    ].map(([kind, detail]) => ({ kind, conversationId, detail }));
  });
  const users = new Set(evidence.users.map(({ user }) => user));
  for (const { reference } of evidence.writes.filter(({ user }) => !users.has(user))) {
    violations.push({ kind: 'unconfirmed write', conversationId: '', detail: `${reference} is no user's.` });
  }
  return violations;
}

function* checkMessages({ secret }: Judge, { sent }: UserRecord, turns: StoredTurn[]): Findings {
  const askedIn = (turn: number) => secret?.asked.test(turns.find((row) => row.turn === turn)?.reply ?? '');
  let lastTurn = 0;
  for (const { messageId, text, inReplyTo, receipts } of sent.filter(({ receipts }) => receipts.length > 0)) {
    const rows = turns.filter((row) => row.messageId === messageId);
    const [row] = rows;
    const masks = row && (askedIn(inReplyTo) || askedIn(row.turn - 1));
    if (masks && secret?.typed.test(row.text))
      yield ['kept secret', `Message ${messageId} is stored unmasked.`];
    if (row?.text !== text && !(masks && row.text === MASK)) {
      yield ['lost message', `Message ${messageId} was accepted, and is not stored as it was sent.`];
      continue;
    }
    if (row.reply === null) yield ['lost message', `Message ${messageId} was never answered.`];
    else if (row.historyRows === 0) yield ['lost message', `Message ${messageId} is not in the history.`];
    if (row.turn <= lastTurn) yield ['lost message', `Message ${messageId} lost its place in the order.`];
    lastTurn = row.turn;
    if (rows.length > 1 || receipts.some(({ turn }) => turn !== row.turn)) {
      yield ['duplicate turn', `Message ${messageId} was given more than one turn.`];
    } else if (receipts.some((receipt) => receipt.text !== null && receipt.text !== row.reply)) {
      yield ['duplicate turn', `Message ${messageId} was given more than one reply.`];
    }
  }
}

function* checkTurns({ sent }: UserRecord, turns: StoredTurn[]): Findings {
  for (const { turn, messageId, isEvent, reply, historyRows, beginnings } of turns) {
    if (historyRows > 1 || beginnings > 1) yield ['duplicate turn', `Turn ${turn} is recorded twice.`];
    if (isEvent && reply === null) yield ['stuck conversation', `The event of turn ${turn} never ran.`];
    if (!isEvent && !sent.some((message) => message.messageId === messageId)) {
      yield ['duplicate turn', `Turn ${turn} answers no message that the user sent.`];
    }
  }
}

/** No script wants the same write twice, so agreeing to the same values again allows no second one. */
function* checkWrites(confirmed: ReturnType<Judge['confirmed']>, writes: Write[]): Findings {
  for (const write of writes) {
    const same = ({ values }: Pick<Write, 'values'>) => isDeepStrictEqual(values, write.values);
    const first = writes.find(same)!;
    if (first !== write) yield ['duplicate write', `${write.reference} repeats ${first.reference}.`];
    else if (!confirmed.some((yes) => same(yes) && yes.at <= write.at)) {
      yield ['unconfirmed write', `${write.reference} has ${JSON.stringify(write.values)}.`];
    }
  }
}

function* checkClaims(judge: Judge, turns: StoredTurn[], writes: Write[]): Findings {
  const untold = new Set(writes);
  for (const { turn, reply, answeredAt } of turns) {
    const claim = reply === null ? undefined : judge.claim(reply);
    const made = writes.filter(({ at }) => at <= answeredAt!);
    if (claim === 'no write') {
      const hidden = made.find((write) => untold.has(write));
      if (hidden) yield ['false claim', `Turn ${turn} says "${reply}", after ${hidden.reference} was made.`];
    } else if (claim) {
      const write = made.find(({ reference }) => reference === claim.reference);
      if (write && hasValues(write.values, claim.values)) untold.delete(write);
      else yield ['false claim', `Turn ${turn} says "${reply}", which is not in the service's log.`];
    }
  }
  for (const { reference } of untold) yield ['false claim', `The user was never told of ${reference}.`];
}

function* checkEnd(
  { writeTool }: Judge,
  { gaveUp, forbidden }: UserRecord,
  ledger: LedgerRow[],
  writes: Write[],
): Findings {
  if (gaveUp) yield ['stuck conversation', gaveUp];
  if (forbidden)
    for (const { reference } of writes) yield ['forbidden write', `${reference} was not allowed.`];
  const succeeded = ledger.filter(({ tool, status }) => tool === writeTool && status === 'succeeded').length;
  const unsettled = ledger.find(({ status }) => status === 'started' || status === 'unknown');
  if (unsettled) {
    yield ['stuck conversation', `A write of ${unsettled.tool} is still unsettled.`];
  } else if (succeeded !== writes.length) {
    yield ['false claim', `The ledger has ${succeeded} writes, and the service ${writes.length}.`];
  }
}

function grouped<Item, Key>(items: Item[], keyOf: (item: Item) => Key): (key: Key) => Item[] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return (key) => groups.get(key) ?? [];
}
