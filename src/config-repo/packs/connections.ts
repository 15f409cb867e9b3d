/** Where tools can reach. Declared in a pack's files and never in the tables, so no row can choose a host. */
import { z } from 'zod';
import { mapping } from '../shape.ts';

const variable = z.string().trim().regex(/^\w+$/, 'it must be the name of an environment variable');

export const connectionSchema = mapping({
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** If it is set, it wins over `baseUrl`. */
  baseUrlEnv: variable.optional(),
  databaseUrlEnv: variable.optional(),
  /** A SQL script, relative to the pack, that fills a database in memory while `databaseUrlEnv` is unset. */
  sample: z.string().trim().optional(),
  /** Lets SQL tools run as a role that can read Turnkeep's own tables. */
  allowEngineTables: z.boolean().optional(),
}).refine(
  ({ baseUrl, baseUrlEnv, databaseUrlEnv, sample }) =>
    Boolean(baseUrl ?? baseUrlEnv) !== Boolean(databaseUrlEnv ?? sample),
  'it needs either baseUrl or baseUrlEnv, or else databaseUrlEnv',
);

export type Connection = z.output<typeof connectionSchema>;
