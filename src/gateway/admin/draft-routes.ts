import type { FastifyReply } from 'fastify';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { strToU8, zipSync } from 'fflate';
import { z } from 'zod';
import type { Drafter, DraftRequest, PackDraft } from '../../authoring/drafting/draft-pack.ts';
import { refusals } from '../http/errors.ts';

const config = { access: 'admin', recorded: false } as const;

const body = z.object({
  scenario: z
    .string()
    .nullish()
    .transform((text) => text ?? ''),
  domain: z.string().nullish(),
  constraints: z.string().nullish(),
  includeMcp: z
    .boolean()
    .nullish()
    .transform((wanted) => wanted ?? true),
});

const draft = z.object({
  success: z.boolean(),
  sql: z.string(),
  sqlByTable: z.record(z.string(), z.string()),
  pack: z.string(),
  warnings: z.array(z.string()),
  note: z.string(),
});

export const draftRoutes: FastifyPluginCallbackZod<{ drafter: Drafter }> = (app, { drafter }, done) => {
  const open = new Set<AbortController>();
  app.addHook('preClose', async () => open.forEach((caller) => caller.abort()));
  /** The model is not kept busy for a caller who has gone. */
  function draftFor(request: DraftRequest, reply: FastifyReply): Promise<PackDraft> {
    const caller = new AbortController();
    open.add(caller);
    reply.raw.once('close', () => open.delete(caller) && caller.abort());
    return drafter(request, caller.signal);
  }

  app.post(
    '/experimental/generate-sql',
    {
      config,
      schema: { summary: 'Have the model draft a pack', body, response: { 200: draft, ...refusals } },
    },
    (request, reply) => draftFor(request.body, reply),
  );

  app.post(
    '/experimental/generate-sql/zip',
    { config, schema: { summary: 'The same, as a zip file', body } },
    async (request, reply) => {
      const { sqlByTable, pack, warnings, note } = await draftFor(request.body, reply);
      const files: [string, string][] = [
        ['README.txt', [note, ...warnings, ''].join('\n')],
        ['yaml/pack.yaml', pack],
        ...Object.entries(sqlByTable).map(([table, sql], at): [string, string] => [
          `sql/${String(at + 1).padStart(2, '0')}_${table}.sql`,
          sql,
        ]),
      ];
      const zip = zipSync(Object.fromEntries(files.map(([name, text]) => [name, strToU8(text)])));
      return reply
        .type('application/zip')
        .header('content-disposition', 'attachment; filename="draft.zip"')
        .send(Buffer.from(zip));
    },
  );
  done();
};
