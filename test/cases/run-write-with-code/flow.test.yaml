tools:
  send.quote:
    - { result: { id: Q1 } }
    - { result: { id: Q2 } }
  send.transfer:
    - { result: { id: T1 } }
    - { result: { id: T2 } }
  send.receipt: { result: {} }
tests:
  - name: a cancel after the transfer says that the money went
    turns:
      - { user: send, reply: How much? }
      - { user: 80, reply: Send 80? }
      - { user: yes, state: ASK_CODE }
      - { user: '123456', calls: [send.transfer] }
      - { user: cancel, reply: { contains: Already done } }
  - name: the amount is frozen once the money went
    turns:
      - { user: send, reply: How much? }
      - { user: 80, reply: Send 80? }
      - { user: yes, state: ASK_CODE }
      - { user: '123456', calls: [send.transfer] }
      - { user: make the amount 90, reply: { contains: can't be changed } }
