import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Database } from '../../store/connection/database.ts';
import { versionInQuery } from '../admin/admin-shapes.ts';
import type { ConfigViews } from './config-views.ts';
import { flowGraph, overview, versionDiff } from './console-shapes.ts';
import { refusals } from '../http/errors.ts';

const config = { access: 'admin' } as const;

export interface ViewOptions {
  database: Database;
  /** Where a conversation's workflow is in Temporal's Web UI, less its id. */
  workflowUrl: string | null;
}

export const configViewRoutes: FastifyPluginCallbackZod<ViewOptions> = (
  app,
  { database, workflowUrl },
  done,
) => {
  let loading: Promise<ConfigViews> | undefined;
  // The compiler is large, and most gateways never show a console.
  const views = (): Promise<ConfigViews> =>
    (loading ??= import('./config-views.ts').then(({ ConfigViews }) => new ConfigViews(database)));

  app.get(
    '/admin/overview',
    {
      config,
      schema: {
        summary: 'List the active intents, each with a message that begins it',
        response: { 200: overview, ...refusals },
      },
    },
    async () => ({ ...(await (await views()).overview()), workflowUrl }),
  );
  app.get(
    '/admin/config/graph',
    {
      config,
      schema: {
        summary: "An intent's states and moves, with the checker's findings",
        querystring: z.object({
          intent: z.string().trim().toUpperCase().min(1).max(200),
          version: versionInQuery.optional(),
        }),
        response: { 200: flowGraph, ...refusals },
      },
    },
    async ({ query }) => await (await views()).graph(query.intent, query.version),
  );
  app.get(
    '/admin/config/diff',
    {
      config,
      schema: {
        summary: 'What differs between two versions; by default, from one to the active one',
        querystring: z.object({ from: versionInQuery, to: versionInQuery.optional() }),
        response: { 200: versionDiff, ...refusals },
      },
    },
    async ({ query }) => await (await views()).diff(query.from, query.to),
  );
  done();
};
