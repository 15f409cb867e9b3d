import { z } from 'zod';
import { parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import type { DescribedTarget } from './target.ts';

export type SqlPart = { text: string } | { value: string } | { identifier: string; allowed: string[] };

export interface SqlTarget {
  type: 'sql';
  /** Null means the worker's only database connection. */
  connection: string | null;
  parts: SqlPart[];
  readOnly: boolean;
  maxRows: number;
}

/** Binds that the call fills by itself. */
const IMPLICIT = ['limit', 'idempotency_key'];

const identifiersSchema = z.record(
  z.string(),
  z.array(z.string().regex(/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)?$/, 'it is not a plain identifier')),
  'it must map each placeholder to the list of its allowed values',
);

/** Quoted text, comments and casts come first, so that a colon inside one is not taken for a placeholder. */
const TOKEN =
  /\b[eE]'(?:\\.|''|[^'\\])*'|'(?:''|[^'])*'|"(?:""|[^"])*"|\$(\w*)\$[^]*?\$\1\$|--.*|\/\*[^]*?\*\/|::|:(?<value>[A-Za-z_]\w*)|\$\{(?<identifier>\w+)\}|(?<stray>\{\{|;)/g;

export function describeSql(tool: RowOf<'ce_mcp_tool'>, row: RowOf<'ce_mcp_db_tool'>): DescribedTarget {
  if (!/^POSTGRES(QL)?$/.test(row.dialect))
    throw new Error(`the dialect must be POSTGRES, not ${row.dialect}.`);
  if (row.max_rows < 1) throw new Error('max_rows must be at least 1.');
  const source = row.sql_template.replace(/[\s;]+$/, '');
  const parts: SqlPart[] = [];
  let from = 0;
  for (const { 0: token, index, groups = {} } of source.matchAll(TOKEN)) {
    const { value, identifier, stray } = groups;
    if (stray === ';') throw new Error('sql_template must be one statement.');
    if (stray)
      throw new Error('sql_template takes :name for a value and ${name} for an identifier, not {{name}}.');
    if (!value && !identifier) continue;
    parts.push({ text: source.slice(from, index) }, value ? { value } : identifierPart(identifier!, row));
    from = index + token.length;
  }
  parts.push({ text: source.slice(from) });
  const names = parts.flatMap((part) =>
    'value' in part ? [part.value] : 'identifier' in part ? [part.identifier] : [],
  );
  return {
    target: {
      type: 'sql',
      connection: tool.connection,
      parts,
      readOnly: row.safe_mode,
      maxRows: row.max_rows,
    },
    params: names.filter((name) => !IMPLICIT.includes(name)),
    readOnly: row.safe_mode,
  };
}

function identifierPart(identifier: string, { allowed_identifiers }: RowOf<'ce_mcp_db_tool'>): SqlPart {
  const allowed = parseShape(identifiersSchema, allowed_identifiers ?? {}, 'allowed_identifiers')[identifier];
  if (!allowed?.length)
    throw new Error(`allowed_identifiers must list the values that \${${identifier}} may take.`);
  return { identifier, allowed };
}
