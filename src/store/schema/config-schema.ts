/** ConvEngine 2.0.9's configuration tables, with Turnkeep's columns last. Keys are the column names. */
import { sql } from 'drizzle-orm';
import {
  bigint,
  bigserial,
  boolean,
  check,
  integer,
  numeric,
  pgTable,
  serial,
  text,
  timestamp,
  unique,
  type CheckBuilder,
} from 'drizzle-orm/pg-core';
import { json, jsonb } from './json-columns.ts';

const id = () => bigserial({ mode: 'number' }).primaryKey();
const scope = () => ({ intent_code: text().notNull(), state_code: text().notNull() });
const enabled = () => boolean().notNull().default(true);
const priority = (fallback: number) => integer().notNull().default(fallback);
const createdAt = () => timestamp({ withTimezone: true }).notNull().defaultNow();
const scopeNotBlank = (table: string) => (): CheckBuilder[] => [
  check(`${table}_scope_not_blank`, sql`btrim(intent_code) <> '' and btrim(state_code) <> ''`),
];

export const ceIntent = pgTable('ce_intent', {
  intent_code: text().primaryKey(),
  description: text().notNull().default(''),
  priority: priority(100),
  enabled: enabled(),
  display_name: text(),
  starter: text(),
  llm_hint: text(),
  created_at: createdAt(),
});

export const ceIntentClassifier = pgTable('ce_intent_classifier', {
  classifier_id: id(),
  intent_code: text().notNull(),
  state_code: text().notNull().default('UNKNOWN'),
  rule_type: text().notNull(),
  pattern: text().notNull(),
  priority: priority(100),
  enabled: boolean().default(true),
  description: text(),
});

export const ceOutputSchema = pgTable('ce_output_schema', {
  schema_id: id(),
  ...scope(),
  json_schema: jsonb().notNull(),
  description: text(),
  enabled: boolean().default(true),
  priority: priority(100),
});

export const cePromptTemplate = pgTable(
  'ce_prompt_template',
  {
    template_id: id(),
    ...scope(),
    response_type: text().notNull(),
    system_prompt: text().notNull().default(''),
    user_prompt: text().notNull().default(''),
    temperature: numeric({ precision: 3, scale: 2, mode: 'number' }).notNull().default(0),
    interaction_mode: text(),
    interaction_contract: text(),
    enabled: enabled(),
    created_at: createdAt(),
  },
  scopeNotBlank('ce_prompt_template'),
);

export const ceResponse = pgTable(
  'ce_response',
  {
    response_id: id(),
    ...scope(),
    output_format: text().notNull().default('TEXT'),
    response_type: text().notNull().default('EXACT'),
    exact_text: text(),
    derivation_hint: text(),
    json_schema: jsonb(),
    priority: priority(100),
    enabled: enabled(),
    description: text(),
    created_at: createdAt(),
    locale: text(),
  },
  scopeNotBlank('ce_response'),
);

export const ceRule = pgTable(
  'ce_rule',
  {
    rule_id: id(),
    phase: text().notNull().default('PRE_RESPONSE_RESOLUTION'),
    ...scope(),
    rule_type: text().notNull(),
    match_pattern: text().notNull(),
    action: text().notNull(),
    action_value: text(),
    priority: priority(100),
    enabled: enabled(),
    description: text(),
    created_at: createdAt(),
  },
  scopeNotBlank('ce_rule'),
);

export const cePolicy = pgTable('ce_policy', {
  policy_id: id(),
  rule_type: text().notNull(),
  pattern: text().notNull(),
  response_text: text().notNull(),
  priority: priority(10),
  enabled: enabled(),
  description: text(),
  created_at: createdAt(),
});

export const cePendingAction = pgTable(
  'ce_pending_action',
  {
    pending_action_id: id(),
    ...scope(),
    action_key: text().notNull(),
    bean_name: text().notNull(),
    method_names: text().notNull(),
    priority: priority(100),
    enabled: enabled(),
    description: text(),
    created_at: createdAt(),
  },
  scopeNotBlank('ce_pending_action'),
);

export const ceMcpTool = pgTable(
  'ce_mcp_tool',
  {
    tool_id: id(),
    tool_code: text().notNull().unique(),
    tool_group: text().notNull(),
    ...scope(),
    enabled: enabled(),
    description: text(),
    created_at: createdAt(),
    connection: text(),
    request: jsonb(),
    args_schema: jsonb(),
    result_mapping: jsonb(),
    safety: text(),
    needs_confirmation: boolean().notNull().default(true),
    execution_timeout_ms: integer(),
    retry_policy: jsonb(),
    approval_when: text(),
  },
  scopeNotBlank('ce_mcp_tool'),
);

export const ceMcpDbTool = pgTable('ce_mcp_db_tool', {
  tool_id: bigint({ mode: 'number' })
    .primaryKey()
    .references(() => ceMcpTool.tool_id, { onDelete: 'cascade' }),
  dialect: text().notNull().default('POSTGRES'),
  sql_template: text().notNull(),
  param_schema: jsonb().notNull().default({}),
  safe_mode: boolean().notNull().default(true),
  max_rows: integer().notNull().default(200),
  allowed_identifiers: jsonb(),
  created_at: createdAt(),
});

export const ceMcpPlanner = pgTable(
  'ce_mcp_planner',
  {
    planner_id: id(),
    ...scope(),
    system_prompt: text().notNull().default(''),
    user_prompt: text().notNull().default(''),
    enabled: enabled(),
    created_at: createdAt(),
    plan: jsonb(),
  },
  scopeNotBlank('ce_mcp_planner'),
);

export const ceVerbose = pgTable(
  'ce_verbose',
  {
    verbose_id: id(),
    ...scope(),
    step_match: text().notNull().default('EXACT'),
    step_value: text().notNull(),
    determinant: text().notNull(),
    rule_id: bigint({ mode: 'number' }),
    tool_code: text(),
    message: text(),
    error_message: text(),
    priority: priority(100),
    enabled: enabled(),
    created_at: createdAt(),
  },
  scopeNotBlank('ce_verbose'),
);

export const ceContainerConfig = pgTable('ce_container_config', {
  id: id(),
  ...scope(),
  page_id: integer().notNull().default(0),
  section_id: integer().notNull().default(0),
  container_id: integer().notNull().default(0),
  input_param_name: text().notNull(),
  priority: priority(1),
  enabled: enabled(),
  created_at: createdAt(),
  provider: text(),
  tool_code: text(),
});

export const ceConfig = pgTable(
  'ce_config',
  {
    config_id: serial().primaryKey(),
    config_type: text().notNull(),
    config_key: text().notNull(),
    config_value: text().notNull(),
    enabled: enabled(),
    created_at: timestamp().notNull().defaultNow(),
  },
  (table) => [unique().on(table.config_type, table.config_key)],
);

/** What workers run. A row never changes. */
export const ceConfigVersion = pgTable('ce_config_version', {
  version: integer().primaryKey(),
  hash: text().notNull(),
  rows: json().notNull(),
  /** The format of `rows`. `upgradeRows` opens an earlier one. */
  format: integer().notNull().default(1),
  /** The names of the code and connections that a worker must have. */
  needs: jsonb().notNull().default([]),
  /** False where the publisher did not see the packs' code, so that more may be needed. */
  needs_complete: boolean().notNull().default(false),
  note: text().notNull(),
  created_at: createdAt(),
});

/** One row, which names the active version. */
export const ceConfigActive = pgTable(
  'ce_config_active',
  {
    only: boolean().primaryKey().default(true),
    version: integer()
      .notNull()
      .references(() => ceConfigVersion.version),
    activated_at: createdAt(),
  },
  () => [check('ce_config_active_one_row', sql`"only"`)],
);
