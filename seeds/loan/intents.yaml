ce_intent:
  - intent_code: GREETING
    description: A greeting and nothing more
  - intent_code: LOAN_APPLICATION
    display_name: applying for a loan
    starter: I need a loan for my customer
    description: Apply for a loan

ce_intent_classifier:
  - intent_code: GREETING
    state_code: IDLE
    rule_type: REGEX
    pattern: '^(hi|hello|hey|good (morning|afternoon|evening))( there)?\W*$'
  - intent_code: LOAN_APPLICATION
    state_code: IDLE
    rule_type: REGEX
    pattern: '\b(loans?|borrow)\b'
    priority: 50

ce_output_schema:
  - intent_code: LOAN_APPLICATION
    state_code: ELIGIBILITY_GATE
    json_schema:
      type: object
      required: [customerId, requestedAmount, tenureMonths]
      properties:
        customerId: { type: string, aliases: [customer number, client] }
        requestedAmount: { type: number, minimum: 1000, maximum: 50000000, aliases: [loan amount, sum] }
        tenureMonths: { type: integer, minimum: 6, maximum: 480, aliases: [term, duration, period] }
