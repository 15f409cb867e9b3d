connections:
  stock: { databaseUrlEnv: INVENTORY_DATABASE_URL, sample: data/stock.sql }

ce_intent:
  - intent_code: DATABASE_QUERY
    display_name: stock levels
    starter: How many running shoes are left in warehouse B?
    description: Look up how many units of an item a warehouse has

ce_intent_classifier:
  - intent_code: DATABASE_QUERY
    state_code: IDLE
    rule_type: REGEX
    pattern: \bhow many\b.*\b(left|warehouse|have)\b|\b(stock|inventory)\b
    priority: 5

ce_output_schema:
  - intent_code: DATABASE_QUERY
    state_code: ANY
    json_schema:
      type: object
      required: [itemType, warehouseId]
      properties:
        itemType: { type: string, title: item, enum: [running shoes, hiking boots, sandals] }
        warehouseId: { type: string, title: warehouse, enum: [A, B, C] }

ce_rule:
  - phase: POST_SCHEMA_EXTRACTION
    intent_code: DATABASE_QUERY
    state_code: ANY
    rule_type: JSON_PATH
    match_pattern: $[?(@.schemaComplete == true)]
    action: SET_INPUT_PARAM
    action_value: { tool_request: { tool_code: inventory.count } }

ce_mcp_tool:
  - tool_code: inventory.count
    tool_group: INVENTORY_DB
    intent_code: DATABASE_QUERY
    state_code: IDLE
    description: Count the units of an item in a warehouse
    connection: stock
    execution_timeout_ms: 5000
    result_mapping: $[0]

ce_mcp_db_tool:
  - tool_code: inventory.count
    sql_template: >-
      select coalesce(sum(units), 0) as count from stock
      where item_type = :itemType and warehouse_id = :warehouseId

ce_verbose:
  - intent_code: DATABASE_QUERY
    state_code: IDLE
    step_value: ToolOrchestrationStep
    determinant: TOOL_ORCHESTRATION_REQUEST
    message: Checking the inventory database...

ce_response:
  - intent_code: DATABASE_QUERY
    state_code: IDLE
    exact_text: >-
      {{#if missing_fields}}Which {{missing_labels | list}}?{{else}}We currently have
      {{tool_result.result.count}} units of {{itemType}} allocated to warehouse {{warehouseId}}.{{/if}}
