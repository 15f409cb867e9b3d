import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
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
) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const one = { method, url, headers, body: await text(request) };
    seen.push(one);
    const given = await answer(one, response, request);
    if (!given) return;
    const { status = 200, body = {} } = given;
    response.writeHead(status, { 'content-type': 'application/json', ...given.headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.closeAllConnections();
    await new Promise((done) => server.close(done));
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, close };
}

/** Writes `start`, and then goes on until the reader leaves. */
export function neverEnd(response: ServerResponse, type: string, start: string) {
  response.writeHead(200, { 'content-type': type }).write(start);
  const more = () => void response.write('x'.repeat(65_536));
  response.on('drain', more);
  more();
}
