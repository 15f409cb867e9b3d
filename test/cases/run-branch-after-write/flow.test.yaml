tools:
  pay.funds:
    - { result: { balance: 100 } }
    - { result: { balance: 20 } }
  pay.debit: { result: {} }
  pay.credit: { result: {} }
tests:
  - name: a branch that made a write is not decided again
    turns:
      - { user: pay, reply: How much? }
      - { user: 80, reply: Pay 80? }
      - { user: yes, calls: [pay.funds, pay.debit] }
      - { user: 5, reply: Thank you., calls: [] }
