/** What the example services share: a real HTTP server on loopback that honours `Idempotency-Key`. */
import Fastify from 'fastify';
import type { PackCode } from 'turnkeep/extensions';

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

export async function serve(routes: Routes, options: ServiceOptions = {}): Promise<Service> {
  const { port = 0, deduplicates = true, intercept = (_call, answer) => answer() } = options;
  const calls: ServiceCall[] = [];
  const answers = new Map<string, Answer>();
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
        const answer = await intercept(call, () => {
          const given = Object.assign({}, request.body, request.query, request.params) as Record<
            string,
            string
          >;
          if (!key || !deduplicates) return handle(given, call);
          return answers.get(key) ?? answers.set(key, handle(given, call)).get(key)!;
        });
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
export function unlessSet(variable: string, start: () => Promise<Service>): PackCode {
  return {
    async start({ env }) {
      if (env[variable]) return undefined;
      const { url, close } = await start();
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
