/** Where tools can reach. Declared in a pack's files and never in the tables, so no row can choose a host. */
import { z } from 'zod';
import { mapping, parseShape } from '../shape.ts';
import { isObject } from '../../data/json.ts';

const variable = z
  .string()
  .trim()
  .regex(/^[A-Za-z_]\w*$/, 'it must be the name of an environment variable');
const url = z
  .url({ protocol: /^https?$/ })
  .refine((text) => !/^\w+:\/\/[^/]*@/.test(text), 'credentials go under auth');

const auth = z.discriminatedUnion('type', [
  mapping({
    type: z.literal('apiKey'),
    keyEnv: variable,
    header: z
      .string()
      .trim()
      .regex(/^[\w-]+$/)
      .default('X-API-Key'),
  }),
  mapping({ type: z.literal('bearer'), tokenEnv: variable }),
  mapping({ type: z.literal('basic'), usernameEnv: variable, passwordEnv: variable.optional() }),
  mapping({
    type: z.literal('oauth2'),
    tokenUrl: url.optional(),
    tokenUrlEnv: variable.optional(),
    clientIdEnv: variable,
    clientSecretEnv: variable,
    scope: z.string().optional(),
    audience: z.string().trim().optional(),
    /** Where the client's credentials go. */
    credentialsIn: z.enum(['header', 'body']).default('header'),
  }).refine((given) => given.tokenUrl ?? given.tokenUrlEnv, 'it needs tokenUrl or tokenUrlEnv'),
]);

const file = z.string().trim().min(1);

/** PEM files, relative to the pack. A private key is a secret, so only a variable can say where it is. */
const tls = mapping({
  caFile: file.optional(),
  caFileEnv: variable.optional(),
  certFile: file.optional(),
  certFileEnv: variable.optional(),
  keyFileEnv: variable.optional(),
  passphraseEnv: variable.optional(),
}).refine(
  (given) => !(given.certFile ?? given.certFileEnv) === !given.keyFileEnv,
  'a client certificate needs both certFile (or certFileEnv) and keyFileEnv',
);

/** Where both a value and a variable are given, the variable wins if it is set. */
export const KINDS = {
  http: mapping({
    baseUrl: url.optional(),
    baseUrlEnv: variable.optional(),
    auth: auth.optional(),
    tls: tls.optional(),
  }),
  database: mapping({
    databaseUrlEnv: variable.optional(),
    /** A SQL script, relative to the pack, that fills a database in memory while `databaseUrlEnv` is unset. */
    sample: z.string().trim().optional(),
    /** Lets SQL tools run as a role that can read Turnkeep's own tables. */
    allowEngineTables: z.boolean().default(false),
  }),
  mcp: mapping({
    mcpUrl: url.optional(),
    mcpUrlEnv: variable.optional(),
    auth: auth.optional(),
    tls: tls.optional(),
    /** Started in the pack's folder. */
    command: z.string().trim().optional(),
    args: z.array(z.coerce.string()).default([]),
    /** The worker's variables that the command gets, beyond PATH, HOME and the like. */
    passEnv: z.array(variable).default([]),
  }).refine(
    (given) => !(given.command && (given.mcpUrl ?? given.mcpUrlEnv)),
    'it has either a command or a URL',
  ),
};

const MARKS: Record<ConnectionKind, string[]> = {
  http: ['baseUrl', 'baseUrlEnv'],
  database: ['databaseUrlEnv', 'sample'],
  mcp: ['mcpUrl', 'mcpUrlEnv', 'command'],
};

export type Auth = z.output<typeof auth>;
export type Tls = z.output<typeof tls>;
export type ConnectionKind = keyof typeof KINDS;
export type ConnectionOf<Kind extends ConnectionKind> = z.output<(typeof KINDS)[Kind]> & { kind: Kind };
export type Connection = { [Kind in ConnectionKind]: ConnectionOf<Kind> }[ConnectionKind];

export function parseConnection(name: string, given: unknown): Connection {
  const marks = Object.values(MARKS).flat();
  const kind = (Object.keys(MARKS) as ConnectionKind[]).find(
    (one) => isObject(given) && MARKS[one].some((key) => key in given),
  );
  const anyKind = mapping(
    Object.fromEntries([...marks, 'auth', 'tls'].map((key) => [key, z.unknown().optional()])),
  );
  const schema = kind ? KINDS[kind] : anyKind.refine(() => false, `it needs one of ${marks.join(', ')}`);
  return { ...parseShape<object>(schema, given, `Connection ${name}`), kind } as Connection;
}
