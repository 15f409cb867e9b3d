import { Readable } from 'node:stream';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { conversationId } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import type { TemporalSettings } from '../../client/temporal.ts';
import { eraseConversation, eraseReceipt, eraseRequest } from '../../data-rights/erase.ts';
import { exportConversation } from '../../data-rights/export.ts';
import { Runs } from '../../data-rights/runs.ts';
import { decodeWire, encodeWire, wirePayload } from '../../data-rights/wire-payloads.ts';
import type { Database } from '../../store/connection/database.ts';
import { refusals } from '../http/errors.ts';

/** Temporal's messages hold up to 4 MB of payloads, which base64 makes a third longer. */
const CODEC_BODY_BYTES = 8 * 1024 * 1024;
const CODEC = { decode: decodeWire, encode: encodeWire };

const params = z.object({ conversationId });
const payloads = z.object({ payloads: z.array(wirePayload).default([]) });

export const privacyRoutes: FastifyPluginCallbackZod<{ database: Database; temporal: TemporalSettings }> = (
  app,
  { database, temporal },
  done,
) => {
  const runs = new Runs(temporal);
  app.addHook('onClose', () => runs.close());

  app.get(
    '/admin/conversations/:conversationId/export',
    {
      config: { access: 'admin' },
      schema: {
        summary: "Export a conversation's rows and Temporal histories, unmasked",
        params,
        response: { 200: z.unknown().describe('`{conversationId, exportedAt, tables, runs}`'), ...refusals },
      },
    },
    async (request, reply) => {
      const pieces = await exportConversation({ database, runs }, request.params.conversationId);
      return reply
        .type('application/json; charset=utf-8')
        .header('cache-control', 'no-store')
        .send(Readable.from(pieces, { objectMode: false }));
    },
  );

  app.post(
    '/admin/conversations/:conversationId/erase',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Erase a conversation from every table, and from Temporal',
        params,
        body: eraseRequest.nullish(),
        response: { 200: eraseReceipt, ...refusals },
      },
    },
    (request) => eraseConversation({ database, runs }, request.params.conversationId, request.body ?? {}),
  );

  for (const [name, convert] of Object.entries(CODEC)) {
    app.post(
      `/admin/codec/${name}`,
      {
        config: { access: 'admin', recorded: false },
        bodyLimit: CODEC_BODY_BYTES,
        schema: {
          summary: `Temporal's codec server: ${name} payloads for its CLI and Web UI`,
          body: payloads,
          response: { 200: payloads, ...refusals },
        },
      },
      async ({ body }) => {
        if (!runs.codec) throw new Refusal('NOT_FOUND', 'This gateway has no TURNKEEP_ENCRYPTION_KEYS.');
        const converted = await convert(runs.codec, body.payloads).catch((error: Error) => {
          throw new Refusal('INVALID_REQUEST', error.message);
        });
        return { payloads: converted };
      },
    );
  }
  done();
};
