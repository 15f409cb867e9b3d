import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { createProxy } from 'proxy';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';

/** A private authority, which issues certificates for loopback. */
export async function authority() {
  const made = (name: string, options: object) =>
    generate([{ name: 'commonName', value: name }], { keyType: 'ec', algorithm: 'sha256', ...options });
  const root = await made('Test CA', { extensions: [{ name: 'basicConstraints', cA: true }] });
  return {
    ca: root.cert,
    async issue(name: string, { ip = '127.0.0.1', ...options } = {} as any) {
      const { cert, private: key } = await made(name, {
        ca: { key: root.private, cert: root.cert },
        extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip }] }],
        ...options,
      });
      return { cert, key };
    },
  };
}

/** Listens on loopback until the test ends, and gives the host and port. */
export async function listening(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A forward proxy, which records the tunnels that it is asked for. */
export async function startProxy(credentials?: string) {
  const proxy = createProxy();
  const tunnels: string[] = [];
  proxy.on('connect', ({ url }) => tunnels.push(url));
  if (credentials)
    proxy.authenticate = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa(credentials)}`;
  return { host: await listening(proxy), tunnels };
}
