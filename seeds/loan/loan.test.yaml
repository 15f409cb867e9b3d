tools:
  loan.credit.rating.check: { result: { creditRating: 751 } }
  loan.credit.fraud.check: { result: { flagged: false } }
  loan.debt.credit.summary: { result: { dti: 0.65, availableCredit: 5250 } }
  loan.application.submit: { result: { applicationId: LA-1 } }

tests:
  - name: collects the values, takes a correction and submits once
    turns:
      - user: Hi
        intent: GREETING
        state: IDLE
        reply: Hi, how can I help you today?
      - user: I need a loan
        intent: LOAN_APPLICATION
        state: ELIGIBILITY_GATE
        reply: Please provide customerId, requestedAmount, and tenureMonths.
        context: { interaction_mode: COLLECT }
        audit: [{ stage: RULE_MATCH, payload: { rulePhase: POST_AGENT_INTENT } }]
      - user: customer number 1234
        slots: { customerId: '1234', requestedAmount: null }
        reply: Please provide requestedAmount and tenureMonths.
      - user: sum 30000, term 24
        state: CONFIRMATION
        reply: 'Please confirm: customerId 1234, requestedAmount 30000, tenureMonths 24. Proceed?'
        context: { interaction_mode: CONFIRM, interaction_contract: { allows: [affirm, edit, reset] } }
        audit: [{ stage: RULE_MATCH, payload: { rulePhase: POST_SCHEMA_EXTRACTION } }]
        calls: []
      - user: change the amount to 35000
        reply: 'Updated. Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 24. Proceed?'
        calls: []
      - user: yes
        state: COMPLETED
        reply:
          matches: >-
            ^Loan application submitted successfully for customer 1234\. Requested amount: 35000, tenure: 24
            months\. Credit rating passed, fraud check clear, debt profile acceptable\. Application ID:
            \S+\.$
        context: { interaction_mode: FINAL }
        progress:
          - Checking the credit rating...
          - Running the fraud check...
          - Reviewing the debt profile...
          - Submitting the application...
        audit:
          - { stage: RULE_MATCH, payload: { rulePhase: PRE_AGENT_MCP } }
          - { stage: RULE_MATCH, payload: { rulePhase: POST_AGENT_MCP } }
        calls:
          - name: loan.credit.rating.check
            args: { customerId: '1234' }
            http: GET /customers/1234/credit-rating
            safety: read
          - name: loan.credit.fraud.check
            args: { customerId: '1234' }
            http: GET /customers/1234/fraud
            safety: read
          - name: loan.debt.credit.summary
            args: { customerId: '1234' }
            http: GET /customers/1234/debt
            safety: read
          - name: loan.application.submit
            http: POST /applications
            body: { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 }
            safety: idempotent
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: knows its other openings, and lists itself to a lost user
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: applying for a loan } }
      - { user: Good morning!, intent: GREETING }
      - { user: Can I borrow some cash, intent: LOAN_APPLICATION }
      - { user: client 77, slots: { customerId: '77' } }
      - { user: 'loan amount 1000, duration 6', slots: { requestedAmount: 1000, tenureMonths: 6 } }
      - { user: period 480, slots: { tenureMonths: 480 }, state: CONFIRMATION }

  - name: refuses values that are out of range
    turns:
      - user: I need a loan
        expects:
          slots:
            - { name: customerId, type: string }
            - { name: requestedAmount, type: number, minimum: 1000, maximum: 50000000 }
            - { name: tenureMonths, type: integer, minimum: 6, maximum: 480 }
      - { user: 'amount 999', slots: { requestedAmount: null }, state: ELIGIBILITY_GATE }
      - { user: 'tenure 481', slots: { tenureMonths: null }, state: ELIGIBILITY_GATE }

  - name: submits nothing without a plain yes
    turns:
      - &apply
        user: I need a loan. Customer 1234, amount 35000, tenure 24 months
        state: CONFIRMATION
        calls: []
      - { user: no, state: CONFIRMATION, reply: { contains: What would you like to change }, calls: [] }
      - { user: start over, slots: { customerId: null }, calls: [] }

  - name: asks again when the yes comes too late
    turns:
      - *apply
      - { wait: 31m, user: yes, state: CONFIRMATION, reply: { contains: has expired }, calls: [] }

  - name: gives the bank's application id
    tools: { loan.application.submit: { result: { applicationId: LA-77 } } }
    turns:
      - *apply
      - user: yes
        reply: { contains: 'Application ID: LA-77.' }
        context:
          mcp:
            finalAnswer: >-
              Loan application submitted successfully for customer 1234. Requested amount: 35000, tenure: 24
              months. Application ID: LA-77.
      - { user: change the amount to 20000, intent: UNKNOWN, calls: [] }

  - name: declines a low rating
    turns:
      - *apply
      - user: yes
        tools: { loan.credit.rating.check: { result: { creditRating: 750 } } }
        state: DECLINED
        reply: The application for customer 1234 is declined, as the credit rating is too low.
        context: { interaction_mode: FINAL }
        calls: [loan.credit.rating.check]
      - { user: Hi, intent: GREETING }

  - name: asks again for a customer whom the bank does not know
    turns:
      - *apply
      - user: yes
        tools: { loan.credit.rating.check: { status: 404 } }
        state: ELIGIBILITY_GATE
        reply: The bank has no customer 1234. Please provide customerId.
        slots: { customerId: null, requestedAmount: 35000, tenureMonths: 24 }
      - { user: '5678', state: CONFIRMATION, calls: [] }

  - name: declines a flagged customer
    turns:
      - *apply
      - user: yes
        tools: { loan.credit.fraud.check: { result: { flagged: true } } }
        state: DECLINED
        reply: The application for customer 1234 is declined, as it did not pass our checks.
        calls: [loan.credit.rating.check, loan.credit.fraud.check]

  - name: declines high debt
    turns:
      - *apply
      - user: yes
        tools: { loan.debt.credit.summary: { result: { dti: 0.651, availableCredit: 90000 } } }
        state: DECLINED
        reply: The application for customer 1234 is declined, as the existing debt is too high.

  - name: declines low credit, and takes a smaller amount
    tools: { loan.debt.credit.summary: { result: { dti: 0.2, availableCredit: 5249 } } }
    turns:
      - *apply
      - user: yes
        state: DECLINED
        reply: The application for customer 1234 is declined, as the available credit is too low for this amount.
      - { user: change the amount to 20000, state: CONFIRMATION, calls: [] }
      - { user: yes, state: COMPLETED }

  - name: goes on from the call that failed
    tools: { loan.credit.fraud.check: [{ status: 503 }, { result: { flagged: false } }] }
    turns:
      - *apply
      - user: yes
        state: PROCESS_APPLICATION
        reply: I couldn't finish processing the application just now. Say "try again" to retry.
        context: { interaction_mode: PROCESSING, interaction_contract: { allows: [retry, edit, reset] } }
      - user: try again
        state: COMPLETED
        calls: [loan.credit.fraud.check, loan.debt.credit.summary, loan.application.submit]

  - name: takes a change or a fresh start after a failure
    tools: { loan.credit.rating.check: { status: 503 } }
    turns:
      - *apply
      - { user: yes, state: PROCESS_APPLICATION }
      - { user: change the amount to 20000, state: CONFIRMATION, slots: { requestedAmount: 20000 } }
      - { user: yes, state: PROCESS_APPLICATION }
      - { user: start over, slots: { requestedAmount: null } }

  - name: waits for an operator when the submission gets no answer
    turns:
      - *apply
      - user: yes
        tools: { loan.application.submit: { fails: unknown } }
        state: PROCESS_APPLICATION
        reply: { contains: I don't know yet whether it went through }
      - settle: { tool: loan.application.submit, outcome: succeeded, result: { applicationId: LA-9 } }
        state: COMPLETED
        reply: { contains: LA-9 }

  - name: tells the model the units
    model: { understand: { fails: unsent }, extract: { fails: unsent } }
    turns:
      - { user: I need a loan, modelCalls: 0 }
      - user: roughly what my neighbour got last spring, I suppose
        prompt: { contains: 'The amount is in whole currency units, and the tenure is in months.' }
