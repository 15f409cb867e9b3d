tools:
  block.block: { result: {} }
  block.undo_block: { result: {} }
  order.order: { result: { pickup: true } }
  order.undo_order: { result: {} }
tests:
  - name: no to the replacement leaves the card blocked
    turns:
      - { user: block, reply: Block your card? }
      - { user: yes, calls: [block.block] }
      - { user: no, reply: The card stays blocked., calls: [] }
  - name: an early happy ending keeps the order
    turns:
      - { user: order, reply: Order a pizza? }
      - { user: yes, reply: Ordered. Pick it up at six., calls: [order.order] }
