import { connect, type Socket } from 'node:net';

/** By the id of a session on the server, when it last answered, on the monotonic clock. */
export type Sessions = Map<number, number>;

/** The driver replaces each connection within an hour. */
const REMEMBERED_MS = 3_600_000;

/** One pool's sockets. The driver can only close a connection politely, which never ends if it is half-open. */
export class Sockets {
  private readonly held = new Set<Socket>();
  private sessions: Sessions = new Map();

  /** `abandon` is given the sessions behind sockets that were dropped. */
  constructor(private readonly abandon: (sessions: Sessions) => void) {}

  /** The driver's `socket` option. The driver adds TLS and keep-alive, and limits the time to connect. */
  readonly open = ({ path }: { path?: string | false }, host: string, port: number): Socket => {
    for (const [pid, at] of this.sessions)
      if (performance.now() - at > REMEMBERED_MS) this.sessions.delete(pid);
    const socket = (path ? connect(path) : connect(port, host)).setNoDelay();
    this.held.add(socket);
    return socket.once('close', () => this.held.delete(socket));
  };

  answered(pid: number | undefined): void {
    if (pid) this.sessions.set(pid, performance.now());
  }

  /** What was sent on them fails as on any lost connection, and the driver connects and listens again. */
  async drop(): Promise<void> {
    const { sessions } = this;
    this.sessions = new Map();
    await Promise.all(
      [...this.held].map((socket) => new Promise((closed) => socket.destroy().once('close', closed))),
    );
    if (sessions.size > 0) this.abandon(sessions);
  }
}
