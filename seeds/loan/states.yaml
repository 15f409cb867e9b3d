# IDLE -> ELIGIBILITY_GATE -> CONFIRMATION -> PROCESS_APPLICATION -> COMPLETED or DECLINED
ce_rule:
  - phase: POST_AGENT_INTENT
    intent_code: LOAN_APPLICATION
    state_code: IDLE
    rule_type: REGEX
    match_pattern: .*
    action: SET_STATE
    action_value: ELIGIBILITY_GATE
  - phase: POST_SCHEMA_EXTRACTION
    intent_code: LOAN_APPLICATION
    state_code: ELIGIBILITY_GATE
    rule_type: JSON_PATH
    match_pattern: $[?(@.schemaComplete == true)]
    action: SET_STATE
    action_value: CONFIRMATION
  - phase: PRE_AGENT_MCP
    intent_code: LOAN_APPLICATION
    state_code: CONFIRMATION
    rule_type: JSON_PATH
    match_pattern: $[?(@.inputParams.routing_decision == 'PROCEED_CONFIRMED')]
    action: SET_STATE
    action_value: PROCESS_APPLICATION
  - phase: POST_AGENT_MCP
    intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    rule_type: JSON_PATH
    match_pattern: $[?(@.context.mcp.lifecycle.finished == true && @.context.mcp.lifecycle.error == false)]
    action: SET_STATE
    action_value: COMPLETED

ce_prompt_template:
  - intent_code: LOAN_APPLICATION
    state_code: ELIGIBILITY_GATE
    response_type: TEXT
    interaction_mode: COLLECT
  - intent_code: LOAN_APPLICATION
    state_code: ANY
    response_type: SCHEMA_JSON
    system_prompt: The amount is in whole currency units, and the tenure is in months.
  - intent_code: LOAN_APPLICATION
    state_code: CONFIRMATION
    response_type: TEXT
    interaction_mode: CONFIRM
    interaction_contract: { allows: [affirm, edit, reset], expects: [] }
  - intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    response_type: TEXT
    interaction_mode: PROCESSING
    interaction_contract: { allows: [retry, edit, reset] }
  - intent_code: LOAN_APPLICATION
    state_code: COMPLETED
    response_type: TEXT
    interaction_mode: FINAL
  - intent_code: LOAN_APPLICATION
    state_code: DECLINED
    response_type: TEXT
    interaction_mode: FINAL
    interaction_contract: { allows: [edit] }
