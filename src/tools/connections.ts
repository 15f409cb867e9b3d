import { join } from 'node:path';
import type { Connection } from '../config-repo/packs/connections.ts';
import type { Pack } from '../config-repo/packs/pack.ts';
import { notSent } from './failures.ts';
import { openSample, openServer, type SqlSource } from './sql-source.ts';

interface Declared extends Connection {
  /** `pack/name`. */
  name: string;
  dir: string;
  env: NodeJS.ProcessEnv;
}

/** The connections of a worker's packs. Each is opened when a tool first needs it. */
export class Connections {
  private readonly declared: Declared[];
  private readonly databases = new Map<Declared, Promise<SqlSource>>();

  /** `envs` has the variables that each pack sees. */
  constructor(packs: Pack[], envs: NodeJS.ProcessEnv[]) {
    this.declared = packs.flatMap(({ name: pack, dir, connections }, index) =>
      Object.entries(connections).map(([name, own]) => ({
        ...own,
        name: `${pack}/${name}`,
        dir,
        env: envs[index]!,
      })),
    );
  }

  baseUrl(name: string): string {
    const { baseUrl, baseUrlEnv = '', env } = this.find(name, 'HTTP', (own) => own.baseUrl ?? own.baseUrlEnv);
    const url = env[baseUrlEnv]?.trim() || baseUrl;
    if (url && URL.canParse(url)) return url;
    throw notSent('NO_CONNECTION', `The connection ${name} needs ${baseUrlEnv} to be set to a URL.`);
  }

  database(name: string | null): Promise<SqlSource> {
    const connection = this.find(name, 'database', (own) => own.databaseUrlEnv ?? own.sample);
    const { databaseUrlEnv = '', sample, allowEngineTables = false, dir, env } = connection;
    const known = this.databases.get(connection);
    if (known) return known;
    const url = env[databaseUrlEnv]?.trim();
    if (!url && !sample)
      throw notSent('NO_CONNECTION', `The connection ${connection.name} needs ${databaseUrlEnv} to be set.`);
    const opening = url ? openServer(url, allowEngineTables) : openSample(join(dir, sample!));
    this.databases.set(connection, opening);
    opening.catch(() => this.databases.delete(connection));
    return opening;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.databases.values()].map(async (source) => await (await source).close()),
    );
  }

  /** A name without its pack, or none at all, will do where only one connection fits. */
  private find(name: string | null, kind: string, isOfKind: (connection: Connection) => unknown): Declared {
    const bare = (full: string): string => full.slice(full.indexOf('/') + 1);
    const ofKind = this.declared.filter(isOfKind);
    const exact = ofKind.filter((own) => own.name === name);
    const fitting =
      exact.length > 0 ? exact : ofKind.filter((own) => name === null || bare(own.name) === bare(name));
    if (fitting.length === 1) return fitting[0]!;
    const count = fitting.length === 0 ? 'no' : 'more than one';
    throw notSent(
      'NO_CONNECTION',
      `This worker's packs declare ${count} ${kind} connection${name ? ` named ${name}` : ''}.`,
    );
  }
}
