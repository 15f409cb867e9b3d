ce_response:
  - intent_code: GREETING
    state_code: IDLE
    exact_text: Hi, how can I help you today?
  - intent_code: LOAN_APPLICATION
    state_code: ELIGIBILITY_GATE
    exact_text: Please provide {{missing_fields | list}}.
  - intent_code: LOAN_APPLICATION
    state_code: CONFIRMATION
    exact_text: >-
      {{#if correction_applied}}Updated. {{/if}}Please confirm: customerId {{customerId}},
      requestedAmount {{requestedAmount}}, tenureMonths {{tenureMonths}}. Proceed?
  - intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    exact_text: >-
      {{#if mcp.lifecycle.error}}I couldn't finish processing the application just now.
      {{/if}}Say "try again" to retry.
  - intent_code: LOAN_APPLICATION
    state_code: COMPLETED
    exact_text: >-
      Loan application submitted successfully for customer {{customerId}}.
      Requested amount: {{requestedAmount}}, tenure: {{tenureMonths}} months.
      Credit rating passed, fraud check clear, debt profile acceptable.
      Application ID: {{application.applicationId}}.
  - intent_code: LOAN_APPLICATION
    state_code: DECLINED
    exact_text: "{{context.mcp.finalAnswer ?: 'The application was declined.'}}"

ce_verbose:
  - &progress
    intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    step_value: McpToolStep
    determinant: MCP_TOOL_CALL
    tool_code: loan.credit.rating.check
    message: Checking the credit rating...
  - { <<: *progress, tool_code: loan.credit.fraud.check, message: Running the fraud check... }
  - { <<: *progress, tool_code: loan.debt.credit.summary, message: Reviewing the debt profile... }
  - { <<: *progress, tool_code: loan.application.submit, message: Submitting the application... }
