import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { Document, type YAMLMap, type YAMLSeq } from 'yaml';
import { compileSchema } from '../../../data/json-schema.ts';
import type { JsonObject } from '../../../data/json.ts';
import type { Scoped } from '../../../engine/index.ts';

/** A server's tools as a pack file. Its annotations are only hints, so they are comments and every tool is `once`. */
export function toolRows(connection: string, tools: Tool[], { intent, state }: Scoped): string {
  const codes = new Set<string>();
  const entries = tools.map(({ name, title, description, inputSchema, annotations, execution }) => {
    const plain = `${connection.split('/').at(-1)}.${name.replace(/[^\w.-]+/g, '_')}`;
    let code = plain;
    for (let copy = 2; codes.has(code.toLowerCase()); copy++) code = `${plain}.${copy}`;
    codes.add(code.toLowerCase());
    const usable = compiles(inputSchema as JsonObject);
    const asTask = execution?.taskSupport === 'required';
    const row = {
      tool_code: code,
      tool_group: 'MCP',
      intent_code: intent,
      state_code: state,
      description: description ?? title,
      connection,
      request: { tool: name },
      safety: 'once',
      args_schema: usable ? inputSchema : namesOnly(inputSchema),
      ...(asTask && { enabled: false }),
    };
    const notes = [
      annotations?.readOnlyHint &&
        ' The server says that this tool only reads. If you trust that, write safety: read.',
      !usable && " The server's schema cannot be used here, so only the names of its arguments are kept.",
      asTask && ' The server runs this tool only as an MCP task, which is not supported.',
    ];
    return { row, comment: notes.filter(Boolean).join('\n') };
  });
  const document = new Document({ ce_mcp_tool: entries.map(({ row }) => row) });
  for (const [index, row] of (document.get('ce_mcp_tool') as YAMLSeq<YAMLMap>).items.entries()) {
    row.commentBefore = entries[index]!.comment || null;
  }
  return document.toString();
}

function compiles(schema: JsonObject): boolean {
  try {
    compileSchema(schema);
    return true;
  } catch {
    return false;
  }
}

function namesOnly({ properties = {}, required }: Tool['inputSchema']): object {
  const names = Object.fromEntries(Object.keys(properties).map((name) => [name, {}]));
  return { type: 'object', properties: names, required: required && [...new Set(required)] };
}
