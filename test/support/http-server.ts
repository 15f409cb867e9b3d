import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Seen = { method: string; url: string; headers: any; body: string };
type Answer = { status?: number; headers?: Record<string, string>; body?: unknown };

/**
 * A server on loopback for one test, which records its requests. An `answer` that returns nothing has taken
 * the response into its own hands.
 */
export async function serve(
  answer: (
    seen: Seen,
    response: ServerResponse,
    request: IncomingMessage,
  ) => Answer | void | Promise<Answer | void> = () => ({}),
  tls?: object,
) {
  const seen: Seen[] = [];
  const listener = async (request: IncomingMessage, response: ServerResponse) => {
    const { method, url, headers } = request;
    const one = { method, url, headers, body: await text(request) };
    seen.push(one);
    const given = await answer(one, response, request);
    if (!given) return;
    const { status = 200, body = {} } = given;
    response.writeHead(status, { 'content-type': 'application/json', ...given.headers });
    response.end(typeof body === 'string' || body instanceof Buffer ? body : JSON.stringify(body));
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.closeAllConnections();
    await new Promise((done) => server.close(done));
  };
  onTestFinished(close);
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    close,
  };
}

/** Writes `start`, and then goes on until the reader leaves. */
export function neverEnd(response: ServerResponse, type: string, start: string) {
  response.writeHead(200, { 'content-type': type }).write(start);
  const more = () => void response.write('x'.repeat(65_536));
  response.on('drain', more);
  more();
}
