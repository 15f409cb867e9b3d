/** Rows as files that load back into the same rows. */
import { Document, visit } from 'yaml';
import { sameJson } from '../../data/json.ts';
import { isTextColumn } from './parse-row.ts';
import { columnsOf, TABLE_NAMES, type ConfigRows, type LooseRow, type TableName } from './tables.ts';

/** Without the columns that hold nothing, or their default. */
export function statedColumns(table: TableName, row: LooseRow): [string, unknown][] {
  return [...columnsOf(table)].flatMap(([name, column]): [string, unknown][] => {
    const value = row[name] ?? null;
    return value === null || sameJson(value, column.default ?? null) ? [] : [[name, value]];
  });
}

export function rowsAsYaml(rows: ConfigRows): string {
  const sections = TABLE_NAMES.filter((table) => rows[table].length > 0).map((table) => {
    const written = (rows[table] as LooseRow[]).map((row) =>
      Object.fromEntries(
        statedColumns(table, row).map(([name, value]) => {
          // The reader drops one final line break, which a block scalar adds.
          const breaks = isTextColumn(table, name) && (value as string).endsWith('\n');
          return [name, breaks ? `${value as string}\n` : value];
        }),
      ),
    );
    const document = new Document({ [table]: written }, { aliasDuplicateObjects: false });
    // As a block, a text of nothing but white space would lose its indentation.
    visit(document, {
      Scalar(_key, node) {
        if (typeof node.value === 'string' && node.value.trim() === '') node.type = 'QUOTE_DOUBLE';
      },
    });
    return document.toString({ lineWidth: 0 });
  });
  return sections.join('\n');
}
