import { z } from 'zod';
import { errorBody } from '../http/errors.ts';

export const finding = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  table: z.string().nullable(),
  row: z.union([z.string(), z.number()]).nullable(),
  message: z.string(),
});

export const needs = z
  .array(z.string().regex(/^\w+:[^\p{Cc}\p{Cs}]*$/u, 'must be kind:name'))
  .max(100_000)
  .describe('The code and connections that a worker must have. Default: those of the active version.');

export const published = z.object({
  version: z.int(),
  changed: z.boolean(),
  keptEdits: z.int().optional(),
  lacking: z.array(z.string()).optional().describe('No running worker can run it. The nearest lacks these.'),
  warnings: z.array(finding).optional(),
});

export const versionNumber = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const versionInQuery = z.coerce.number().pipe(versionNumber);

export const versionList = z.object({
  versions: z.array(
    z.object({
      version: z.int(),
      note: z.string(),
      createdAt: z.string(),
      active: z.boolean(),
      needs: z.array(z.string()),
    }),
  ),
});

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
  findings: z.array(finding).describe('What the checker finds in the tables. An error refuses a refresh.'),
});

export type CacheAnalysis = z.infer<typeof cacheAnalysis>;
