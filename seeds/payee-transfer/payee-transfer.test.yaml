tools:
  payee_transfer.payees:
    result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: rent-garage, name: Rent garage }]
  payee_transfer.quote: { result: { fee: 0.5 } }
  payee_transfer.challenge: { result: { id: ch-1 } }
  payee_transfer.verify: { result: { valid: true } }
  payee_transfer.transfer: { result: { id: TX-1 } }

tests:
  - name: sends the money after a yes and the right code
    turns:
      - &open
        user: I want to send money
        intent: PAYEE_TRANSFER
        audit: [{ stage: INTENT_RESOLVED, payload: { state: IDLE } }]
        state: ASK_CUSTOMER_ID
        context: { interaction_mode: COLLECT }
        reply: What is your customer number?
        expects: { slots: [{ name: customerId, label: customer number }] }
      - &customer
        user: 1234
        state: ASK_PAYEE
        context: { interaction_mode: COLLECT }
        reply: { contains: Who do you want to pay? }
        choices: [Mum, Rent, Rent garage]
        calls: [{ name: payee_transfer.payees, http: GET /customers/1234/payees, safety: read }]
      - &payee
        user: Mum
        state: ASK_AMOUNT
        context: { interaction_mode: COLLECT }
        reply: How much?
        expects: { slots: [{ name: amount, type: number }] }
      - &amount
        user: 25
        state: CONFIRMATION
        reply: Send 25.00 to Mum, for a fee of 0.50?
        context: { interaction_mode: CONFIRM }
        calls:
          [
            {
              name: payee_transfer.quote,
              http: 'GET /customers/1234/quote?payee=mum&amount=25',
              safety: read,
            },
          ]
      - &yes
        user: yes
        state: ASK_CODE
        context: { interaction_mode: COLLECT }
        reply: Enter the 6-digit code.
        expects: { slots: [{ name: code, pattern: '^[0-9]{6}$', secret: true }] }
        calls: [{ name: payee_transfer.challenge, http: POST /customers/1234/challenges, safety: idempotent }]
      - user: 123456
        state: COMPLETED
        reply: { matches: '^Sent 25\.00 to Mum\. The reference is TX-\d+\.$' }
        slots: { code: null }
        context: { interaction_mode: FINAL }
        calls:
          - name: payee_transfer.verify
            http: POST /challenges/ch-1/verify
            body: { code: '123456' }
            safety: idempotent
          - name: payee_transfer.transfer
            http: POST /customers/1234/transfers
            body: { payee: mum, amount: 25, fee: 0.5, challenge: ch-1 }
            safety: idempotent
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: ends after three wrong codes
    tools: { payee_transfer.verify: { result: { valid: false } } }
    turns:
      - *open
      - *customer
      - *payee
      - *amount
      - *yes
      - &wrong
        user: 000111
        state: ASK_CODE
        reply: Wrong code. Enter the 6-digit code.
        calls: [payee_transfer.verify]
      - *wrong
      - user: 000111
        state: ENDED
        reply: { contains: Too many wrong codes. Nothing was sent. }
        context: { interaction_mode: FINAL }
        calls: [payee_transfer.verify]

  - name: sends a new code twice and no more
    turns:
      - user: Make a payment
        intent: PAYEE_TRANSFER
        audit: [{ stage: INTENT_RESOLVED, payload: { state: IDLE } }]
      - *customer
      - *payee
      - *amount
      - *yes
      - &resend
        user: send it again
        reply: { contains: sent a new one }
        calls: [payee_transfer.challenge]
      - *resend
      - { user: send it again, reply: { contains: I can't send another. }, calls: [] }
      - { user: 12, state: ASK_CODE, calls: [] }

  - name: asks again for an amount that the balance does not cover
    turns:
      - *open
      - *customer
      - *payee
      - user: 9000
        tools: { payee_transfer.quote: { status: 422 } }
        state: ASK_AMOUNT
        reply: Your balance is too low for that. How much?
        slots: { amount: null, payee: { value: mum } }
      - *amount
      - { user: make it 30, reply: { contains: Send 30.00 to Mum }, calls: [payee_transfer.quote] }
      - { user: start over, slots: { amount: null }, calls: [] }

  - name: says so when the bank turns the transfer down
    tools: { payee_transfer.transfer: { status: 422 } }
    turns:
      - *open
      - *customer
      - *payee
      - *amount
      - *yes
      - { user: 123456, state: ENDED, reply: The bank turned the transfer down. Nothing was sent. }

  - name: offers a retry when the transfer cannot be sent
    tools: { payee_transfer.transfer: [{ fails: unsent }, { result: { id: TX-7 } }] }
    turns:
      - *open
      - *customer
      - *payee
      - *amount
      - *yes
      - user: 123456
        state: PROCESSING
        context: { interaction_mode: PROCESSING, interaction_contract: { allows: [retry, edit, reset] } }
      - user: try again
        reply: Sent 25.00 to Mum. The reference is TX-7.
        calls: [payee_transfer.transfer]

  - name: asks again for an unknown customer, and ends when there is no payee
    tools: { payee_transfer.payees: [{ status: 404 }, { result: [] }] }
    turns:
      - *open
      - user: 9
        reply: I can't find that customer. What is your customer number?
        slots: { customerId: null }
      - { user: 1000, state: ENDED, reply: You have no saved payees. }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: sending money } }
