tests:
  - name: a check made before the write is not made again after it
    tools:
      {
        pay.funds: [{ result: { balance: 100 } }, { result: { balance: 20 } }],
        pay.payment: { result: { id: P1 } },
      }
    turns:
      - { user: pay, reply: How much? }
      - { user: 80, reply: Pay 80? }
      - { user: yes, calls: [pay.funds, pay.payment] }
      - { user: 5, reply: Thank you., calls: [] }
  - name: answering a later question does not undo the booking
    tools:
      {
        book.seats: [{ result: { free: 1 } }, { result: { free: 0 } }],
        book.booking: { result: { id: B1 } },
        book.undo_booking: { result: {} },
      }
    turns:
      - { user: book, reply: Book the last seat? }
      - { user: yes, calls: [book.seats, book.booking] }
      - { user: 5, reply: Thank you., calls: [] }
