/** What the example services share: a real HTTP server on loopback that honours `Idempotency-Key`. */
import { join } from 'node:path';
import Fastify from 'fastify';
import type { PackCode } from 'turnkeep/extensions';
import { keptIn } from './kept-data.ts';

export interface Answer {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export interface ServiceCall {
  method: string;
  path: string;
  idempotencyKey: string | undefined;
  body: unknown;
}

export interface ServiceOptions {
  port?: number;
  /** Keeps the service's data across restarts. */
  file?: string;
  /** False makes each request take effect, whatever its key. */
  deduplicates?: boolean;
  /** Stands between each request and its answer, to make the service slow or faulty. */
  intercept?(call: ServiceCall, serve: () => Answer): Answer | Promise<Answer>;
}

export interface Service {
  url: string;
  calls: ServiceCall[];
  close(this: void): Promise<void>;
}

/** By method and path, as in `GET /cards/:id`. Each gets the path's, the query's and the body's values together. */
export type Routes = Record<string, (given: Record<string, string>, call: ServiceCall) => Answer>;

export const ok = (body: unknown): Answer => ({ status: 200, body });
export const refusal = (status: number, error: string): Answer => ({ status, body: { error } });

/** `lists` has all that the routes change. It is kept in `options.file`, with the answer given to each key. */
export async function serve(
  routes: Routes,
  options: ServiceOptions = {},
  lists: Record<string, unknown[]> = {},
): Promise<Service> {
  const { port = 0, file, deduplicates = true, intercept = (_call, answer) => answer() } = options;
  const calls: ServiceCall[] = [];
  const answers: [key: string, answer: Answer][] = [];
  const withData = keptIn(file, { ...lists, answers });
  const app = Fastify({ forceCloseConnections: true });
  for (const [route, handle] of Object.entries(routes)) {
    const [method, url] = route.split(' ') as [string, string];
    app.route({
      method,
      url,
      async handler(request, reply) {
        const key = request.headers['idempotency-key'] as string | undefined;
        const call = { method, path: request.url, idempotencyKey: key, body: request.body };
        calls.push(call);
        const answer = await intercept(call, () =>
          withData(() => {
            const given = Object.assign({}, request.body, request.query, request.params) as Record<
              string,
              string
            >;
            if (!key || !deduplicates) return handle(given, call);
            const known = answers.find(([used]) => used === key);
            if (known) return known[1];
            const first = structuredClone(handle(given, call));
            answers.push([key, first]);
            return first;
          }),
        );
        return await reply
          .code(answer.status)
          .headers(answer.headers ?? {})
          .send(answer.body);
      },
    });
  }
  return { url: await app.listen({ host: '127.0.0.1', port }), calls, close: () => app.close() };
}

/** A pack's code that starts its example service, unless the variable names a real one. */
export function unlessSet(
  variable: string,
  fileName: string,
  start: (options: { file?: string }) => Promise<Service>,
): PackCode {
  return {
    async start({ env, dataDir }) {
      if (env[variable]) return undefined;
      const { url, close } = await start({ file: dataDir && join(dataDir, fileName) });
      return { env: { [variable]: url }, close };
    },
  };
}

/** Each example has a customer with a few items, and one each with none, one and forty. */
export function byCustomer<T>(few: T[], make: (number: number) => T): Map<string, T[]> {
  const many = Array.from({ length: 40 }, (_, index) => make(index + 1));
  return new Map([
    ['1234', few],
    ['1000', []],
    ['1001', [make(41)]],
    ['1040', many],
  ]);
}
