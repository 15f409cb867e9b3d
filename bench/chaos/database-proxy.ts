import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export type DatabaseProxy = Awaited<ReturnType<typeof startDatabaseProxy>>;

/** Stands between one process and a PostgreSQL server on loopback that the caller has started. */
export async function startDatabaseProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const upstream = { host: url.hostname, port: Number(url.port) };
  const clients = new Set<Socket>();
  const linked = new Map<Socket, Socket>();
  let watched: { bytes: Buffer; act(): void } | undefined;

  const proxy = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect({ ...upstream, noDelay: true });
    clients.add(client);
    linked.set(client, server);
    client.on('data', (chunk) => {
      if (!linked.has(client)) return;
      if (watched && chunk.includes(watched.bytes)) watched.act();
      server.write(chunk);
    });
    client.on('end', () => linked.has(client) && server.end());
    client.on('close', () => {
      clients.delete(client);
      linked.delete(client);
      server.destroy();
    });
    server.on('data', (chunk) => linked.has(client) && client.write(chunk));
    server.on('close', () => linked.delete(client) && client.destroySoon());
    for (const socket of [client, server]) socket.on('error', () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  return {
    url: url.href,
    /** As a firewall that forgets them: the server's ends close, and the process hears nothing. New ones work. */
    leaveHalfOpen(): number {
      const servers = [...linked.values()];
      linked.clear();
      for (const server of servers) server.destroy();
      return servers.length;
    },
    /**
     * Calls `act` once, as a claim of a write of this class passes: the statement will commit, and the process has
     * not yet heard so. Gives the function that stops watching.
     */
    atNextClaim(safety: string, act: () => void): () => void {
      const stop = () => void (watched = undefined);
      // A bound parameter is its length and its text.
      const bytes = Buffer.concat([Buffer.from([0, 0, 0, safety.length]), Buffer.from(safety)]);
      watched = {
        bytes,
        act() {
          stop();
          act();
        },
      };
      return stop;
    },
    close() {
      proxy.close();
      for (const client of clients) client.destroy();
    },
  };
}
