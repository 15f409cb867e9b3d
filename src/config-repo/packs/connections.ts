/** Where tools can reach. Declared in a pack's files and never in the tables, so no row can choose a host. */
import { z } from 'zod';
import { mapping } from '../shape.ts';

export const connectionSchema = mapping({
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** The variable that holds the base URL. If it is set, it wins over `baseUrl`. */
  baseUrlEnv: z.string().trim().optional(),
}).refine((connection) => connection.baseUrl ?? connection.baseUrlEnv, 'it needs baseUrl or baseUrlEnv');

export type Connection = z.output<typeof connectionSchema>;
