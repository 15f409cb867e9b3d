import { z } from 'zod';
import { errorBody } from './errors.ts';

const finding = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  table: z.string().nullable(),
  row: z.union([z.string(), z.number()]).nullable(),
  message: z.string(),
});

export const published = z.object({ version: z.int(), changed: z.boolean(), keptEdits: z.int().optional() });

export const configRefusal = errorBody.extend({ findings: z.array(finding) });

export const cacheAnalysis = z.object({
  cacheProvider: z.string(),
  activeVersion: z.int().nullable(),
  warmupAndTimingEnabled: z.literal(false),
  staticCaches: z.record(
    z.string(),
    z.object({
      exists: z.boolean(),
      hasSimpleKeyEntry: z.boolean(),
      listSize: z.int().describe('Rows in the active version'),
      tableSize: z.int().describe('Rows in the table'),
      edited: z.boolean().describe('The table differs from the active version'),
    }),
  ),
  runtimeCaches: z.record(z.string(), z.object({ exists: z.literal(false) })),
  findings: z.array(finding).describe('Why a refresh would be refused'),
});

export type CacheAnalysis = z.infer<typeof cacheAnalysis>;
