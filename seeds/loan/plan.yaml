ce_mcp_planner:
  - intent_code: LOAN_APPLICATION
    state_code: PROCESS_APPLICATION
    plan:
      steps:
        - tool: loan.credit.rating.check
          as: rating
          args: { customerId: customerId }
          stop:
            - if: rating.creditRating <= 750
              state: DECLINED
              answer: The application for customer {{customerId}} is declined, as the credit rating is too low.
            - status: 404
              state: ELIGIBILITY_GATE
              clear: [customerId]
              answer: The bank has no customer {{customerId}}.
        - tool: loan.credit.fraud.check
          as: fraud
          args: { customerId: customerId }
          stop:
            - if: fraud.flagged
              state: DECLINED
              answer: The application for customer {{customerId}} is declined, as it did not pass our checks.
        - tool: loan.debt.credit.summary
          as: debt
          args: { customerId: customerId }
          stop:
            - if: debt.dti > 0.65
              state: DECLINED
              answer: The application for customer {{customerId}} is declined, as the existing debt is too high.
            - if: debt.availableCredit < requestedAmount * 0.15
              state: DECLINED
              answer: >-
                The application for customer {{customerId}} is declined, as the available credit is too low
                for this amount.
        - tool: loan.application.submit
          as: application
          args: { customerId: customerId, requestedAmount: requestedAmount, tenureMonths: tenureMonths }
      answer: >-
        Loan application submitted successfully for customer {{customerId}}.
        Requested amount: {{requestedAmount}}, tenure: {{tenureMonths}} months.
        Application ID: {{application.applicationId}}.
