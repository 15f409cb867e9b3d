import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const PROBE_MS = 1000;
/** A gateway answers 202 by itself after 30 s. That shows a slow machine; a sooner one shows a caller sent away. */
const FULL_WAIT_MS = 29_000;

/**
 * A load balancer that probes `/readyz`, keeps its connections alive, and never tries a request again. So whatever
 * a restart does to a request is seen, and is listed in `failures`.
 */
export async function startBalancer(apis: string[]) {
  const origins = apis.map((api) => new URL(api).origin);
  const failures: string[] = [];
  const agent = new Agent({ keepAlive: true });
  let ready = origins;
  let requests = 0;
  let waitedOut = 0;

  const server = createServer((asked, answer) => {
    const { method, url, headers } = asked;
    const began = Date.now();
    const fail = (what: string) => failures.push(`${method} ${url}: ${what}`);
    const sent = request(ready[requests++ % ready.length]! + url, { method, headers, agent }, (given) => {
      const status = given.statusCode!;
      const leftWaiting = status === 202 && method === 'POST' && !headers.prefer;
      if (leftWaiting && Date.now() - began >= FULL_WAIT_MS) waitedOut++;
      else if (status >= 400 || leftWaiting) fail(`${status}`);
      given.on('error', () => fail('cut off') && answer.destroy());
      given.pipe(answer.writeHead(status, { 'content-type': 'application/json' }));
    });
    asked.pipe(sent.on('error', ({ message }) => fail(message) && answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const isReady = (origin: string) =>
    fetch(`${origin}/readyz`).then(
      async (response) => (await response.text()) && response.ok,
      () => false,
    );
  async function probe(): Promise<void> {
    const answers = await Promise.all(origins.map(isReady));
    if (answers.some(Boolean)) ready = origins.filter((_, index) => answers[index]);
  }
  const probing = setInterval(() => void probe(), PROBE_MS);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1`,
    failures,
    counts: () => ({ requests, waitedOut }),
    async untilAllServe(signal: AbortSignal) {
      do await sleep(PROBE_MS, undefined, { signal });
      while (ready.length < origins.length);
    },
    close() {
      clearInterval(probing);
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
