import {
  ErrorCode,
  McpError,
  SUPPORTED_PROTOCOL_VERSIONS,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import type { McpTarget } from '../../../config-repo/compile/target.ts';
import { EffectError } from '../../../effects/effects.ts';
import { isObject, parseJson, type Json } from '../../../data/json.ts';
import { messageOf } from '../../../data/errors.ts';

/** Far above a result's limit, since a reply also carries progress and a copy of the result as text. */
export const REPLY_LIMIT_BYTES = 8 * 1024 * 1024;

/** With these errors the server did not run the tool. */
const NOT_RUN: number[] = [
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
  ErrorCode.ParseError,
];
/** Servers built on version 1 of the official SDK report such errors as a result, and a bad output under the same code. */
const CODE_IN_TEXT = /^MCP error (-\d+):/;
const BAD_OUTPUT = /Output validation error|structured content/i;
/** Later versions give no code. They check the arguments before the tool runs, and begin their refusal so. */
const BAD_INPUT = /^(Input validation error: |Invalid arguments for tool )/;

function wasNotRun(code: number, message: string): boolean {
  return NOT_RUN.includes(code) && !BAD_OUTPUT.test(message);
}

/** The structured content, else the text if it is a JSON object or list, else `{text}` with any other parts. */
export function resultOf({ content, structuredContent, isError }: CallToolResult, target: McpTarget): Json {
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  if (isError) {
    // Any exception in a tool is reported this way, also one that comes after its work is done.
    const refused =
      target.errorsAreRefusals ||
      BAD_INPUT.test(text) ||
      wasNotRun(Number(CODE_IN_TEXT.exec(text)?.[1]), text);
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

/** A server's error, with both sides' versions where it has refused ours. */
export function explained(message: string, data: unknown): string {
  if (!/protocol version/i.test(message)) return message;
  const theirs =
    isObject(data) && Array.isArray(data.supported) ? `, and the server ${data.supported.join(', ')}` : '';
  return `${message.replace(/\.$/, '')}. Turnkeep speaks MCP ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}${theirs}.`;
}

export function callError(error: unknown): EffectError {
  if (error instanceof EffectError) return error;
  const notRun = error instanceof McpError && wasNotRun(error.code, error.message);
  return new EffectError(
    { code: 'MCP_ERROR', message: messageOf(error) },
    { retryable: !notRun, impact: notRun ? 'refused' : 'unknown' },
  );
}
