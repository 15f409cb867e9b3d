/** A listener for probes and Prometheus. It asks for no key, and tells nothing about any conversation. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { METRICS_TYPE } from './metrics.ts';

export interface MonitorAddress {
  host: string;
  port: number;
}

export interface Monitored {
  metrics(): Promise<string>;
  isReady(): Promise<boolean>;
}

export function monitorFromEnv(env: NodeJS.ProcessEnv): MonitorAddress | undefined {
  const text = env.TURNKEEP_METRICS_PORT?.trim();
  if (!text) return undefined;
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > 65_535) {
    throw new Error(`TURNKEEP_METRICS_PORT is "${text}", and must be a port number from 1 to 65535.`);
  }
  return { host: env.TURNKEEP_METRICS_HOST?.trim() || '127.0.0.1', port: Number(text) };
}

/** Resolves, once listening, to the function that stops it. */
export async function startMonitor(
  { host, port }: MonitorAddress,
  monitored: Monitored,
): Promise<() => Promise<void>> {
  const server = createServer(({ url = '' }, response) => {
    void answer(url.split('?')[0]!, monitored)
      .catch((): Page => [500, 'failed\n'])
      .then(([status, body, type = 'text/plain']) =>
        response.writeHead(status, { 'content-type': type }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const problem = `Port ${port} on ${host} cannot be used (${cause.code}).`;
    throw new Error(`${problem} Set TURNKEEP_METRICS_PORT to another.`, { cause });
  });
  return async () => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
}

type Page = [status: number, body: string, type?: string];

async function answer(path: string, monitored: Monitored): Promise<Page> {
  switch (path) {
    case '/metrics':
      return [200, await monitored.metrics(), METRICS_TYPE];
    case '/healthz':
      return [200, 'alive\n'];
    case '/readyz':
      return (await monitored.isReady()) ? [200, 'ready\n'] : [503, 'not ready\n'];
    default:
      return [404, 'Ask for /metrics, /healthz or /readyz.\n'];
  }
}
