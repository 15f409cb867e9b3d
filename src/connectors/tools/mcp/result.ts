import { ErrorCode, McpError, type CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { McpTarget } from '../../../config-repo/compile/target.ts';
import { EffectError } from '../../../effects/effects.ts';
import { parseJson, type Json } from '../../../data/json.ts';
import { messageOf } from '../../../data/errors.ts';

/** With these errors the server did not run the tool. */
const NOT_RUN: number[] = [
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
  ErrorCode.ParseError,
];
/** Servers built on the official SDK report such errors as a result, and a bad output under the same code. */
const CODE_IN_TEXT = /^MCP error (-\d+):/;
const BAD_OUTPUT = /Output validation error|structured content/i;

function wasNotRun(code: number, message: string): boolean {
  return NOT_RUN.includes(code) && !BAD_OUTPUT.test(message);
}

/** The structured content, else the text if it is a JSON object or list, else `{text}` with any other parts. */
export function resultOf({ content, structuredContent, isError }: CallToolResult, target: McpTarget): Json {
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  if (isError) {
    // Any exception in a tool is reported this way, also one that comes after its work is done.
    const refused = target.errorsAreRefusals || wasNotRun(Number(CODE_IN_TEXT.exec(text)?.[1]), text);
    throw new EffectError(
      { code: 'MCP_TOOL_ERROR', message: text || 'The tool reported an error.' },
      { retryable: false, impact: refused ? 'refused' : 'unknown' },
    );
  }
  if (structuredContent) return structuredContent as Json;
  const others = content.filter(({ type }) => type !== 'text') as Json[];
  if (others.length > 0) return { text, content: others };
  const json = parseJson(text);
  return json && typeof json === 'object' ? json : { text };
}

export function callError(error: unknown): EffectError {
  if (error instanceof EffectError) return error;
  const notRun = error instanceof McpError && wasNotRun(error.code, error.message);
  return new EffectError(
    { code: 'MCP_ERROR', message: messageOf(error) },
    { retryable: !notRun, impact: notRun ? 'refused' : 'unknown' },
  );
}
