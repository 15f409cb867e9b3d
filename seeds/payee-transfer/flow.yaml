connections:
  api: { baseUrlEnv: PAYMENTS_API_URL }
flows:
  PAYEE_TRANSFER:
    description: Send money to a saved payee
    title: sending money
    starter: I want to send money
    match:
      - \b(send|transfer|pay|wire)\b.*(\d|\b(money|payee|hundred|thousand)\b)
      - ^pay\b|\bmake a (payment|transfer)\b
    priority: 60
    steps:
      - collect: customerId
        title: customer number
        ask: What is your customer number?
      - call: payees
        http: api GET /customers/{customerId}/payees
        reject: [{ status: 404, say: I can't find that customer., clear: [customerId] }]
      - collect: payee
        ask: Who do you want to pay?
        choices: { from: payees, value: id, label: '{{name}}' }
        empty: You have no saved payees.
      - collect: amount
        type: money
        ask: How much?
      - call: quote
        http: api GET /customers/{customerId}/quote
        args: { payee: payee.value, amount: amount }
        reject: [{ status: 422, say: Your balance is too low for that., clear: [amount] }]
      - confirm: Send {{amount | money}} to {{payee.label}}, for a fee of {{quote.fee | money}}?
      - call: challenge
        http: api POST /customers/{customerId}/challenges
        safety: idempotent
        transient: true
      - collect: code
        ask: Enter the 6-digit code.
        pattern: ^[0-9]{6}$
        secret: true
        attempts: { max: 3, then: Too many wrong codes. Nothing was sent. }
        resend: { call: challenge, max: 2 }
      - call: verify
        http: api POST /challenges/{id}/verify
        args: { id: challenge.id, code: code }
        safety: idempotent
        transient: true
        reject: [{ if: '!verify.valid', say: Wrong code., clear: [code] }]
      - call: transfer
        description: Send the money
        http: api POST /customers/{customerId}/transfers
        args: { payee: payee.value, amount: amount, fee: quote.fee, challenge: challenge.id }
        safety: idempotent
        reject: [{ status: 422, say: The bank turned the transfer down. Nothing was sent. }]
      - say: Sent {{amount | money}} to {{payee.label}}. The reference is {{transfer.id}}.
