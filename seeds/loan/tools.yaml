connections:
  bank: { baseUrlEnv: LOAN_API_URL }

ce_mcp_tool:
  - &bank
    tool_code: loan.credit.rating.check
    tool_group: HTTP_API
    intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    connection: bank
    description: Get the customer's credit rating
    request: GET /customers/{customerId}/credit-rating
  - <<: *bank
    tool_code: loan.credit.fraud.check
    description: Check whether the customer is flagged for fraud
    request: GET /customers/{customerId}/fraud
  - <<: *bank
    tool_code: loan.debt.credit.summary
    description: Get the customer's debt-to-income ratio and available credit
    request: GET /customers/{customerId}/debt
  - <<: *bank
    tool_code: loan.application.submit
    description: Submit the loan application
    request: POST /applications
    safety: idempotent
    args_schema:
      type: object
      required: [customerId, requestedAmount, tenureMonths]
      additionalProperties: false
      properties:
        customerId: { type: string }
        requestedAmount: { type: number }
        tenureMonths: { type: integer }
