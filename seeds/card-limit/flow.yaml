connections:
  api: { baseUrlEnv: LIMITS_API_URL }
flows:
  CARD_LIMIT:
    description: Change a card's spending limit
    title: changing a card limit
    starter: I want to raise my card limit
    match: \b(raise|increase|lower|change)\b.*\b(card|credit|spending) limit\b
    priority: 40
    steps:
      - collect: customerId
        title: customer number
        ask: What is your customer number?
      - call: current
        http: api GET /customers/{customerId}/limit
        reject: [{ status: 404, say: I can't find that customer., clear: [customerId] }]
      - collect: limit
        type: money
        ask: Your limit is {{current.limit | money}}. What should it be?
      - confirm: Set your limit to {{limit | money}}?
      - call: change
        description: Change the card limit
        http: api PUT /customers/{customerId}/limit
        args: { limit: limit }
        safety: idempotent
        approval: limit > 5000
        reject: [{ status: 422, say: The bank does not allow that limit. }]
      - say: Your limit is now {{change.limit | money}}.
