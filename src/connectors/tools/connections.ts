import { join } from 'node:path';
import type { Connection, ConnectionKind, ConnectionOf } from '../../config-repo/packs/connections.ts';
import type { Pack } from '../../config-repo/packs/pack.ts';
import { fittingConnections } from '../../config-repo/packs/connection-names.ts';
import { Environment } from './environment.ts';
import { notSent } from './failures.ts';
import { HttpService } from './http/call.ts';
import { Network } from './http/network.ts';
import type { McpServer } from './mcp/server.ts';
import { openSample, openServer, type SqlSource } from './sql/source.ts';

interface Declared<Own = Connection> {
  name: string;
  dir: string;
  env: Environment;
  connection: Own;
  opened?: Promise<object>;
}

/** The connections of a worker's packs. Each is opened when a tool first needs it. */
export class Connections {
  private readonly declared: Declared[];

  /** `envs` has the variables that each pack sees. */
  constructor(packs: Pack[], envs: NodeJS.ProcessEnv[]) {
    this.declared = packs.flatMap(({ name: pack, dir, connections }, index) =>
      Object.entries(connections).map(([own, connection]) => {
        const name = `${pack}/${own}`;
        return { name, dir, connection, env: new Environment(name, envs[index]!) };
      }),
    );
  }

  http(name: string): Promise<HttpService> {
    return this.open('http', name, async ({ connection, env, dir }) => {
      return new HttpService(connection, env, await Network.open(connection.tls, env, dir));
    });
  }

  database(name: string | null): Promise<SqlSource> {
    return this.open(
      'database',
      name,
      ({ connection: { databaseUrlEnv, sample, allowEngineTables }, env, dir }) =>
        sample && !env.optional(databaseUrlEnv)
          ? openSample(join(dir, sample))
          : openServer(env.remember(env.required(databaseUrlEnv)), allowEngineTables),
    );
  }

  mcp(name: string): Promise<McpServer> {
    return this.open('mcp', name, async ({ connection, env, dir }) => {
      const { McpServer } = await import('./mcp/server.ts');
      return new McpServer(connection, env, dir, await Network.open(connection.tls, env, dir));
    });
  }

  /** The text without any secret that a connection has used. */
  hide(text: string): string {
    return this.declared.reduce((rest, { env }) => env.hide(rest), text);
  }

  async close(): Promise<void> {
    const opened = this.declared.map((own) => own.opened as Promise<{ close?(): Promise<void> }> | undefined);
    await Promise.allSettled(opened.map(async (one) => await (await one)?.close?.()));
  }

  private async open<Kind extends ConnectionKind, T extends object>(
    kind: Kind,
    name: string | null,
    start: (declared: Declared<ConnectionOf<Kind>>) => Promise<T>,
  ): Promise<T> {
    const fitting = fittingConnections(
      name,
      this.declared.filter(({ connection }) => connection.kind === kind),
    );
    const [declared] = fitting;
    if (!declared || fitting.length > 1) {
      const what = `${declared ? 'more than one' : 'no'} ${kind} connection${name ? ` named ${name}` : ''}`;
      throw notSent('NO_CONNECTION', `The packs declare ${what}.`);
    }
    declared.opened ??= start(declared as Declared<ConnectionOf<Kind>>).catch((error: unknown) => {
      declared.opened = undefined;
      throw error;
    });
    return (await declared.opened) as T;
  }
}
