import {
  upgradeState,
  type ConversationState,
  type Digest,
  type Journal,
  type Reply,
  type StepTiming,
} from '../../engine/index.ts';
import type { EffectRequest } from '../../effects/effects.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Database } from '../connection/database.ts';
import { WAKE_AT_MS } from './events.ts';
import type { MessageContent } from './inbox.ts';
import { jsonText } from '../connection/json-text.ts';

/** What a conversation's run waits for, in SQL. A state stays in its old format until its next turn. */
export const AWAITING = `coalesce(state_json #>> '{run,waiting,kind}', state_json #>> '{run,awaiting}', 'nothing')`;

export interface Pin {
  /** Null when nothing was published. */
  version: number | null;
  /** The earlier versions on which the turn's runs have gone on. */
  earlier?: number[];
  now: number;
  hasModel: boolean;
  publicUrl?: string;
  digest: Digest | null;
}

export interface Timings {
  loadMs: number;
  steps: StepTiming[];
  /** Time spent suspended, by the index of the step that waited. */
  waitsMs: Record<number, number>;
  /** When these were saved, in epoch milliseconds. */
  savedAt: number;
}

export interface OpenTurn {
  messageId: string;
  number: number;
  seenTurn: number | null;
  hasty: boolean;
  content: MessageContent;
  inputParams: JsonObject | null;
  /** These three are null until the turn first suspends. */
  pin: Pin | null;
  journal: Journal | null;
  timings: Timings | null;
  audited: number;
  traceparent: string | null;
  /** Since it was accepted, by the database's clock. */
  ageMs: number;
}

export interface Loaded {
  conversationId: string;
  nonce: string;
  revision: number;
  turn: number;
  state: ConversationState | null;
  digest: Digest | null;
  wakeAt: number | null;
  /** By the database's clock. */
  wakeDue: boolean | null;
  activeVersion: number | null;
  /** A write has no answer. */
  unsettled: boolean;
  lastReply: Reply | null;
  /** The oldest unanswered message. */
  open: OpenTurn | null;
  /** Which of the message ids asked about are in the inbox. */
  known: string[];
}

// The first message after a restore may answer a question that was lost, so it counts as having seen none.
const SEEN_TURN = `case when ce_inbox.turn > c.restored_turn and c.answered_turn <= c.restored_turn and seen_turn > 0
  then 0 else seen_turn end`;

/** Of a row of `ce_inbox`, in SQL. A browser's client may send what was typed as soon as a reply arrives, unread. */
export const HASTY = `message ->> 'mayBeQueued' is not null and exists (
  select from ce_inbox seen where seen.conversation_id = ce_inbox.conversation_id and seen.turn = ce_inbox.seen_turn
    and ce_inbox.accepted_at < seen.answered_at + interval '2 seconds')`;

const LOAD = `
  select c.conversation_id as "conversationId", nonce, revision, c.turn, state_json as state, digest,
    ${WAKE_AT_MS} as "wakeAt", wake_at <= now() as "wakeDue",
    (select version from ce_config_active) as "activeVersion",
    exists (select from ce_effect where conversation_id = $1 and status in ('started', 'unknown')) as unsettled,
    (select reply from ce_inbox where conversation_id = $1 and turn = c.spoken_turn) as "lastReply",
    (select json_build_object('messageId', message_id, 'number', turn, 'seenTurn', ${SEEN_TURN},
        'content', message, 'inputParams', input_params, 'pin', pin, 'journal', journal, 'timings', timings,
        'audited', audited, 'traceparent', traceparent, 'hasty', ${HASTY},
        'ageMs', (date_part('epoch', now() - accepted_at) * 1000)::bigint)
      from ce_inbox where conversation_id = $1 and turn = c.turn + 1) as open,
    (select coalesce(json_agg(id), '[]') from json_array_elements_text($2::json) id,
      lateral (select from ce_inbox where conversation_id = $1 and message_id = id limit 1) found) as known
  from ce_conversation c where conversation_id = $1`;

/** All that the next turn needs, from one snapshot. */
export async function loadTurn(
  database: Database,
  conversationId: string,
  messageIds: string[],
): Promise<Loaded | undefined> {
  const [loaded] = await database.query<Loaded>(LOAD, [conversationId, jsonText(messageIds)]);
  return loaded && { ...loaded, state: loaded.state && upgradeState(loaded.state) };
}

export interface PendingEffect {
  conversationId: string;
  turn: number;
  request: EffectRequest;
  traceparent?: string | null;
}

export interface LoadedEffect extends PendingEffect {
  activeVersion: number | null;
  /** Those that its turn has used. */
  versions: number[];
}

interface EffectRow {
  turn: number;
  traceparent: string | null;
  pin: Pin;
  activeVersion: number | null;
}

const EFFECT_ROW = `turn, traceparent, pin, (select version from ce_config_active) as "activeVersion"`;

function effectIn(conversationId: string, row: EffectRow, request: EffectRequest): LoadedEffect {
  const { turn, traceparent, activeVersion, pin } = row;
  const versions = [pin.version!, ...(pin.earlier ?? [])];
  return { conversationId, turn, request, traceparent, activeVersion, versions };
}

/** The journal's request under `key`, unless it has an outcome or its turn is over. */
export async function loadPendingEffect(
  database: Database,
  conversationId: string,
  messageId: string,
  key: string,
): Promise<LoadedEffect | undefined> {
  const [row] = await database.query<EffectRow & { entry: Journal['entries'][string] | null }>(
    `select ${EFFECT_ROW}, journal -> 'entries' -> $3::text as entry from ce_inbox
     where conversation_id = $1 and message_id = $2 and answered_at is null`,
    [conversationId, messageId, key],
  );
  if (!row?.entry || row.entry.outcome) return undefined;
  return effectIn(conversationId, row, row.entry.request);
}

export async function loadAfterwards(
  database: Database,
  conversationId: string,
  messageId: string,
  index: number,
): Promise<LoadedEffect | undefined> {
  const [row] = await database.query<EffectRow & { request: EffectRequest | null }>(
    `select ${EFFECT_ROW}, journal -> 'afterwards' -> $3::int as request from ce_inbox
     where conversation_id = $1 and message_id = $2`,
    [conversationId, messageId, index],
  );
  return row?.request ? effectIn(conversationId, row, row.request) : undefined;
}
