/** All that is held about one conversation, as one JSON document that is written a page at a time. */
import type { PayloadCodec } from '@temporalio/common';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { Refusal } from '../client/refusal.ts';
import { isObject, parseJson, readJson, writeJson, type Json } from '../data/json.ts';
import { conversationExists, conversationTables, rowsOf } from '../store/records/conversation-rows.ts';
import type { Database } from '../store/connection/database.ts';
import { decodeWire, wirePayload } from './wire-payloads.ts';
import type { Runs } from './runs.ts';

export interface Holdings {
  database: Database;
  runs: Runs;
}

/** It refuses, if it does, before the first piece. */
export async function exportConversation(
  { database, runs }: Holdings,
  conversationId: string,
): Promise<AsyncGenerator<string>> {
  const runIds = await runs.list(conversationId);
  if (runIds.length === 0 && !(await conversationExists(database, conversationId)))
    throw new Refusal('NOT_FOUND', `There is no conversation "${conversationId}".`);
  const tables = await conversationTables(database);

  async function* events(runId: string): AsyncGenerator<string[]> {
    for await (const history of runs.history(conversationId, runId)) {
      const { events = [] } = readJson(historyToJSON(history)) as { events?: Json[] };
      yield await Promise.all(events.map(async (event) => writeJson(await readable(event, runs.codec))));
    }
  }

  return (async function* () {
    yield `{"conversationId":${writeJson(conversationId)},"exportedAt":"${new Date().toISOString()}","tables":{`;
    for (const [index, table] of tables.entries()) {
      yield `${index > 0 ? ',' : ''}\n"${table.name}":`;
      yield* list(rowsOf(database, table, conversationId));
    }
    yield '},\n"runs":[';
    for (const [index, runId] of runIds.entries()) {
      yield `${index > 0 ? ',' : ''}\n{"runId":${writeJson(runId)},"events":`;
      yield* list(events(runId));
      yield '}';
    }
    yield ']}\n';
  })();
}

async function* list(pages: AsyncGenerator<string[]>): AsyncGenerator<string> {
  let separator = '\n';
  yield '[';
  for await (const page of pages) {
    if (page.length === 0) continue;
    yield separator + page.join(',\n');
    separator = ',\n';
  }
  yield ']';
}

/** Puts each JSON payload's value in its place. Any other, or one whose key is gone, stays as Temporal has it. */
async function readable(value: Json, codec: PayloadCodec | undefined): Promise<Json> {
  if (Array.isArray(value)) return await Promise.all(value.map((item) => readable(item, codec)));
  if (!isObject(value)) return value;
  const payload =
    isObject(value.metadata) && 'encoding' in value.metadata && wirePayload.safeParse(value).data;
  if (!payload) {
    const members = Object.entries(value).map(async ([key, inner]) => [key, await readable(inner, codec)]);
    return Object.fromEntries(await Promise.all(members)) as Json;
  }
  const [plain = payload] = codec ? await decodeWire(codec, [payload]).catch(() => []) : [];
  const isJson = atob(plain.metadata?.encoding ?? '') === 'json/plain';
  const document = isJson ? parseJson(Buffer.from(plain.data ?? '', 'base64').toString()) : undefined;
  return document === undefined ? (plain as Json) : document;
}
