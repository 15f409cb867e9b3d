ce_intent:
  - intent_code: CONNECTION_TRANSFER
    display_name: moving a connection
    starter: I want to move my electricity connection
    description: Move an electricity connection to another city

ce_intent_classifier:
  - intent_code: CONNECTION_TRANSFER
    state_code: IDLE
    rule_type: REGEX
    pattern: (^|[,.!] *|\b(to|please|you|also|and|now) )(move|transfer|shift|relocate)\b.*\bconnection\b|\bconnection transfer\b
    priority: 50

ce_output_schema:
  - intent_code: CONNECTION_TRANSFER
    state_code: ANY
    json_schema:
      type: object
      required: [customerId, phone, email, sourceCity, targetCity]
      properties:
        customerId: { type: string }
        phone: { type: string, format: phone }
        email: { type: string, format: email }
        sourceCity: { type: string }
        targetCity: { type: string }

ce_rule:
  - intent_code: CONNECTION_TRANSFER
    state_code: IDLE
    rule_type: REGEX
    match_pattern: .*
    action: SET_STATE
    action_value: COLLECT_INPUTS
  - intent_code: CONNECTION_TRANSFER
    state_code: COLLECT_INPUTS
    rule_type: JSON_PATH
    match_pattern: $[?(@.schemaComplete == true)]
    action: SET_STATE
    action_value: AWAITING_CONFIRMATION
  - intent_code: CONNECTION_TRANSFER
    state_code: AWAITING_CONFIRMATION
    rule_type: JSON_PATH
    match_pattern: $[?(@.inputParams.pending_action_result == 'EXECUTED')]
    action: SET_STATE
    action_value: COMPLETED

ce_pending_action:
  - intent_code: CONNECTION_TRANSFER
    state_code: AWAITING_CONFIRMATION
    action_key: move_connection
    bean_name: transferTask
    method_names: submit
    description: Request the transfer of the connection

ce_prompt_template:
  - { intent_code: CONNECTION_TRANSFER, state_code: COMPLETED, response_type: TEXT, interaction_mode: FINAL }

ce_response:
  - intent_code: CONNECTION_TRANSFER
    state_code: COLLECT_INPUTS
    exact_text: Please provide {{missing_fields | list}}.
  - intent_code: CONNECTION_TRANSFER
    state_code: AWAITING_CONFIRMATION
    exact_text: >-
      {{#if correction_applied}}Updated: customer {{customerId}}, {{phone}}, {{email}},
      from {{sourceCity}} to {{targetCity}}. {{/if}}Do you want to move this connection right away?
  - intent_code: CONNECTION_TRANSFER
    state_code: COMPLETED
    exact_text: >-
      The transfer from {{sourceCity}} to {{targetCity}} is requested.
      Your reference is {{transferTask.reference}}.
