/** What the console's own routes answer. */
import { z } from 'zod';
import { finding } from '../admin/admin-shapes.ts';

export const overview = z.object({
  activeVersion: z.int().nullable(),
  workflowUrl: z
    .string()
    .nullable()
    .describe("In Temporal's Web UI. Add an encoded conversation id. Null unless its address is known."),
  intents: z.array(
    z.object({
      code: z.string(),
      description: z.string(),
      starter: z.string().nullable().describe('A message that begins it'),
    }),
  ),
});

export const conversationSummary = z.object({
  conversationId: z.string(),
  customer: z.string().nullable(),
  intent: z.string(),
  state: z.string(),
  turns: z.int(),
  version: z.int().nullable().describe('Of the flow that is under way'),
  attention: z.array(z.enum(['approval', 'handoff', 'unknown'])),
  lastMessage: z.string().nullable().describe('Cut at 200 characters'),
  createdAt: z.string(),
  updatedAt: z.string(),
});

export const conversationList = z.object({
  conversations: z.array(conversationSummary),
  next: z.string().nullable().describe('The `cursor` of the next page'),
});

export const conversationDetail = conversationSummary.extend({
  slots: z.record(z.string(), z.unknown()),
  awaiting: z.string(),
});

export const savedTest = z.object({
  fileName: z.string(),
  yaml: z.string(),
  notes: z.array(z.string()).describe('What the test lacks of the conversation'),
});

const row = z.object({
  table: z.string(),
  id: z.union([z.string(), z.number()]),
  columns: z.record(z.string(), z.unknown()).describe('Those that differ from their defaults'),
});

export const flowGraph = z.object({
  version: z.int(),
  intent: z.string(),
  nodes: z.array(
    z.object({
      id: z.string(),
      intent: z.string().describe("Another intent's where the flow leaves for it"),
      state: z.string(),
      kind: z.enum(['step', 'question', 'confirmation', 'final']),
      entry: z.boolean(),
      calls: z.array(z.string()),
      response: z.string().nullable().describe('Its template'),
      findings: z.array(finding),
    }),
  ),
  edges: z.array(
    z.object({
      id: z.string(),
      from: z.string(),
      to: z.string(),
      label: z.string(),
      row: row.describe('The rule or the plan that makes the move'),
      findings: z.array(finding),
    }),
  ),
  findings: z.array(finding).describe('Those about this intent that belong to no node or edge'),
});

export const versionDiff = z.object({
  from: z.int(),
  to: z.int(),
  lines: z.array(z.string()).describe('"+", "-" or "~" and a row, then an indented line for each column'),
  omitted: z.int().describe('Lines past the first 5,000'),
});

export type Overview = z.infer<typeof overview>;
export type ConversationSummary = z.infer<typeof conversationSummary>;
export type ConversationList = z.infer<typeof conversationList>;
export type ConversationDetail = z.infer<typeof conversationDetail>;
export type SavedTestFile = z.infer<typeof savedTest>;
export type FlowGraph = z.infer<typeof flowGraph>;
export type VersionDiff = z.infer<typeof versionDiff>;
