import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import {
  failingDelivery,
  listFailing,
  MOST_LISTED,
  retryFailing,
  retryRequest,
  skipDelivery,
  skipRequest,
} from '../../channels/failing.ts';
import type { Database } from '../../store/connection/database.ts';
import { actorOf } from '../auth/access.ts';
import { noteAction } from './admin-record.ts';
import { refusals } from '../http/errors.ts';
import { wholeNumber } from '../http/query.ts';

const config = { access: 'admin' } as const;

export const deliveryRoutes: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.get(
    '/admin/deliveries',
    {
      config,
      schema: {
        summary: 'List the replies that the webhook has failed to take, oldest first',
        querystring: retryRequest.extend({ limit: wholeNumber(1, MOST_LISTED).optional() }),
        response: { 200: z.array(failingDelivery), ...refusals },
      },
    },
    ({ query }) => listFailing(database, query),
  );

  app.post(
    '/admin/deliveries/retry',
    {
      config,
      schema: {
        summary: 'Send those replies again now',
        body: retryRequest,
        response: { 200: z.object({ retried: z.int() }), ...refusals },
      },
    },
    ({ body }) => retryFailing(database, body),
  );

  app.post(
    '/admin/deliveries/skip',
    {
      config,
      schema: {
        summary: 'Give up on one reply, so that the later ones are sent',
        body: skipRequest,
        response: { 200: z.object({ skipped: z.literal(true) }), ...refusals },
      },
    },
    (request) => {
      noteAction(request, { turn: request.body.turn });
      return skipDelivery(database, request.body, actorOf(request));
    },
  );
  done();
};
