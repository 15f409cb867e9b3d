tools:
  stripeCancelTask: { result: {} }

tests:
  - name: cancels the order after a yes
    turns:
      - user: I want to cancel my order
        intent: CANCEL_ORDER
        state: COLLECT_ORDER
        reply: What is your order number?
        expects: { slots: [{ name: orderNumber, type: string }] }
      - user: A-1009
        state: CONFIRM_CANCEL
        reply: Are you sure you want to cancel order A-1009?
        audit: [{ stage: RULE_MATCH, payload: { rulePhase: PRE_RESPONSE_RESOLUTION } }]
        calls: []
      - user: yes
        state: CANCELLED
        reply: Order A-1009 has been completely cancelled.
        context: { interaction_mode: FINAL, pending_action_runtime: { action_key: stripe_cancel } }
        calls: [{ name: 'stripeCancelTask:execute', slots: { orderNumber: A-1009 }, safety: idempotent }]
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: keeps the order after a no
    turns:
      - &ask { user: 'Cancel my order, order id 5521', state: CONFIRM_CANCEL, slots: { orderNumber: '5521' } }
      - user: no
        state: KEPT
        reply: Order 5521 stays as it is.
        context: { interaction_mode: FINAL }
        calls: []
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: asks again about a corrected number
    turns:
      - *ask
      - { user: change the order number to 5522, reply: { contains: cancel order 5522? }, calls: [] }
      - { user: yes, calls: [{ name: 'stripeCancelTask:execute', slots: { orderNumber: '5522' } }] }

  - name: does not claim a cancellation that failed
    tools: { stripeCancelTask: [{ fails: unsent }, { result: {} }] }
    turns:
      - *ask
      - { user: yes, state: CONFIRM_CANCEL, reply: { contains: try again } }
      - { user: try again, state: CANCELLED }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: cancelling an order } }
