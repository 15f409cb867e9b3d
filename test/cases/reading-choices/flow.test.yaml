tools:
  swap.items:
    {
      result:
        [
          { id: a, name: Desk Lamp, product: p1 },
          { id: b, name: Laptop, product: p2 },
          { id: c, name: Wall Clock, product: p3 },
        ],
    }
  one.items:
    {
      result:
        [
          { id: a, name: Desk Lamp, product: p1 },
          { id: b, name: Laptop, product: p2 },
          { id: c, name: Wall Clock, product: p3 },
        ],
    }
  status.items:
    {
      result:
        [
          { id: a, name: Desk Lamp, product: p1 },
          { id: b, name: Laptop, product: p2 },
          { id: c, name: Wall Clock, product: p3 },
        ],
    }
  size.items:
    {
      result:
        [
          { id: a, name: 'size 10, white', size: '10' },
          { id: b, name: 'size 9, black', size: '9' },
          { id: c, name: 'size 8, red', size: '8' },
        ],
    }
  swap.stock: { result: {} }
  swap.done: { result: {} }
  one.stock: { result: {} }
  one.done: { result: {} }
tests:
  - name: an incidental mention is not a pick
    turns:
      - { user: "I got the wall clock, what's the status of the rest", state: ASK_ITEM }
  - name: an unread answer reaches the model
    model:
      {
        understand:
          {
            result:
              { acts: [], intents: [], standaloneQuery: null, values: { item: Laptop }, confidence: 0.99 },
          },
      }
    turns:
      - { user: status }
      - { user: labtop, modelCalls: 1 }
  - name: not X, Y
    turns:
      - { user: single }
      - { user: lamp }
      - { user: the laptop instead of the lamp, reply: Swap Laptop? }
