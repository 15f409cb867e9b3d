connections:
  bank: { baseUrlEnv: LOAN_API_URL }
flows:
  GREETING:
    match: ^hi$
    steps:
      - say: Hi, how can I help you today?
  LOAN_APPLICATION:
    match: \bloan\b
    steps:
      - collect:
          customerId: { type: string }
          requestedAmount: { type: money, minimum: 1000, maximum: 50000000 }
          tenureMonths: { type: integer, minimum: 6, maximum: 480 }
        ask: Please provide {{missing_fields | list}}.
      - confirm: >-
          {{#if correction_applied}}Updated. {{/if}}Please confirm: customerId {{customerId}},
          requestedAmount {{requestedAmount}}, tenureMonths {{tenureMonths}}. Proceed?
      - call: rating
        http: bank GET /customers/{customerId}/credit-rating
        reject: { if: rating.creditRating <= 750, say: Declined. }
      - call: fraud
        http: bank GET /customers/{customerId}/fraud
        reject: { if: fraud.flagged, say: Declined. }
      - call: debt
        http: bank GET /customers/{customerId}/debt
        reject: { if: debt.dti > 0.65 || debt.availableCredit < requestedAmount * 0.15, say: Declined. }
      - call: application
        http: bank POST /applications
        args: { customerId: customerId, requestedAmount: requestedAmount, tenureMonths: tenureMonths }
        safety: idempotent
      - say: >-
          Loan application submitted successfully for customer {{customerId}}.
          Requested amount: {{requestedAmount}}, tenure: {{tenureMonths}} months.
          Credit rating passed, fraud check clear, debt profile acceptable.
          Application ID: {{application.applicationId}}.
