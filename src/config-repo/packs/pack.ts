import type { Connection } from './connections.ts';
import type { Finding } from '../findings.ts';
import type { LooseRow, TableName } from '../rows/tables.ts';

/** What a worker needs of a pack. Its rows reach workers through the database. */
export interface Pack {
  name: string;
  dir: string;
  connections: Record<string, Connection>;
  /** The path of its `extensions.ts`, if it has one. */
  extensions: string | undefined;
}

/** A row as its pack wrote it. Its key, if it has one, means something within that pack only. */
export interface DraftRow {
  table: TableName;
  row: LooseRow;
  place: string;
  /** For a row that a flow made of many steps: where each slot or text was written. */
  parts?: Map<string, string>;
  /** For a `ce_mcp_db_tool` row that names its tool by code. */
  toolCode?: string;
}

export interface Draft {
  rows: DraftRow[];
  connections: Record<string, Connection>;
  findings: Finding[];
  /** Mistakes that only a file's text shows, and that do not keep it from being read. */
  slips: Finding[];
}
