/** How a tool's row says to reach it. Publishing checks it here; the engine passes it on unread. */
import { z } from 'zod';
import { compileJsonPath } from '../../expressions/json-path.ts';
import type { Settings } from '../../engine/index.ts';
import { mapping, parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import { describeHttp, type HttpTarget } from './http-target.ts';
import { describeSql, type SqlTarget } from './sql-target.ts';

/** A JSONPath into the result, or one for each key of a new object. */
export type ResultMapping = string | Record<string, string>;

export interface McpTarget {
  type: 'mcp';
  connection: string;
  /** Its name on the server. */
  tool: string;
  /** Whether a result with `isError` proves that the call had no effect. */
  errorsAreRefusals: boolean;
}

export type Target = (HttpTarget | SqlTarget | McpTarget | { type: 'handler'; group: string }) & {
  mapping?: ResultMapping;
};

export interface DescribedTarget {
  target: Target;
  /** The arguments that it reads. */
  params: string[];
  /** Whether it is a read even if its row does not say so. */
  readOnly: boolean;
}

const mcpRequestSchema = mapping({
  tool: z.string().trim().optional(),
  errorsAreRefusals: z.boolean().default(false),
});
const mappingSchema = z.union(
  [z.string(), z.record(z.string(), z.string())],
  'it must be a JSONPath, or a mapping of keys to JSONPaths',
);

export function describeTarget(
  tool: RowOf<'ce_mcp_tool'>,
  sql: RowOf<'ce_mcp_db_tool'> | undefined,
  settings: Settings,
): DescribedTarget {
  if (sql && tool.request !== null)
    throw new Error('a tool has either a request or a ce_mcp_db_tool row, not both.');
  const described = sql ? describeSql(tool, sql) : describeByGroup(tool, settings);
  if (tool.result_mapping === null) return described;
  const paths = parseShape(mappingSchema, tool.result_mapping, 'result_mapping');
  for (const path of typeof paths === 'string' ? [paths] : Object.values(paths)) compileJsonPath(path);
  return { ...described, target: { ...described.target, mapping: paths } };
}

function describeByGroup(tool: RowOf<'ce_mcp_tool'>, settings: Settings): DescribedTarget {
  const { tool_group: group, connection, request } = tool;
  if (group === 'MCP' && connection) {
    const { tool: name = tool.tool_code, errorsAreRefusals } = parseShape(
      mcpRequestSchema,
      request ?? {},
      'request',
    );
    return {
      target: { type: 'mcp', connection, tool: name, errorsAreRefusals },
      params: [],
      readOnly: false,
    };
  }
  return request === null
    ? { target: { type: 'handler', group }, params: [], readOnly: false }
    : describeHttp(tool, settings);
}
