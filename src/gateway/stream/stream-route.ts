import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { writeJson } from '../../data/json.ts';
import type { ConversationClient } from '../../client/conversation-client.ts';
import { conversationId } from '../../client/message-request.ts';
import { envelope, type StreamEvent } from '../../client/stream.ts';
import { driverError } from '../../store/connection/outages.ts';
import { refusals } from '../http/errors.ts';
import { wholeNumber } from '../http/query.ts';
import { admitReader } from './stream-access.ts';
import { streamTokenRoute } from './stream-token-route.ts';

/** A reader that takes nothing for so long is dropped, and can resume. */
const STALLED_MS = 60_000;
const FLUSH_MS = 250;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const EXPIRED = 'EXPIRED';

const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
  connection: 'close',
};

const schema = {
  summary: 'Follow audit and progress events',
  security: [{ key: [] }, { streamToken: [] }] as Record<string, string[]>[],
  params: z.object({ conversationId }),
  headers: z.looseObject({ 'last-event-id': wholeNumber().optional() }),
  querystring: z.object({
    after: wholeNumber().optional().describe('An event id, or 0 for all. Last-Event-ID wins over it.'),
    stages: z
      .string()
      .optional()
      .describe('Comma-separated. VERBOSE,EVENT_REPLY gives what a user should see.'),
  }),
  response: {
    200: {
      description: 'CONNECTED, then an envelope an event',
      content: { 'text/event-stream': { schema: envelope } },
    },
    ...refusals,
  },
};

interface Options {
  client: ConversationClient;
  heartbeatMs?: number;
}

export const streamRoute: FastifyPluginCallbackZod<Options> = (
  app,
  { client, heartbeatMs = 15_000 },
  done,
) => {
  const open = new Set<AbortController>();
  app.addHook('preClose', async () => open.forEach((ending) => ending.abort()));

  // An EventSource gives up for good on any status but 200, so an outage is waited out inside the stream.
  const options = { config: { access: 'stream' }, schema, exposeHeadRoute: false } as const;
  app.get('/stream/:conversationId', options, async (request, reply) => {
    const { conversationId } = request.params;
    const { owner, expiresAt, release } = await admitReader(request, conversationId, client);
    const { raw } = reply.hijack();
    if (request.socket.destroyed) return release();
    const ending = new AbortController();
    const { signal } = ending;
    const after = request.headers['last-event-id'] ?? request.query.after;
    const stages = request.query.stages?.split(',').map((stage) => stage.trim().toUpperCase());
    open.add(ending);
    raw.once('close', () => ending.abort()).setTimeout(STALLED_MS, () => raw.destroy());
    raw
      .writeHead(200, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...HEADERS })
      .write('retry: 1000\n\n');
    const heartbeat = setInterval(() => raw.writableNeedDrain || raw.write(': heartbeat\n\n'), heartbeatMs);
    const expiry =
      expiresAt &&
      setTimeout(() => ending.abort(EXPIRED), Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS));
    try {
      for await (const event of client.stream(conversationId, { after, stages, signal, owner })) {
        if (!raw.write(frame(event))) await once(raw, 'drain', { signal });
      }
    } catch (error) {
      if (!signal.aborted) request.log.error({ err: driverError(error) }, 'A stream failed');
    } finally {
      clearInterval(heartbeat);
      clearTimeout(expiry);
      open.delete(ending);
      release();
      if (signal.reason === EXPIRED)
        raw.write(`event: ${EXPIRED}\ndata: ${writeJson({ conversationId })}\n\n`);
      finish(raw);
    }
  });
  void app.register(streamTokenRoute, { client });
  done();
};

/** A pack's code names its own stages, and a line break in one would begin a field of its own. */
function frame({ id, event, data }: StreamEvent): string {
  return `id: ${id}\nevent: ${event.replace(/[\r\n]/g, ' ')}\ndata: ${writeJson(data)}\n\n`;
}

/** A reader that has stalled never takes the end, and would hold up a shutdown. */
function finish(response: ServerResponse): void {
  response.end();
  setTimeout(() => response.destroy(), FLUSH_MS).unref();
}
