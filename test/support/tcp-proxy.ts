import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

interface Link {
  ends: [Socket, Socket];
  /** All that the client has sent, as text. */
  said: string;
  silent: boolean;
}

/** Stands before the server at `target`, and can leave connections half-open, as a failover or a firewall does. */
export async function startProxy(target: string) {
  const url = new URL(target);
  const [port, host] = [Number(url.port || 5432), url.hostname];
  const links: Link[] = [];
  let swallowing = false;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const link: Link = {
      ends: [client, connect({ port, host, noDelay: true })],
      said: '',
      silent: swallowing,
    };
    links.push(link);
    client.on('data', (data) => (link.said += data.toString('latin1')));
    for (const [from, to] of [link.ends, link.ends.toReversed()]) {
      from.on('data', (data) => link.silent || to.write(data));
      for (const ending of ['end', 'error']) from.on(ending, () => link.silent || to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: url.href,
    /** From now on, nothing passes on these connections, and neither end is told. New ones work. */
    silence(which: (said: string) => boolean = () => true) {
      for (const link of links) link.silent ||= which(link.said);
    },
    /** Whether new connections are silent from their start. */
    swallow: (on: boolean) => void (swallowing = on),
    close() {
      for (const end of links.flatMap(({ ends }) => ends)) end.destroy();
      server.close();
    },
  };
}
