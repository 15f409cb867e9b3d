import { connect, type Socket } from 'node:net';

/** One pool's sockets. The driver can only close a connection politely, which never ends if it is half-open. */
export class Sockets {
  private readonly held = new Set<Socket>();

  /** The driver's `socket` option. The driver adds TLS and keep-alive, and limits the time to connect. */
  readonly open = ({ path }: { path?: string | false }, host: string, port: number): Socket => {
    const socket = (path ? connect(path) : connect(port, host)).setNoDelay();
    this.held.add(socket);
    return socket.once('close', () => this.held.delete(socket));
  };

  /** What was sent on them fails as on any lost connection, and the driver connects and listens again. */
  async drop(): Promise<void> {
    await Promise.all(
      [...this.held].map((socket) => new Promise((closed) => socket.destroy().once('close', closed))),
    );
  }
}
