/** Serves the console. A browser sends no key for a page, so these files are open to anyone, and hold no data. */
import staticFiles from '@fastify/static';
import type { FastifyPluginAsync } from 'fastify';
import { consoleFolder } from './console-build.ts';
import { hasCredentials, type Keys } from '../auth/credentials.ts';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

const open = { config: { access: 'anyone' }, schema: { hide: true } } as const;

// Every page is one level under /console/ and every address in it is relative, so a proxy may add a prefix.
export const consoleFiles: FastifyPluginAsync<{ keys: Keys }> = async (app, { keys }) => {
  await app.register(staticFiles, { serve: false });
  app.addHook('onRequest', async (_request, reply) => void reply.headers(HEADERS));

  app.get('/console', open, (_request, reply) => reply.redirect('console/'));
  app.get('/console/access.json', open, (_request, reply) =>
    reply.header('cache-control', 'no-store').send({ needsKey: hasCredentials(keys) }),
  );
  app.get<{ Params: { file: string } }>('/console/assets/:file', open, async ({ params }, reply) =>
    reply.sendFile(params.file, `${await consoleFolder()}/assets`, { maxAge: '365d', immutable: true }),
  );
  // npm gives every packed file the same date, so a validator could not tell two releases' pages apart.
  app.get('/console/:page', open, async (_request, reply) =>
    reply.header('cache-control', 'no-cache').sendFile('index.html', await consoleFolder(), {
      cacheControl: false,
      etag: false,
      lastModified: false,
    }),
  );
};
