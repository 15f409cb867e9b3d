import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { Document, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Scoped } from '../../engine/scope-index.ts';

/** A server's tools as a pack file. Its annotations are only hints, so they are comments and every tool is `once`. */
export function toolRows(connection: string, tools: Tool[], { intent, state }: Scoped): string {
  const document = new Document({
    ce_mcp_tool: tools.map(({ name, title, description, inputSchema }) => ({
      tool_code: `${connection}.${name}`,
      tool_group: 'MCP',
      intent_code: intent,
      state_code: state,
      description: description ?? title,
      connection,
      request: { tool: name },
      safety: 'once',
      args_schema: inputSchema,
    })),
  });
  for (const [index, row] of (document.get('ce_mcp_tool') as YAMLSeq<YAMLMap>).items.entries()) {
    if (tools[index]!.annotations?.readOnlyHint) {
      row.commentBefore =
        ' The server says that this tool only reads. If you trust that, write safety: read.';
    }
  }
  return document.toString();
}
