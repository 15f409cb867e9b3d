/** All that a replay reads. Each runs on the database, for the command itself or behind an admin route. */
import { z } from 'zod';
import { readJson } from '../../data/json.ts';
import { contentHash } from '../../client/admit.ts';
import { conversationId, MAX_TURN } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import { readVersion } from '../../config-repo/versions/config-cache.ts';
import type { Database } from '../../store/connection/database.ts';
import { searchTurns } from '../../store/records/history.ts';
import { shownJsonText } from '../../store/connection/json-text.ts';
import {
  answeredTurns,
  latestConversations,
  storedTurns,
  type StoredTurn,
} from '../../store/records/stored-turns.ts';

export const MOST_CONVERSATIONS = 100_000;
export const PAGE_CONVERSATIONS = 50;
export const PAGE_TURNS = 200;

export type RecordedTurn = Omit<StoredTurn, 'contentHash'> & {
  /** The message may have had `inputParams` that were not stored. */
  incomplete: boolean;
};

export interface Read<Input, Output> {
  summary: string;
  shape: z.ZodType<Input>;
  run(database: Database, input: Input): Promise<Output>;
}

const read = <Input, Output>(given: Read<Input, Output>): Read<Input, Output> => given;
const counter = z.int().min(0).max(MAX_TURN);

export const READS = {
  conversations: read({
    summary: 'Check the ids of conversations to replay, and add those of the latest',
    shape: z.object({ ids: z.array(conversationId), last: z.int().min(0).max(MOST_CONVERSATIONS) }),
    async run(database, { ids, last }) {
      for (const id of ids) {
        const turns = await answeredTurns(database, id);
        if (turns === undefined)
          throw new Refusal('NOT_FOUND', `There is no conversation with the id ${id}.`);
        if (turns === 0) throw new Refusal('NOT_FOUND', `The conversation ${id} has no answered turn yet.`);
      }
      return [...new Set([...ids, ...(await latestConversations(database, last))])];
    },
  }),
  turns: read({
    summary: 'Read a page of stored turns, with their calls and results',
    shape: z.object({ ids: z.array(conversationId).max(PAGE_CONVERSATIONS), afterTurn: counter }),
    run: async (database, { ids, afterTurn }) =>
      (await storedTurns(database, ids, afterTurn, PAGE_TURNS)).map(recorded),
  }),
  recall: read({
    summary: 'List the earlier turns that memory recalled for a text',
    shape: z.object({
      id: conversationId,
      text: z.string(),
      afterTurn: counter,
      turn: counter,
      limit: z.int().min(1).max(100),
    }),
    async run(database, { id, text, afterTurn, turn, limit }) {
      // A turn's rank does not depend on the others, so leaving out the later ones gives the order of the time.
      const later = Math.max(((await answeredTurns(database, id)) ?? 0) - turn + 1, 0);
      const found = await searchTurns(database, id, text, afterTurn, limit + later);
      return found.flatMap((past) => (past.turn < turn ? [past.turn] : [])).slice(0, limit);
    },
  }),
  version: read({
    summary: 'Read the rows on which a stored turn ran',
    shape: z.object({ version: counter }),
    run: (database, { version }) => readVersion(database, version),
  }),
};

type Reads = typeof READS;

/** Runs a read, wherever the database is. */
export type Reader = <Name extends keyof Reads>(
  name: Name,
  input: Parameters<Reads[Name]['run']>[1],
) => Promise<Awaited<ReturnType<Reads[Name]['run']>>>;

export function readerOf(database: Database): Reader {
  return (name, input) => (READS[name] as Read<unknown, unknown>).run(database, input) as Promise<never>;
}

/** The turns of each conversation in order, with one page in memory at a time. */
export async function* turnsOf(reader: Reader, conversations: string[]): AsyncGenerator<RecordedTurn> {
  let [from, afterTurn] = [0, 0];
  while (from < conversations.length) {
    const ids = conversations.slice(from, from + PAGE_CONVERSATIONS);
    const page = await reader('turns', { ids, afterTurn });
    yield* page;
    const last = page[PAGE_TURNS - 1];
    from += last ? ids.indexOf(last.conversationId) : ids.length;
    afterTurn = last?.number ?? 0;
  }
}

/** With callbacks' signatures masked. A replay signs with a key of its own, since the real one stays in the database. */
export function unsigned<T>(value: T): T {
  return readJson(shownJsonText(value)) as T;
}

function recorded({ contentHash: hash, ...turn }: StoredTurn): RecordedTurn {
  const { conversationId: id, content, inputParams, seenTurn } = turn;
  const whole = [null, seenTurn].some(
    (inReplyTo) => contentHash(id, content, inputParams, inReplyTo) === hash,
  );
  return unsigned({ ...turn, incomplete: !content.event && !whole });
}
