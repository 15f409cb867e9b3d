/** ConvEngine's stream events, each with an id from which any process can resume. */
import { z } from 'zod';
import { isObject } from '../data/json.ts';
import type { AuditRow } from '../store/records/audit.ts';
import type { Feeds } from './feeds.ts';
import { stageFrom } from './trace.ts';
import { progressForUser, replyForUser } from './views.ts';

export const envelope = z.object({
  eventType: z.enum(['AUDIT', 'VERBOSE']),
  auditId: z.int(),
  stage: z.string(),
  createdAt: z.string(),
  turn: z.int().nullable(),
  payload: z.unknown(),
  verbose: z.looseObject({ text: z.string(), level: z.enum(['INFO', 'ERROR']) }).nullable(),
});

export type Envelope = z.infer<typeof envelope>;

export interface StreamEvent {
  id: number;
  /** `CONNECTED`, `VERBOSE` or an audit stage. */
  event: string;
  data: Envelope | { conversationId: string; transport: 'SSE' };
}

export interface StreamOptions {
  /** The id of the last event seen, or 0 for all. Default: only what is stored from now on. */
  after?: number;
  /** Default: all. */
  stages?: string[];
  signal?: AbortSignal;
  /** Gives only what an end user may see, and only while the conversation is this owner's. */
  owner?: string;
}

export async function* streamEvents(
  feeds: Feeds,
  conversationId: string,
  { after, stages, signal, owner }: StreamOptions,
): AsyncGenerator<StreamEvent, void> {
  for await (const item of feeds.follow(conversationId, after, signal, owner)) {
    if (typeof item === 'number') {
      yield { id: item, event: 'CONNECTED', data: { conversationId, transport: 'SSE' } };
    } else if (stages?.includes(item.stage) ?? true) {
      const row = owner === undefined ? item : rowForUser(item);
      if (row) yield { id: row.auditId, event: row.stage, data: envelopeOf(row) };
    }
  }
}

function rowForUser(row: AuditRow): AuditRow | undefined {
  const { stage, payload } = row;
  if (!isObject(payload)) return undefined;
  if (stage === 'VERBOSE') return { ...row, payload: progressForUser(payload) };
  if (stage === 'EVENT_REPLY')
    return { ...row, payload: { event: payload.event!, ...replyForUser(payload) } };
  return undefined;
}

function envelopeOf(row: AuditRow): Envelope {
  const stage = stageFrom(row);
  if (row.stage !== 'VERBOSE') return { eventType: 'AUDIT', ...stage, verbose: null };
  const verbose = row.payload as Envelope['verbose'];
  return { eventType: 'VERBOSE', ...stage, payload: { verbose }, verbose };
}
