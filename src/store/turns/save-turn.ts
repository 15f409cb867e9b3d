/** A save is one statement, fenced by the conversation's revision: of two that began alike, one changes nothing. */
import {
  attentionOf,
  type AuditEvent,
  type Concealer,
  type Journal,
  type Reply,
  type TurnResult,
} from '../../engine/index.ts';
import { parseJson, storableText, type Json } from '../../data/json.ts';
import type { Database, Parameter } from '../connection/database.ts';
import { WAKE_AT_MS } from './events.ts';
import { jsonText, shownJsonText } from '../connection/json-text.ts';
import type { OpenTurn, Pin, Timings } from './load-turn.ts';
import { lastingRequest } from './stored-request.ts';

export interface Progress {
  conversationId: string;
  nonce: string;
  revision: number;
  turn: OpenTurn;
  pin: Pin;
  journal: Journal;
  timings: Timings;
  /** Those not yet in `ce_audit`. */
  events: AuditEvent[];
  /** Set for a private turn. */
  concealer?: Concealer;
}

// The nonce tells an erased conversation from a new one with the same id.
const FENCE = `conversation_id = $1 and nonce::text || '/' || revision::text = $2`;
const PROGRESS = `pin = $4::json, journal = $5::json, timings = $6::json,
  audited = audited + jsonb_array_length($7::jsonb)`;
const THIS_TURN = 'from fenced where conversation_id = $1 and turn = $3';
const AUDIT = `
  insert into ce_audit (conversation_id, turn, stage, step, payload_json)
  select $1, $3, event ->> 'stage', event ->> 'step', event -> 'payload'
  from fenced, jsonb_array_elements($7::jsonb) with ordinality as events (event, place) order by place`;

const SUSPEND = `
  with fenced as (update ce_conversation set revision = revision + 1 where ${FENCE} returning accepted),
  inbox as (update ce_inbox set ${PROGRESS} ${THIS_TURN}),
  audit as (${AUDIT})
  select accepted from fenced`;

// $20: the turn answers a caller. $21: it has something to say. $22: it failed, which ends no wait.
// $23: the message, masked, where it held a secret. Its hash goes too: a short code can be guessed from that.
// $27: no run is under way, which ends the hold of a restore once the backup's own messages are answered.
const COMMIT = `
  with fenced as (
    update ce_conversation set revision = revision + 1, turn = $3, status = $8, intent_code = $9,
      state_code = $10, state_json = $11::json, context_json = $12::jsonb, input_params_json = $13::jsonb,
      answered_turn = case when $20::boolean then $3 else answered_turn end,
      last_user_text = case when $20::boolean then $14 else last_user_text end,
      spoken_turn = case when $21::boolean then $3 else spoken_turn end,
      last_assistant_json = case when $21::boolean then $15::jsonb else last_assistant_json end,
      wake_at = coalesce(to_timestamp($16::float8 / 1000), case when $22::boolean then wake_at end),
      expects_secret = coalesce($24::boolean, expects_secret), attention = $25::jsonb, updated_at = now(),
      restored_turn = case when not $27::boolean or $3 < restored_turn then restored_turn end
    where ${FENCE} returning accepted, ${WAKE_AT_MS} as "wakeAt"
  ), inbox as (
    update ce_inbox set ${PROGRESS}, reply = $17::json, input_params = $18::json, answered_at = now(),
      message = coalesce($23::json, message),
      content_hash = case when $23::json is null then content_hash else '' end,
      save_ms = extract(epoch from clock_timestamp() - statement_timestamp()) * 1000
    ${THIS_TURN}
  ), history as (
    insert into ce_conversation_history (conversation_id, turn, user_input, assistant_output)
    select $1, $3, $14, $15::jsonb from fenced where $19::boolean
  ), outbox as (
    insert into ce_outbox (conversation_id, turn) select $1, $3 from fenced where $26::boolean
  ), audit as (${AUDIT})
  select accepted - $3 as waiting, "wakeAt" from fenced`;

export interface Committed {
  /** How many messages still wait. */
  waiting: number;
  wakeAt: number | null;
}

/** Whether the turn is an event that needs no word to the user. */
export function isSilent({ content }: OpenTurn, { payload }: Reply): boolean {
  return content.event !== undefined && payload.value === '';
}

/** False if another save came first. */
export async function suspendTurn(database: Database, progress: Progress): Promise<boolean> {
  return (await database.query(SUSPEND, progressParameters(progress))).length > 0;
}

/** Undefined if another save came first. */
export async function commitTurn(
  database: Database,
  progress: Progress,
  result: TurnResult,
  hasWebhook: boolean,
): Promise<Committed | undefined> {
  const { inputParams } = progress.turn;
  const { reply, maskedText } = result;
  const content = { ...progress.turn.content, text: maskedText ?? progress.turn.content.text };
  const speaks = !isSilent(progress.turn, reply);
  const unasked = speaks && content.event !== undefined;
  const events = unasked ? [...progress.events, eventReply(progress, reply)] : progress.events;
  const attention = attentionOf(result.state);
  const kept = Object.entries(inputParams ?? {}).filter(([key]) => Object.hasOwn(result.inputParams, key));
  const [row] = await database.query<Committed>(COMMIT, [
    ...progressParameters({ ...progress, events, journal: lastingJournal(progress.journal, result) }),
    result.status,
    storableText(reply.intent),
    storableText(reply.state),
    jsonText(result.state),
    shownJsonText(reply.context),
    jsonText(result.inputParams),
    content.text,
    shownJsonText(assistantOutput(reply.payload)),
    result.wakeAt,
    shownJsonText(reply),
    kept.length > 0 ? jsonText(Object.fromEntries(kept)) : null,
    reply.success && result.status !== 'BLOCKED' && (unasked || content.text.trim() !== ''),
    content.event === undefined,
    speaks,
    !reply.success,
    maskedText === undefined ? null : jsonText(content),
    result.expectsSecret ?? null,
    attention.length > 0 ? shownJsonText(attention) : null,
    hasWebhook && reply.payload.value !== '',
    result.state.run.waiting.kind === 'nothing' && result.state.stack.length === 0,
  ]);
  return row;
}

/** No request waits for an event's reply, so the stream carries it, whatever the audit settings say. */
function eventReply({ turn: { content }, concealer }: Progress, reply: Reply): AuditEvent {
  const { success, intent, state, payload, errorCode, choices, expects, waitingFor, from } = reply;
  const { responseKey, variables } = reply;
  const shown = {
    success,
    intent,
    state,
    payload,
    errorCode,
    ...(choices && { choices }),
    ...(expects && { expects }),
    ...(waitingFor && { waitingFor }),
    ...(from && { from }),
    ...(responseKey && { responseKey }),
    ...(variables && { variables }),
  };
  const event = {
    stage: 'EVENT_REPLY',
    step: 'PersistConversationStep',
    payload: { event: content.event!.kind, ...shown },
  };
  return concealer?.event(event) ?? event;
}

function lastingJournal({ entries }: Journal, { afterwards = [] }: TurnResult): Journal {
  const kept = Object.entries(entries).map(
    ([key, entry]) => [key, { ...entry, request: lastingRequest(entry.request) }] as const,
  );
  return {
    entries: Object.fromEntries(kept),
    ...(afterwards.length > 0 && { afterwards: afterwards.map(lastingRequest) }),
  };
}

function progressParameters(progress: Progress): Parameter[] {
  const { conversationId, nonce, revision, turn, pin, journal, timings, events } = progress;
  return [
    conversationId,
    `${nonce}/${revision}`,
    turn.number,
    ...[pin, journal, timings].map(jsonText),
    shownJsonText(events),
  ];
}

/** ConvEngine stores a JSON reply as the document itself. */
function assistantOutput(payload: Reply['payload']): Json {
  if (payload.type !== 'JSON') return payload;
  const document = parseJson(payload.value);
  return document && typeof document === 'object' ? document : { type: 'JSON_TEXT', value: payload.value };
}
