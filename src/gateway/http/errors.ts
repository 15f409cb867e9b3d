import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '../../client/refusal.ts';
import { driverError, isOutage } from '../../store/connection/outages.ts';

export const errorBody = z.object({ errorCode: z.string(), message: z.string() });
export const refusals = { '4xx': errorBody, '5xx': errorBody };

/** Answers every error as `{errorCode, message}`. What the caller did not cause is logged and not shown. */
export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = refusalFor(error, request);
  if (!refusal) {
    request.log.error({ err: driverError(error) }, 'A request failed');
    void reply.code(500).send({ errorCode: 'INTERNAL_ERROR', message: "The gateway's log has the cause." });
    return;
  }
  if (refusal.status === 401) void reply.header('www-authenticate', 'Bearer');
  if (refusal.status === 429 || refusal.status === 503)
    void reply.header('retry-after', refusal.retryAfterSeconds);
  void reply.code(refusal.status).send({ errorCode: refusal.errorCode, message: refusal.message });
}

function refusalFor(error: FastifyError, request: FastifyRequest): Refusal | undefined {
  if (error instanceof Refusal) return error;
  switch (error.code) {
    case 'FST_ERR_CTP_BODY_TOO_LARGE':
      return new Refusal(
        'BODY_TOO_LARGE',
        `The body is larger than ${request.routeOptions.bodyLimit / 1024} KB.`,
      );
    case 'FST_ERR_CTP_INVALID_MEDIA_TYPE':
      return new Refusal('INVALID_REQUEST', 'Send the body as JSON, with "Content-Type: application/json".');
  }
  if (error.validation) {
    const causes = error.validation.map(({ instancePath, message }) =>
      `${instancePath.slice(1).replaceAll('/', '.')} ${message}`.trim(),
    );
    return new Refusal('INVALID_REQUEST', `${causes.join('; ')}.`);
  }
  if (error.statusCode && error.statusCode < 500) return new Refusal('INVALID_REQUEST', error.message);
  if (!isOutage(error)) return undefined;
  return new Refusal('UNAVAILABLE', 'The database cannot be reached. Send the same request again shortly.');
}
