/** ConvEngine's stream events, each with an id from which any process can resume. */
import { z } from 'zod';
import type { AuditRow } from '../store/audit.ts';
import type { Feeds } from './feeds.ts';
import { stageFrom } from './trace.ts';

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
}

export async function* streamEvents(
  feeds: Feeds,
  conversationId: string,
  { after, stages, signal }: StreamOptions,
): AsyncGenerator<StreamEvent, void> {
  for await (const item of feeds.follow(conversationId, after, signal)) {
    if (typeof item === 'number') {
      yield { id: item, event: 'CONNECTED', data: { conversationId, transport: 'SSE' } };
    } else if (stages?.includes(item.stage) ?? true) {
      yield { id: item.auditId, event: item.stage, data: envelopeOf(item) };
    }
  }
}

function envelopeOf(row: AuditRow): Envelope {
  const stage = stageFrom(row);
  if (row.stage !== 'VERBOSE') return { eventType: 'AUDIT', ...stage, verbose: null };
  const verbose = row.payload as Envelope['verbose'];
  return { eventType: 'VERBOSE', ...stage, payload: { verbose }, verbose };
}
