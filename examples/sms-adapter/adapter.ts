/**
 * Joins an SMS carrier to Turnkeep, and stores nothing. Each side gets a 2xx only once the other has taken the
 * message, so each side's own retries do the work of a queue, and its ids make those retries harmless.
 */
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import Fastify, { type FastifyInstance } from 'fastify';
import { TurnkeepClient, TurnkeepError } from 'turnkeep/client';
import { verifyReply, WebhookVerificationError, type DeliveredReply } from 'turnkeep/webhook';
import { z } from 'zod';

export interface AdapterSettings {
  turnkeepUrl: string;
  /** An app key, which may say who the customer is. */
  turnkeepKey: string;
  webhookSecret: string;
  /** Turns a phone number into a conversation id, which is logged and outlasts an erase. Never change it. */
  idSecret: string;
  carrierUrl: string;
  /** Sent to the carrier, and expected from it. */
  carrierToken: string;
}

const PREFIX = 'sms:';
/** Shorter than the 10 s for which Turnkeep waits. */
const CARRIER_MS = 8000;

const inboundText = z.object({
  id: z.string(),
  from: z.e164(),
  text: z.string(),
  sentAt: z.iso.datetime({ offset: true }),
});

export function smsAdapter(settings: AdapterSettings): FastifyInstance {
  const turnkeep = new TurnkeepClient({ url: settings.turnkeepUrl, token: settings.turnkeepKey, retries: 0 });
  const authorization = `Bearer ${settings.carrierToken}`;
  const app = Fastify();

  app.post('/carrier', async (request, response) => {
    if (!same(request.headers.authorization ?? '', authorization)) return response.code(401).send();
    const { data: sms, error } = inboundText.safeParse(request.body);
    if (!sms) return response.code(400).send(z.prettifyError(error));
    try {
      await turnkeep.accept({
        conversationId:
          PREFIX + createHmac('sha256', settings.idSecret).update(sms.from).digest('hex').slice(0, 32),
        messageId: sms.id,
        message: sms.text,
        customer: { id: sms.from },
        sentAt: sms.sentAt,
      });
    } catch (error) {
      if (!(error instanceof TurnkeepError)) throw error;
      // Only a fault in the message itself is final. A wrong key can be mended while the carrier retries.
      return response.code([400, 409, 413].includes(error.status ?? 0) ? 400 : 503).send(error.message);
    }
    return response.code(204).send();
  });

  void app.register(async (signed) => {
    // The signature is over the bytes, so this route's body stays unparsed.
    signed.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) =>
      done(null, body),
    );
    signed.setErrorHandler((error, _request, response) =>
      response.code(error instanceof WebhookVerificationError ? 401 : 502).send(),
    );
    signed.post<{ Body: Buffer }>('/turnkeep', async ({ body, headers }, response) => {
      const reply = verifyReply(body, headers, settings.webhookSecret);
      // The webhook also carries the replies of other channels.
      if (!reply.conversationId.startsWith(PREFIX)) return response.code(204).send();
      const sent = await fetch(`${settings.carrierUrl}/messages`, {
        method: 'POST',
        headers: { authorization, 'content-type': 'application/json', 'idempotency-key': reply.id },
        body: JSON.stringify({ to: reply.customer?.id, text: smsText(reply) }),
        signal: AbortSignal.timeout(CARRIER_MS),
      });
      await sent.body?.cancel();
      return response.code(sent.ok ? 204 : 502).send();
    });
  });
  return app;
}

/** A tool's choices are already numbered in the text. Those of "Which do you mean?" are not. */
export function smsText({ text, choices }: Pick<DeliveredReply, 'text' | 'choices'>): string {
  const lines = choices.map(({ number, label }) => `${number}. ${label}`);
  return [text, ...lines.filter((line) => !text.includes(line))].join('\n');
}

function same(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}
