import { writeJson } from '../../data/json.ts';
import { statedColumns } from '../../config-repo/rows/export-rows.ts';
import {
  columnsOf,
  numberColumn,
  TABLE_NAMES,
  type ConfigRows,
  type LooseRow,
  type TableName,
} from '../../config-repo/rows/tables.ts';

/** INSERTs by table. They leave the keys to the database, so that they can go beside other rows. */
export function rowsAsSql(rows: ConfigRows): Record<string, string> {
  const toolCodes = new Map(rows.ce_mcp_tool.map((tool) => [tool.tool_id, tool.tool_code]));
  function insert(table: TableName, row: LooseRow): string {
    const generated = numberColumn(table);
    const stated = statedColumns(table, row).filter(([name]) => name !== generated);
    const values = stated.map(([name, value]) => {
      if (table === 'ce_mcp_db_tool' && name === 'tool_id')
        return `(SELECT tool_id FROM ce_mcp_tool WHERE tool_code = ${quoted(toolCodes.get(value as number)!)})`;
      if (columnsOf(table).get(name)!.getSQLType().startsWith('json')) return quoted(writeJson(value));
      return typeof value === 'string' ? quoted(value) : writeJson(value);
    });
    return `INSERT INTO ${table} (${stated.map(([name]) => name).join(', ')})\nVALUES (${values.join(', ')});\n`;
  }
  return Object.fromEntries(
    TABLE_NAMES.filter((table) => rows[table].length > 0).map((table) => [
      table,
      (rows[table] as LooseRow[]).map((row) => insert(table, row)).join(''),
    ]),
  );
}

/** The E form means the same whatever `standard_conforming_strings` is. */
function quoted(text: string): string {
  return `${text.includes('\\') ? 'E' : ''}'${text.replace(/['\\]/g, '$&$&')}'`;
}
