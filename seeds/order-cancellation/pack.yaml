ce_intent:
  - intent_code: CANCEL_ORDER
    display_name: cancelling an order
    starter: I want to cancel my order
    description: Cancel an order

ce_intent_classifier:
  - intent_code: CANCEL_ORDER
    state_code: COLLECT_ORDER
    rule_type: REGEX
    pattern: \bcancel\b.*\border\b
    priority: 50

ce_output_schema:
  - intent_code: CANCEL_ORDER
    state_code: ANY
    json_schema:
      type: object
      required: [orderNumber]
      properties:
        orderNumber: { type: string, aliases: [order id] }

ce_rule:
  - intent_code: CANCEL_ORDER
    state_code: COLLECT_ORDER
    rule_type: JSON_PATH
    match_pattern: $[?(@.schemaComplete == true)]
    action: SET_STATE
    action_value: CONFIRM_CANCEL
  - intent_code: CANCEL_ORDER
    state_code: CONFIRM_CANCEL
    rule_type: JSON_PATH
    match_pattern: $[?(@.inputParams.pending_action_result == 'EXECUTED')]
    action: SET_STATE
    action_value: CANCELLED
  - intent_code: CANCEL_ORDER
    state_code: CONFIRM_CANCEL
    rule_type: JSON_PATH
    match_pattern: $[?(@.inputParams.pending_action_result == 'REJECTED')]
    action: SET_STATE
    action_value: KEPT

ce_pending_action:
  - intent_code: CANCEL_ORDER
    state_code: CONFIRM_CANCEL
    action_key: stripe_cancel
    bean_name: stripeCancelTask
    method_names: execute
    description: Cancel the order

ce_prompt_template:
  - { intent_code: CANCEL_ORDER, state_code: CANCELLED, response_type: TEXT, interaction_mode: FINAL }
  - { intent_code: CANCEL_ORDER, state_code: KEPT, response_type: TEXT, interaction_mode: FINAL }

ce_response:
  - intent_code: CANCEL_ORDER
    state_code: COLLECT_ORDER
    exact_text: What is your order number?
  - intent_code: CANCEL_ORDER
    state_code: CONFIRM_CANCEL
    exact_text: Are you sure you want to cancel order {{orderNumber}}?
  - intent_code: CANCEL_ORDER
    state_code: CANCELLED
    exact_text: Order {{orderNumber}} has been completely cancelled.
  - intent_code: CANCEL_ORDER
    state_code: KEPT
    exact_text: Order {{orderNumber}} stays as it is.
