tools:
  transferTask: { result: { reference: TR-1 } }

tests:
  - name: collects the details, takes a correction and asks for the transfer
    turns:
      - user: I want to move my electricity connection
        intent: CONNECTION_TRANSFER
        state: COLLECT_INPUTS
        reply: Please provide customerId, phone, email, sourceCity, and targetCity.
        audit: [{ stage: RULE_MATCH, payload: { rulePhase: PRE_RESPONSE_RESOLUTION } }]
        expects:
          slots:
            - { name: customerId, type: string }
            - { name: phone, type: string, format: phone }
            - { name: email, type: string, format: email }
            - { name: sourceCity, type: string }
            - { name: targetCity, type: string }
      - user: customer id C77, phone 9876543210, email a@example.com
        state: COLLECT_INPUTS
        reply: Please provide sourceCity and targetCity.
      - user: from Pune to Delhi
        state: AWAITING_CONFIRMATION
        reply: Do you want to move this connection right away?
        calls: []
      - user: change the target city to Mumbai
        reply: >-
          Updated: customer C77, 9876543210, a@example.com, from Pune to Mumbai. Do you want to move this
          connection right away?
        calls: []
      - user: yes
        state: COMPLETED
        reply: { matches: '^The transfer from Pune to Mumbai is requested\. Your reference is TR-\w+\.$' }
        context: { interaction_mode: FINAL, pending_action_runtime: { action_key: move_connection } }
        calls:
          - name: transferTask:submit
            safety: idempotent
            slots:
              {
                customerId: C77,
                phone: '9876543210',
                email: a@example.com,
                sourceCity: Pune,
                targetCity: Mumbai,
              }
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: asks for nothing after a no
    turns:
      - &all
        user: >-
          Connection transfer: customer id C77, phone 9876543210, email a@example.com, source city Pune,
          target city Delhi
        state: AWAITING_CONFIRMATION
      - { user: no, calls: [], reply: { lacks: is requested } }

  - name: does not claim a transfer that failed
    tools: { transferTask: [{ fails: unsent }, { result: { reference: TR-2 } }] }
    turns:
      - *all
      - { user: yes, state: AWAITING_CONFIRMATION, reply: { contains: try again } }
      - { user: try again, reply: The transfer from Pune to Delhi is requested. Your reference is TR-2. }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: moving a connection } }
