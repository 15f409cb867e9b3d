import { z } from 'zod';
import { defaultBounds, type Container, type Settings, type Tool } from '../../engine/index.ts';
import { compileExpression, type Expression } from '../../expressions/expression.ts';
import { member } from '../../expressions/scope.ts';
import { isObject, type JsonObject } from '../../data/json.ts';
import { describeTarget } from './target.ts';
import { Mistake, suggest } from '../findings.ts';
import { mapping, parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import { inColumn, oneOf, type Compiler } from './compiler.ts';
import { jsonSchema } from './parts.ts';

const GROUP_ALIASES: Record<string, string[]> = {
  DB: ['MCP_DB', 'DATABASE', 'SQL'],
  HTTP_API: ['HTTP', 'API'],
  WORKFLOW_ACTION: ['ACTION', 'WORKFLOW'],
  DOCUMENT_RETRIEVAL: ['DOC', 'DOCUMENT', 'RAG'],
  CALCULATOR_TRANSFORM: ['CALC', 'CALCULATOR', 'TRANSFORM'],
  NOTIFICATION: ['NOTIFY'],
  FILES: ['FILE'],
};

const retrySchema = mapping({
  maxAttempts: z.int().min(1).max(100),
  initialBackoffMs: z.int().min(1),
  backoffMultiplier: z.number().min(1),
  maxBackoffMs: z.int().min(1),
}).partial();

export function compileTool(compiler: Compiler, row: RowOf<'ce_mcp_tool'>, settings: Settings): Tool {
  const group =
    Object.keys(GROUP_ALIASES).find((name) => GROUP_ALIASES[name]!.includes(row.tool_group)) ??
    row.tool_group;
  const sql = compiler.rows.ce_mcp_db_tool.find(({ tool_id }) => tool_id === row.tool_id);
  const { target, params, readOnly } = inColumn('request', 'BAD_TOOL', () =>
    describeTarget({ ...row, tool_group: group }, sql, settings),
  );
  const definition = row.args_schema ?? sql?.param_schema ?? null;
  const args =
    definition === null
      ? undefined
      : jsonSchema(row.args_schema ? 'args_schema' : 'param_schema', definition);
  const declared = isObject(args?.definition.properties) ? Object.keys(args.definition.properties) : [];

  const bounds = defaultBounds(settings);
  const retry = { ...bounds.retry, ...parseShape(retrySchema, row.retry_policy ?? {}, 'retry_policy') };
  const timeoutMs = row.execution_timeout_ms ?? bounds.timeoutMs;
  if (timeoutMs < 1 || timeoutMs > 3_600_000)
    throw new Mistake('BAD_VALUE', 'execution_timeout_ms must be from 1 to 3,600,000.');
  const safety = oneOf('safety', row.safety?.toLowerCase() ?? (readOnly ? 'read' : 'once'), [
    'read',
    'idempotent',
    'once',
  ]);
  return {
    id: row.tool_id,
    ...compiler.scope(row),
    code: row.tool_code,
    group,
    description: row.description,
    safety,
    needsConfirmation: row.needs_confirmation,
    needsApproval: approvalOf(row.approval_when, safety),
    timeoutMs,
    retry: { ...retry, maxBackoffMs: Math.max(retry.maxBackoffMs, retry.initialBackoffMs) },
    argsSchema: declared.length > 0 ? args?.definition : undefined,
    params: [...new Set([...declared, ...params])],
    claimed: declared.flatMap((name): Tool['claimed'] => {
      const claim = member(member(args!.definition.properties, name), 'x-claim');
      return typeof claim === 'string' ? [[name, claim]] : [];
    }),
    checkArgs: args?.check ?? (() => undefined),
    plannable: true,
    target: target as unknown as JsonObject,
  };
}

function approvalOf(condition: string | null, safety: Tool['safety']): Expression | undefined {
  if (!condition?.trim()) return undefined;
  if (safety === 'read')
    throw new Mistake('BAD_TOOL', 'approval_when is for a write, and this tool is a read.');
  return inColumn('approval_when', 'BAD_TOOL', () => compileExpression(condition, 'strict'));
}

/** The code in lower case. A disabled tool is known: it fails only when it is called. */
export function knownTool({ rows }: Compiler, code: string): string {
  const codes = rows.ce_mcp_tool.map((row) => row.tool_code);
  const wanted = code.trim().toLowerCase();
  if (codes.some((known) => known.toLowerCase() === wanted)) return wanted;
  throw new Mistake('UNKNOWN_TOOL', `${code} is not in ce_mcp_tool.${suggest(code, codes)}`);
}

/** ConvEngine's rows name no provider, so theirs is the one named after `input_param_name`. */
export function compileContainer(
  compiler: Compiler,
  row: RowOf<'ce_container_config'>,
  tools: Map<string, Tool>,
): Container {
  const code = row.tool_code && knownTool(compiler, row.tool_code);
  if (code && (tools.get(code)?.safety ?? 'read') !== 'read') {
    throw new Mistake('BAD_TOOL', `${row.tool_code} is not a read, so it cannot supply container data.`);
  }
  return {
    id: row.id,
    ...compiler.scope(row),
    ids: { pageId: row.page_id, sectionId: row.section_id, containerId: row.container_id },
    inputParam: row.input_param_name,
    source: code
      ? { kind: 'tool', name: code }
      : { kind: 'task', name: `container:${row.provider ?? row.input_param_name}` },
  };
}
