import { getTableColumns, type Column } from 'drizzle-orm';
import * as schema from '../../store/schema/config-schema.ts';

/** In an order in which they can be filled. */
export const TABLES = {
  ce_intent: schema.ceIntent,
  ce_intent_classifier: schema.ceIntentClassifier,
  ce_output_schema: schema.ceOutputSchema,
  ce_prompt_template: schema.cePromptTemplate,
  ce_response: schema.ceResponse,
  ce_rule: schema.ceRule,
  ce_policy: schema.cePolicy,
  ce_pending_action: schema.cePendingAction,
  ce_mcp_tool: schema.ceMcpTool,
  ce_mcp_db_tool: schema.ceMcpDbTool,
  ce_mcp_planner: schema.ceMcpPlanner,
  ce_verbose: schema.ceVerbose,
  ce_container_config: schema.ceContainerConfig,
  ce_config: schema.ceConfig,
};

export type TableName = keyof typeof TABLES;
export type RowOf<Name extends TableName> = Omit<(typeof TABLES)[Name]['$inferSelect'], 'created_at'>;
export type ConfigRows = { [Name in TableName]: RowOf<Name>[] };
export type LooseRow = Record<string, unknown>;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

const COLUMNS = new Map(
  TABLE_NAMES.map((name) => {
    const columns = Object.entries(getTableColumns(TABLES[name])) as [string, Column][];
    return [name, new Map(columns.filter(([column]) => column !== 'created_at'))];
  }),
);

/** All but `created_at`, which is no part of a version. */
export function columnsOf(table: TableName): Map<string, Column> {
  return COLUMNS.get(table)!;
}

/** Each table's key is its first column. */
export function keyColumn(table: TableName): string {
  return columnsOf(table).keys().next().value!;
}

export function keyOf(table: TableName, row: object): string | number {
  return (row as LooseRow)[keyColumn(table)] as string | number;
}

/** Those whose key comes from a sequence. */
export const NUMBERED_TABLES = TABLE_NAMES.filter(
  (name) => name !== 'ce_intent' && name !== 'ce_mcp_db_tool',
);

/** The key column, if a sequence fills it. */
export function numberColumn(table: TableName): string | undefined {
  return (NUMBERED_TABLES as TableName[]).includes(table) ? keyColumn(table) : undefined;
}

export function emptyRows(): ConfigRows {
  return Object.fromEntries(TABLE_NAMES.map((name) => [name, []])) as unknown as ConfigRows;
}
