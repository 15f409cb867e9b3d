tools:
  card_limit.current: { result: { limit: 2000 } }

tests:
  - name: changes a limit of up to 5,000 at once
    turns:
      - &open
        user: I want to raise my card limit
        reply: What is your customer number?
      - &customer
        user: 1234
        reply: Your limit is 2,000.00. What should it be?
      - user: 5000
        reply: Set your limit to 5,000.00?
      - user: 'yes'
        tools: { card_limit.change: { result: { limit: 5000 } } }
        calls: [{ name: card_limit.change, http: PUT /customers/1234/limit, body: { limit: 5000 } }]
        reply: Your limit is now 5,000.00.

  - name: waits for an operator above that
    turns:
      - *open
      - *customer
      - &large
        user: 9000
        reply: Set your limit to 9,000.00?
      - &held
        user: 'yes'
        calls: []
        reply: { contains: needs an approval }
      - wait: 3d
        approve: card_limit.change
        tools: { card_limit.change: { result: { limit: 9000 } } }
        calls: [card_limit.change]
        reply: Your request has been approved. Your limit is now 9,000.00.

  - name: changes nothing when the operator refuses
    turns:
      - *open
      - *customer
      - *large
      - *held
      - refuse: { action: card_limit.change, reason: Please call us. }
        calls: []
        reply: Your request was not approved. Please call us.

  - name: says so when the bank turns an approved limit down
    turns:
      - *open
      - *customer
      - *large
      - *held
      - approve: card_limit.change
        tools: { card_limit.change: { status: 422 } }
        state: ENDED
        reply: { contains: The bank does not allow that limit. }

  - name: asks again for a customer that is not known
    turns:
      - *open
      - user: 99
        tools: { card_limit.current: { status: 404 } }
        reply: I can't find that customer. What is your customer number?
