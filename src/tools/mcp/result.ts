import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { EffectError } from '../../engine/effects.ts';
import { parseJson, type Json } from '../../engine/json.ts';

/** The structured content, else the text if it is a JSON object or list, else `{text}` with any other parts. */
export function resultOf({ content, structuredContent, isError }: CallToolResult): Json {
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  if (isError) {
    throw new EffectError(
      { code: 'MCP_TOOL_ERROR', message: text || 'The tool reported an error.' },
      { retryable: false, impact: 'refused' },
    );
  }
  if (structuredContent) return structuredContent as Json;
  const others = content.filter(({ type }) => type !== 'text') as Json[];
  if (others.length > 0) return { text, content: others };
  const json = parseJson(text);
  return json && typeof json === 'object' ? json : { text };
}
